#include "io/input.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <new>
#include <random>
#include <system_error>
#include <utility>

#include "base/large_pages.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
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

[[noreturn]] void ends_early() { throw InputError("the file ends before its last sample"); }

base::File open_for_reading(const fs::path& path) {
  base::File file = base::open_file(path, "rb");
  if (!file) cannot_read(base::utf8(path));
  return file;
}

constexpr std::string_view gzip_magic = "\x1F\x8B\x08";

/// Passes the content to `take` piece by piece. Joined gzip files are one, and zeros may follow them.
template <class Take>
void gunzip(Input& input, const Take& take) {
  constexpr uInt piece_size = 1U << 16U;
  z_stream stream{};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
  std::string packed;
  std::string unpacked(piece_size, '\0');
  std::uint64_t offset = 0;
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in > 0 || offset < input.size();) {
    if (stream.avail_in == 0) {
      packed = input.read(offset, piece_size);
      offset = packed.empty() ? input.size() : offset + packed.size();
      stream.next_in = reinterpret_cast<Bytef*>(packed.data());
      stream.avail_in = static_cast<uInt>(packed.size());
    }
    if (status == Z_STREAM_END) {
      for (; stream.avail_in > 0 && *stream.next_in == 0; --stream.avail_in) ++stream.next_in;
      if (stream.avail_in == 0) continue;
      inflateReset(&stream);
    }
    stream.next_out = reinterpret_cast<Bytef*>(unpacked.data());
    stream.avail_out = piece_size;
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError(fmt::format("truncated or damaged gzip file: {}",
                                   stream.msg != nullptr ? stream.msg : "it ends early"));
    }
    take(std::string_view(unpacked).substr(0, piece_size - stream.avail_out));
  }
}

constexpr const char* copy_name = "clrecur-temporary-copy";

/// A run that was killed has left its copy behind.
void remove_old_copies(const fs::path& parent) {
  const auto old = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::error_code error;
  for (fs::directory_iterator entry(parent, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = base::utf8(entry->path().filename());
    const bool is_ours =
        name.size() == 16 && name.starts_with("clrecur-") && fs::is_directory(entry->symlink_status(error));
    if (is_ours && entry->last_write_time(error) < old && fs::remove(entry->path() / copy_name, error))
      fs::remove(entry->path(), error);
  }
}

}  // namespace

std::string without_gz(std::string name) {
  if (base::lower_case(name).ends_with(".gz")) name.resize(name.size() - 3);
  return name;
}

void check_unpacked_size(std::uint64_t unpacked, std::uint64_t packed) {
  constexpr std::uint64_t always_allowed = std::uint64_t{256} << 20U;
  constexpr std::uint64_t best_ratio = 200;
  const std::uint64_t most = std::clamp(packed * best_ratio, always_allowed, most_loaded_bytes);
  if (unpacked <= most) return;
  throw InputError(
      fmt::format("it unpacks to more than {} MiB, the limit for a file of {} bytes: if that is "
                  "right, save it without compression",
                  most >> 20U, packed));
}

Input::Input(const fs::path& path) : name_(path == "-" ? "standard input" : base::utf8(path)) {
  if (path == "-") {
    load(stdin);
    return;
  }
  std::error_code error;
  if (fs::is_directory(path, error)) cannot_read(name_, std::make_error_code(std::errc::is_a_directory));
  const auto file = open_for_reading(path);
  if (fs::is_regular_file(path, error)) {
    location_ = path;
    size_ = fs::file_size(path, error);
  }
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

std::string Input::extension() const {
  const std::string name = without_gz(name_);
  const std::size_t dot = name.rfind('.');
  return dot == std::string::npos ? "" : base::lower_case(name.substr(dot + 1));
}

void Input::unpack() {
  if (read(0, gzip_magic.size()) != gzip_magic) return;
  std::string content;
  gunzip(*this, [&](std::string_view piece) {
    check_unpacked_size(content.size() + piece.size(), size_);
    content += piece;
  });
  bytes_ = storage_ = std::move(content);
  size_ = storage_.size();
  path_.clear();
}

void Input::check_size(std::uint64_t bytes) const {
  if (bytes <= most_loaded_bytes) return;
  throw FileError(fmt::format("cannot read {}: it is larger than {} GiB", name_, most_loaded_bytes >> 30U));
}

void Input::check_size() const {
  if (!bytes_) check_size(size_ + 1);
}

void Input::load_file() { load(open_for_reading(path_).get()); }

void Input::load(std::FILE* file) {
  constexpr std::size_t chunk = std::size_t{1} << 16U;
  // One byte more than a regular file holds, so that the first read meets its end.
  for (std::size_t wanted = size_ > 0 ? size_ + 1 : chunk; std::feof(file) == 0; wanted = chunk) {
    const std::size_t held = storage_.size();
    check_size(held + wanted);
    if (held == 0) base::reserve_large(storage_, wanted);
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

std::string Input::take_bytes() && {
  bytes();
  return std::move(storage_);
}

std::string Input::path() {
  if (!path_.empty()) return base::utf8(path_);
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  remove_old_copies(parent);
  const fs::path folder = parent / fmt::format("clrecur-{:08x}", std::random_device{}());
  if (error || !fs::create_directory(folder, error)) {
    throw FileError(fmt::format("cannot make a temporary copy of {}: {}", name_, error.message()));
  }
  temporary_folder_ = folder;
  // Recordings may be of patients: keep the copy from other users.
  fs::permissions(folder, fs::perms::owner_all, error);
  OutputFile copy(folder / copy_name);
  copy.write(*bytes_);
  copy.commit();
  path_ = folder / copy_name;
  return base::utf8(path_);
}

void InputWindow::move_to(std::uint64_t offset, std::size_t count) {
  start_ = offset;
  block_ = input_->read(offset, std::max(count, block_size_));
  if (block_.size() < count) ends_early();
}

const char* InputPieces::at(std::uint64_t offset, std::size_t count) {
  if (input_.bytes_) {
    if (offset + count > input_.size_) ends_early();
    return input_.bytes_->data() + offset;
  }
  if (piece_.size() < count) piece_.resize(count);
  if (!stream_.is_open()) stream_.open(input_.path_, std::ios::binary);
  stream_.seekg(static_cast<std::streamoff>(offset)).read(piece_.data(), static_cast<std::streamsize>(count));
  if (stream_.bad() || !stream_.is_open()) cannot_read(input_.name_);
  if (stream_.fail()) ends_early();
  return piece_.data();
}

}  // namespace clrecur::io
