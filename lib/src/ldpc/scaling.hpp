#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "ldpc/llr.hpp"

// A receiver's LLRs come at any scale. Each frame is divided by a power of two that suits the decoder's
// range.
namespace clrecur::ldpc {

/// As in cl/ldpc/load.cl.
struct Scale {
  std::int32_t exponent = 0;
  /// Of a finite LLR after the division, in the decoder's units.
  float limit = 0;
};

/// How many of a frame's values have each exponent. The kernel `count_octaves` gives the same.
struct Octaves {
  static constexpr int size = 320;
  std::array<std::uint32_t, size> counts{};

  void add(double value) {
    if (value != 0 && std::isfinite(value)) ++counts[std::clamp(std::ilogb(value) + size / 2, 0, size - 1)];
  }
};

Scale choose_scale(Octaves octaves, const DecodeSpec& spec, double rate);

/// Stays finite if it is.
inline float scaled_llr(double value, int exponent) {
  return static_cast<float>(std::isinf(value) ? value
                                              : std::clamp(std::ldexp(value, -exponent), -0x1p60, 0x1p60));
}

/// Of the sum of a bit's scaled LLRs. Infinities that contradict each other erase it.
inline Llr received_llr(float sum, const Quantiser& quantiser) {
  if (std::isinf(sum)) return static_cast<Llr>(std::copysign(known_llr, sum));
  return std::isnan(sum) ? 0 : quantiser.from_units(sum * quantiser.units_per_nat);
}

}  // namespace clrecur::ldpc
