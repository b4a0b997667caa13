#pragma once

#include <cstdint>
#include <vector>

#include "clrecur/ldpc.hpp"
#include "ldpc/matrix.hpp"

namespace clrecur::ldpc {

/// What decides the order in which checks are updated.
enum class Layering { none, matrix, circulants, first_fit };

/// The checks of one layer share no bit, unless the schedule is flooding, which has one layer.
struct Layers {
  Layering rule = Layering::none;
  std::vector<std::uint32_t> of_check;
};

/// The layered schedule follows the matrix. If that takes too many layers, it follows the circulants of
/// DVB-S2, and without those it is first fit.
Layers check_layers(const Matrix& matrix, Schedule schedule);

/// Layers such that going through them equals going through the checks in `order`.
std::vector<std::uint32_t> layers_in_order(const Matrix& matrix, const std::vector<std::uint32_t>& order);

}  // namespace clrecur::ldpc
