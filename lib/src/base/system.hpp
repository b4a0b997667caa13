#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/paths.hpp"

// What differs between operating systems. system_posix.cpp and system_windows.cpp each define all of it.
namespace clrecur::base {

std::uint64_t process_id();

/// The cores that this thread may run on, and no more than its container's quota pays for.
std::size_t usable_cores();

/// Unset if the variable is missing or empty. On Windows it is UTF-8.
std::optional<std::string> environment(const char* name);

/// For processes that start later too. The variable keeps its value if there is no memory for the new one.
void set_environment(const char* name, const std::string& value);

/// Where this user's programs keep caches; empty if there is no such place.
std::filesystem::path user_cache_folder();

// The functions on files set errno where they return null or false.

/// A new file to write and read.
File create_file(const std::filesystem::path& path, bool is_private);
/// The same in the folder for temporary files. It is gone once it is closed, however the process ends.
File create_nameless_file();
/// For writing from its start, without emptying it.
File open_unchanged(const std::filesystem::path& path);
/// A file that exists, in such a way that it can be locked and removed.
File open_to_lock(const std::filesystem::path& path);
/// Behind such a name, as /dev/stdout, may be a file that the shell has opened, and that must not be
/// replaced.
bool names_open_stream(const std::filesystem::path& path);
/// For adding to such a stream, a pipe or a device.
File open_directly(const std::filesystem::path& path);
/// Shares the descriptor's position and locks.
File duplicate(int descriptor, const char* mode);

/// Takes a lock that lasts until the file is closed.
bool lock_file(std::FILE* file, bool waits);
/// Gives `file` the owner and permissions of `model`. Returns whether it can then stand in for it: whether
/// the model has no other name, and no access list or other attribute that `file` lacks.
bool make_alike(std::FILE* file, std::FILE* model);
/// Sets room aside for as many bytes as `model` has, or cuts `file` to that. False if that size is barred.
bool reserve_like(std::FILE* file, std::FILE* model);
/// Cuts a flushed file off at its position.
bool end_file_here(std::FILE* file);
/// Waits until a flushed file is on the disk.
bool sync_file(std::FILE* file);
bool is_terminal(std::FILE* file);

/// A tick of Apple's clock mach_absolute_time(); a nanosecond on other systems.
double mach_tick_seconds();

/// The computer's name; empty if it has none.
std::string machine_name();

/// The files that register OpenCL drivers, found without loading any. Unset where that cannot be told.
std::optional<std::vector<std::string>> opencl_driver_files();

/// While it lives, the C library writes this thread's numbers as in the locale "C". Other threads are not
/// affected.
class PlainNumbers {
 public:
  PlainNumbers();
  PlainNumbers(const PlainNumbers&) = delete;
  PlainNumbers& operator=(const PlainNumbers&) = delete;
  ~PlainNumbers();

 private:
  struct Saved;
  std::unique_ptr<Saved> saved_;
};

}  // namespace clrecur::base
