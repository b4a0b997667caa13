#include "ldpc/layers.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "ldpc/circulants.hpp"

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

std::vector<std::uint32_t> layers_in_order(const Matrix& matrix, const std::vector<std::uint32_t>& order) {
  std::vector<std::uint32_t> layers(matrix.rows());
  std::vector<std::uint32_t> free_from(matrix.columns);
  for (const std::uint32_t check : order) {
    for (const std::uint32_t bit : matrix.row(check)) layers[check] = std::max(layers[check], free_from[bit]);
    for (const std::uint32_t bit : matrix.row(check)) free_from[bit] = layers[check] + 1;
  }
  return layers;
}

Layers check_layers(const Matrix& matrix, Schedule schedule) {
  std::vector<std::uint32_t> checks(matrix.rows());
  if (schedule == Schedule::flooding) return {Layering::none, checks};
  if (schedule == Schedule::layered) {
    std::iota(checks.begin(), checks.end(), 0);
    std::vector<std::uint32_t> layers = layers_in_order(matrix, checks);
    if (std::ranges::max(layers) < max_ordered_layers) return {Layering::matrix, std::move(layers)};
    if (const std::optional<Circulants> circulants = dealt_circulants(matrix))
      return {Layering::circulants, layers_in_order(matrix, circulants->order())};
  }
  return {Layering::first_fit, first_fit_layers(matrix)};
}

}  // namespace clrecur::ldpc
