#include "ldpc/matrix.hpp"

#include <algorithm>
#include <numeric>

namespace clrecur::ldpc {

std::size_t Matrix::largest_weight() const {
  std::size_t largest = 0;
  for (std::size_t index = 0; index < rows(); ++index) largest = std::max(largest, row(index).size());
  return largest;
}

Matrix Matrix::transposed() const {
  Matrix result{rows(), std::vector<std::uint32_t>(columns + 1), std::vector<std::uint32_t>(ones.size())};
  for (const std::uint32_t column : ones) ++result.starts[column + 1];
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  std::vector<std::uint32_t> next = result.starts;
  for (std::uint32_t index = 0; index < rows(); ++index) {
    for (const std::uint32_t column : row(index)) result.ones[next[column]++] = index;
  }
  return result;
}

Matrix places_of(std::span<const std::uint32_t> order, std::size_t length) {
  Matrix bits{length};
  for (const std::uint32_t& bit : order) bits.add_row({&bit, 1});
  return bits.transposed();
}

std::vector<std::uint32_t> order_by(std::span<const std::uint32_t> keys) {
  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::uint32_t a, std::uint32_t b) { return keys[a] != keys[b] ? keys[a] < keys[b] : a < b; });
  return order;
}

}  // namespace clrecur::ldpc
