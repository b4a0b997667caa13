#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "ldpc/llr.hpp"

// A receiver's LLRs come at any scale. Each frame is divided by a power of two that suits the decoder's
// range.
namespace clrecur::ldpc {

/// One way to decode a frame.
struct Attempt {
  std::uint64_t frame = 0;
  /// The frame's values are divided by 2^exponent, and finite ones are then limited.
  std::int32_t exponent = 0;
  float limit = 0;
  /// The same for the offset of min-sum.
  std::int32_t offset_exponent = 0;
  /// Whether values beyond the limit become 0 instead.
  std::int32_t erases_outliers = 0;
};

struct Attempts {
  Attempt first;
  /// Counts only if it meets all checks, and the first does not.
  std::optional<Attempt> second;
};

/// How many of a frame's values have each exponent. The kernel `count_octaves` gives the same.
struct Octaves {
  static constexpr int size = 320;
  std::array<std::uint32_t, size> counts{};

  void add(double value) {
    if (value != 0 && std::isfinite(value)) ++counts[std::clamp(std::ilogb(value) + size / 2, 0, size - 1)];
  }
};

Attempts plan_attempts(std::size_t frame, const Octaves& octaves, const DecodeSpec& spec, double rate);

/// Keeps a bit's finite LLR below the largest message, so that even one check can overrule it.
Quantiser quantiser_for_receiver(const DecodeSpec& spec);

inline float scaled_llr(double value, const Attempt& attempt) {
  const double scaled = std::ldexp(value, -attempt.exponent);
  if (std::isinf(value) || std::abs(scaled) <= attempt.limit) return static_cast<float>(scaled);
  return attempt.erases_outliers != 0 ? 0 : static_cast<float>(std::copysign(attempt.limit, scaled));
}

/// Of the sum of a bit's scaled LLRs. Infinities that contradict each other erase it.
inline Llr received_llr(float sum, const Quantiser& quantiser) {
  if (std::isinf(sum)) return static_cast<Llr>(std::copysign(known_llr, sum));
  return std::isnan(sum) ? 0 : quantiser.from_units(sum * quantiser.units_per_nat);
}

}  // namespace clrecur::ldpc
