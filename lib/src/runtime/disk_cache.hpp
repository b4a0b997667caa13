#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clrecur::runtime {

/// FNV-1a. It detects damage and spreads file names; it does not resist forgery.
std::uint64_t checksum(std::string_view bytes);

/// Byte strings under keys of any length, in a folder that processes share without locks.
/// Every failure is a miss, or a value that is not stored.
class DiskCache {
 public:
  static constexpr std::uintmax_t default_capacity = std::uintmax_t{256} << 20;

  /// An empty `folder` holds nothing. Past `capacity` bytes, the entries that were used longest ago go.
  explicit DiskCache(std::filesystem::path folder, std::uintmax_t capacity = default_capacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  [[nodiscard]] bool enabled() const { return !folder_.empty(); }
  /// Without reading the entry, so `load` may still miss.
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  /// Returns whether the value was stored.
  bool store(std::string_view key, std::string_view value) const;

 private:
  [[nodiscard]] std::filesystem::path file_of(std::string_view key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t capacity_;
};

}  // namespace clrecur::runtime
