#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace clrecur::io {

/// A file, a pipe or bytes in memory, offered in the form that a reader needs. A regular file is loaded only
/// if bytes() is called. Failures throw FileError.
class Input {
 public:
  /// "-" is standard input.
  explicit Input(const std::filesystem::path& path);
  /// `bytes` must outlive the input.
  Input(std::string_view bytes, std::string name);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Up to `count` bytes; fewer at the end of the file.
  std::string read(std::uint64_t offset, std::size_t count);
  std::string_view bytes();
  /// The bytes of an input that was opened by its path, without a copy.
  std::string take_bytes() &&;
  /// For libraries that open files by name. What is not a regular file is copied to a temporary one.
  std::string path();

 private:
  void load(std::FILE* file);

  std::string name_;
  std::filesystem::path path_;
  std::filesystem::path temporary_folder_;
  std::uint64_t size_ = 0;
  std::ifstream stream_;
  std::string storage_;
  std::optional<std::string_view> bytes_;
};

}  // namespace clrecur::io
