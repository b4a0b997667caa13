#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clrecur/export.h"

namespace clrecur {

/// The longest signal that is generated; a longer one throws OptionError.
inline constexpr std::size_t max_signal_length = 100'000'000;

/// The benchmark's signal: x of the Roessler system with a = b = 0.25 and c = 4, sampled every 0.05 after
/// 1,000 transient samples. Each sample is five Runge-Kutta steps of fourth order, from (1, 1, 0) on. A seed
/// other than 0 moves that start by less than 0.5 in x and y. Equal arguments give equal bits on every
/// machine.
CLRECUR_API std::vector<double> roessler(std::size_t length, std::uint64_t seed = 0);

}  // namespace clrecur
