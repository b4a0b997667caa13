#include "io/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"

namespace clrecur::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_loaded_bytes = std::uint64_t{16} << 30U;

[[noreturn]] void cannot_read(std::string_view name,
                              std::error_code cause = {errno, std::generic_category()}) {
  throw FileError(fmt::format("cannot read {}: {}", name, cause.message()));
}

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

std::unique_ptr<std::FILE, FileCloser> open_for_reading(const fs::path& path) {
  std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path.string().c_str(), "rb"));
  if (!file) cannot_read(path.string());
  return file;
}

}  // namespace

Input::Input(const fs::path& path) : name_(path == "-" ? "standard input" : path.string()) {
  if (path == "-") {
    load(stdin);
    return;
  }
  std::error_code error;
  if (fs::is_directory(path, error)) cannot_read(name_, std::make_error_code(std::errc::is_a_directory));
  const auto file = open_for_reading(path);
  if (fs::is_regular_file(path, error)) size_ = fs::file_size(path, error);
  if (size_ > 0 && !error) {
    path_ = path;
  } else {
    size_ = 0;
    load(file.get());
  }
}

Input::Input(std::string_view bytes, std::string name)
    : name_(std::move(name)), size_(bytes.size()), bytes_(bytes) {}

Input::~Input() {
  std::error_code ignored;
  if (!temporary_folder_.empty()) fs::remove_all(temporary_folder_, ignored);
}

void Input::load(std::FILE* file) {
  constexpr std::size_t chunk = std::size_t{1} << 16U;
  // One byte more than a regular file holds, so that the first read meets its end.
  for (std::size_t wanted = size_ > 0 ? size_ + 1 : chunk; std::feof(file) == 0; wanted = chunk) {
    const std::size_t held = storage_.size();
    if (held + wanted > most_loaded_bytes) {
      throw FileError(
          fmt::format("cannot read {}: it is larger than {} GiB", name_, most_loaded_bytes >> 30U));
    }
    storage_.resize(held + wanted);
    storage_.resize(held + std::fread(storage_.data() + held, 1, wanted, file));
    if (std::ferror(file) != 0) cannot_read(name_);
  }
  bytes_ = storage_;
  size_ = storage_.size();
}

std::string Input::read(std::uint64_t offset, std::size_t count) {
  if (offset >= size_) return {};
  count = std::min<std::uint64_t>(count, size_ - offset);
  if (bytes_) return std::string(bytes_->substr(offset, count));
  std::string piece(count, '\0');
  if (!stream_.is_open()) stream_.open(path_, std::ios::binary);
  stream_.clear();
  stream_.seekg(static_cast<std::streamoff>(offset)).read(piece.data(), static_cast<std::streamsize>(count));
  if (stream_.bad() || !stream_.is_open()) cannot_read(name_);
  piece.resize(static_cast<std::size_t>(stream_.gcount()));
  return piece;
}

std::string_view Input::bytes() {
  if (!bytes_) load(open_for_reading(path_).get());
  return *bytes_;
}

std::string Input::take_bytes() && {
  bytes();
  return std::move(storage_);
}

std::string Input::path() {
  if (!path_.empty()) return path_.string();
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  const fs::path folder = parent / fmt::format("clrecur-{:08x}", std::random_device{}());
  if (error || !fs::create_directory(folder, error)) {
    throw FileError(fmt::format("cannot make a temporary copy of {}: {}", name_, error.message()));
  }
  temporary_folder_ = folder;
  // Recordings may be of patients: keep the copy from other users.
  fs::permissions(folder, fs::perms::owner_all, error);
  OutputFile copy(folder / "input");
  copy.write(*bytes_);
  copy.commit();
  path_ = folder / "input";
  return path_.string();
}

}  // namespace clrecur::io
