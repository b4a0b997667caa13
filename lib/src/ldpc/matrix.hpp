#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clrecur::ldpc {

/// Limits on a code. The weight keeps a bit's sum of messages within 32 bits.
inline constexpr std::size_t max_length = 131'072;
inline constexpr std::size_t max_checks = 131'072;
inline constexpr std::size_t max_weight = 255;
inline constexpr std::size_t max_sent = std::size_t{1} << 20;

/// A sparse binary matrix, as the places of each row's ones.
struct Matrix {
  std::size_t columns = 0;
  std::vector<std::uint32_t> starts{0};
  std::vector<std::uint32_t> ones;

  [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> row(std::size_t index) const {
    return std::span(ones).subspan(starts[index], starts[index + 1] - starts[index]);
  }
  void add_row(std::span<const std::uint32_t> places) {
    ones.insert(ones.end(), places.begin(), places.end());
    starts.push_back(static_cast<std::uint32_t>(ones.size()));
  }
  [[nodiscard]] std::size_t largest_weight() const;
  [[nodiscard]] Matrix transposed() const;
};

/// For each of `length` bits, a row of its places in `order`.
Matrix places_of(std::span<const std::uint32_t> order, std::size_t length);

/// The indices of `keys`, by rising key and then by index.
std::vector<std::uint32_t> order_by(std::span<const std::uint32_t> keys);

}  // namespace clrecur::ldpc
