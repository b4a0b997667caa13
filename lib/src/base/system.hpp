#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// What differs between operating systems. system.cpp is the library's one file with such calls.
namespace clrecur::base {

std::uint64_t process_id();

/// The cores that this thread may run on, and no more than its container's quota pays for.
std::size_t usable_cores();

/// Unset if the variable is missing or empty.
std::optional<std::string> environment(const char* name);

/// For processes that start later too. The variable keeps its value if there is no memory for the new one.
void set_environment(const char* name, const std::string& value);

/// Where this user's programs keep caches; empty if there is no such place.
std::filesystem::path user_cache_folder();

// The functions on files set errno where they return null or false.
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A new file to write and read.
File create_file(const std::filesystem::path& path, bool is_private);
/// The same in the folder for temporary files. It is gone once it is closed, however the process ends.
File create_nameless_file();
/// For writing from its start, without emptying it.
File open_unchanged(const std::filesystem::path& path);
/// Shares the descriptor's position and locks.
File duplicate(int descriptor, const char* mode);

/// Takes a lock that lasts until the file is closed.
bool lock_file(std::FILE* file, bool waits);
/// Gives `file` the owner and permissions of `model`. Returns whether it can then stand in for it: whether
/// the model has no other name, and no access list or other attribute that `file` lacks.
bool make_alike(std::FILE* file, std::FILE* model);
/// Sets room aside for as many bytes as `model` has, where the file system can. False if there is none.
bool reserve_like(std::FILE* file, std::FILE* model);
/// Cuts a flushed file off at its position.
bool end_file_here(std::FILE* file);
/// Waits until a flushed file is on the disk.
bool sync_file(std::FILE* file);
bool is_terminal(std::FILE* file);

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
