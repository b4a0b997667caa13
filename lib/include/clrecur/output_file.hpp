#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "clrecur/error.hpp"
#include "clrecur/export.h"

namespace clrecur {

/// The reader of a pipe has left.
class CLRECUR_API ClosedPipe : public FileError {
 public:
  using FileError::FileError;
};

/// A file that appears whole or not at all. Bytes go to a temporary file, and without commit() an existing
/// file stays as it was. In all else it is the shell's `>`: links are followed, write protection holds, and a
/// file keeps its owner, permissions and other names. A device, a pipe or a name of an open stream, such as
/// /dev/stdout, is written directly. Every failure throws FileError.
///
/// The first one in a folder removes the temporary files that killed processes have left there.
class CLRECUR_API OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Where the path's links lead.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  [[nodiscard]] bool is_terminal() const;

  void write(std::string_view bytes);
  /// Lets the reader of a pipe see what was written.
  void flush();
  /// Waits until what was written is on the disk, so that a file committed next outlasts a power cut.
  void sync();
  void commit();

  /// Removes the temporary files of all that are not committed, for a program that is about to end without
  /// unwinding. From then on, opening or closing a file blocks. Any thread may call it; a signal handler not.
  static void discard_all();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  class Temporary;

  void open_temporary(bool replaces);
  [[nodiscard]] std::FILE* open_file() const;

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::unique_ptr<Temporary> temporary_;
  File file_{nullptr, std::fclose};
};

}  // namespace clrecur
