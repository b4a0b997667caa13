#include "ldpc/matrix.hpp"

#include <algorithm>
#include <numeric>

namespace clrecur::ldpc {
namespace {

/// A staircase of parity bits would put each check into a layer of its own.
constexpr std::uint32_t max_ordered_layers = 128;

/// Each check takes the first layer that is free at all its bits.
std::vector<std::uint32_t> first_fit_layers(const Matrix& matrix) {
  const Matrix checks_of = matrix.transposed();
  std::vector<std::uint32_t> layers(matrix.rows());
  std::vector<std::size_t> barred_for(matrix.rows() + 1, matrix.rows());
  for (std::size_t check = 0; check < matrix.rows(); ++check) {
    for (const std::uint32_t bit : matrix.row(check)) {
      for (const std::uint32_t other : checks_of.row(bit)) {
        if (other < check) barred_for[layers[other]] = check;
      }
    }
    while (barred_for[layers[check]] == check) ++layers[check];
  }
  return layers;
}

}  // namespace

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

std::vector<std::uint32_t> check_layers(const Matrix& matrix) {
  std::vector<std::uint32_t> layers(matrix.rows());
  std::vector<std::uint32_t> free_from(matrix.columns);
  for (std::size_t check = 0; check < matrix.rows(); ++check) {
    for (const std::uint32_t bit : matrix.row(check)) layers[check] = std::max(layers[check], free_from[bit]);
    if (layers[check] >= max_ordered_layers) return first_fit_layers(matrix);
    for (const std::uint32_t bit : matrix.row(check)) free_from[bit] = layers[check] + 1;
  }
  return layers;
}

}  // namespace clrecur::ldpc
