#include "clrecur/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "clrecur/error.hpp"

namespace clrecur {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::error_code cause = {errno, std::generic_category()}) {
  throw FileError(fmt::format("cannot write {}: {}", path.string(), cause.message()));
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(path_) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path_.string().c_str(), "wb");
  } else {
    // Renaming onto a link would replace the link, not the file that it names.
    if (fs::exists(status)) target_ = fs::canonical(path_, ignored);
    temporary_ = target_.parent_path() / fmt::format(".clrecur-{:08x}.tmp", std::random_device{}());
    file_ = std::fopen(temporary_.string().c_str(), "wbx");
  }
  if (file_ == nullptr) fail(path_);
  if (fs::is_regular_file(status)) fs::permissions(temporary_, status.permissions(), ignored);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  if (file_ == nullptr) fail(path_, std::make_error_code(std::errc::bad_file_descriptor));
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(path_);
}

void OutputFile::commit() {
  if (file_ == nullptr) fail(path_, std::make_error_code(std::errc::bad_file_descriptor));
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(path_);
  if (temporary_.empty()) return;
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) fail(path_, error);
  temporary_.clear();
}

}  // namespace clrecur
