#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  [[nodiscard]] bool is_loaded() const { return bytes_.has_value(); }
  /// In lower case, with no dot. That of "x.csv.gz" is "csv".
  [[nodiscard]] std::string extension() const;
  /// Where a regular file lies; otherwise empty.
  [[nodiscard]] const std::filesystem::path& location() const { return location_; }

  /// If the input is packed with gzip, makes it stand for its content. Throws InputError if that is damaged.
  void unpack();

  /// Up to `count` bytes; fewer at the end of the file.
  std::string read(std::uint64_t offset, std::size_t count);
  std::string_view bytes() {
    if (!bytes_) load_file();
    return *bytes_;
  }
  /// Throws unless bytes() would take a file of this size.
  void check_size() const;
  /// The bytes of an input that was opened by its path, without a copy.
  std::string take_bytes() &&;
  /// For libraries that open files by name. What is not a regular file is copied to a temporary one.
  std::string path();

  /// The other files of its recording, as far as they have been opened.
  mutable std::vector<std::filesystem::path> companions;

 private:
  friend class InputPieces;

  void check_size(std::uint64_t bytes) const;
  void load_file();
  void load(std::FILE* file);

  std::string name_;
  std::filesystem::path location_;
  std::filesystem::path path_;
  std::filesystem::path temporary_folder_;
  std::uint64_t size_ = 0;
  std::ifstream stream_;
  std::string storage_;
  std::optional<std::string_view> bytes_;
};

/// Reads an input in small pieces, mostly forward, through one block of it.
class InputWindow {
 public:
  explicit InputWindow(Input& input, std::size_t block_size = std::size_t{1} << 16U)
      : input_(&input), block_size_(block_size) {}

  /// `count` bytes, valid until the next call. Throws InputError past the end.
  const char* at(std::uint64_t offset, std::size_t count) {
    if (offset < start_ || offset + count > start_ + block_.size()) move_to(offset, count);
    return block_.data() + (offset - start_);
  }

 private:
  void move_to(std::uint64_t offset, std::size_t count);

  Input* input_;
  std::size_t block_size_;
  std::uint64_t start_ = 0;
  std::string block_;
};

/// Reads an input in large pieces. Several threads may each have their own, while nothing else uses the
/// input.
class InputPieces {
 public:
  explicit InputPieces(const Input& input) : input_(input) {}

  /// `count` bytes, valid until the next call. Throws InputError if the file has shrunk.
  const char* at(std::uint64_t offset, std::size_t count);

 private:
  const Input& input_;
  std::ifstream stream_;
  std::string piece_;
};

/// "x.csv" of "x.csv.gz".
std::string without_gz(std::string name);

/// Throws InputError unless `packed` bytes may unpack to so many.
void check_unpacked_size(std::uint64_t unpacked, std::uint64_t packed);

}  // namespace clrecur::io
