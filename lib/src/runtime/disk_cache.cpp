#include "runtime/disk_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <tuple>
#include <vector>

#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"

namespace clrecur::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_extension = ".clrecur-kernel";

// An entry is this header, which names the format's version and holds the whole key, and then the value.
std::string entry_header(std::string_view key, std::uint64_t value_checksum) {
  return fmt::format("clrecur cache 1 {:016x} {}\n{}", value_checksum, key.size(), key);
}

}  // namespace

std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

fs::path DiskCache::file_of(std::string_view key) const {
  return folder_ / fmt::format("{:016x}{}", checksum(key), entry_extension);
}

bool DiskCache::has(std::string_view key) const {
  std::error_code ignored;
  return enabled() && fs::exists(file_of(key), ignored);
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (!enabled()) return std::nullopt;
  const fs::path path = file_of(key);
  const std::size_t header_size = entry_header(key, 0).size();
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size < header_size || size > capacity_) return std::nullopt;

  std::string entry(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size))) {
    return std::nullopt;
  }
  std::string value = entry.substr(header_size);
  if (!entry.starts_with(entry_header(key, checksum(value)))) return std::nullopt;
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return value;
}

bool DiskCache::store(std::string_view key, std::string_view value) const {
  if (!enabled()) return false;
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  try {
    OutputFile file(file_of(key));
    file.write(entry_header(key, checksum(value)));
    file.write(value);
    file.commit();
  } catch (const FileError&) {
    return false;
  }
  trim();
  return true;
}

void DiskCache::trim() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error), end; !error && file != end; file.increment(error)) {
    std::error_code vanished;
    const std::uintmax_t size = file->file_size(vanished);
    if (vanished || file->path().extension() != entry_extension) continue;
    entries.emplace_back(file->last_write_time(vanished), size, file->path());
    total += size;
  }
  std::sort(entries.begin(), entries.end());
  for (const auto& [used, size, path] : entries) {
    if (total <= capacity_) break;
    fs::remove(path, error);
    total -= size;
  }
}

}  // namespace clrecur::runtime
