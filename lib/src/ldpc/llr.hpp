#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <numbers>

#include "clrecur/ldpc.hpp"

namespace clrecur::ldpc {

/// A log-likelihood ratio, as a whole number of 2^-14 bits or of a narrow decoder's steps. Sums of these do
/// not depend on their order.
using Llr = std::int32_t;

inline constexpr double llr_units_per_nat = 16384 / std::numbers::ln2;
/// Far above any sum of messages.
inline constexpr float known_llr = 0x1p28F;
inline constexpr Llr largest_message = 1 << 22;

inline double units_per_nat(const DecodeSpec& spec) {
  if (!spec.message_bits) return llr_units_per_nat;
  return 1 / spec.message_step.value_or(
                 std::ldexp(*spec.message_bits < 6 ? 16 : 32, -static_cast<int>(*spec.message_bits)));
}

/// How LLRs become whole numbers: cut towards zero, or for a narrow decoder rounded.
struct Quantiser {
  float units_per_nat;
  float limit = known_llr;
  float rounding = 0;

  explicit Quantiser(const DecodeSpec& spec) : units_per_nat(static_cast<float>(ldpc::units_per_nat(spec))) {
    if (!spec.message_bits) return;
    limit = static_cast<float>((1 << (*spec.message_bits - 1)) - 1);
    rounding = 0.5F;
  }

  [[nodiscard]] Llr from_units(float units) const {
    return static_cast<Llr>(std::clamp(units, -limit, limit) + std::copysign(rounding, units));
  }
};

// The twins of cl/ldpc/logs.cl.

inline constexpr std::uint32_t float_one = 0x3f800000;
inline constexpr std::uint32_t exponent_bits = 0x7f800000;

/// The same number scaled by a power of two into [1, 2).
inline float mantissa_of(std::uint32_t bits) { return std::bit_cast<float>((bits & 0x7fffff) | float_one); }

/// P(wrong sign) / P(right sign), which is exp(-|llr|).
inline float odds_of(Llr llr) {
  const std::uint32_t bits =
      float_one - (static_cast<std::uint32_t>(std::min(std::abs(llr), 120 << 14)) << 9);
  const float f = mantissa_of(bits) - 1;
  const float power = std::fma(f, std::fma(f, std::fma(f, 0.07826795F, 0.22630771F), 0.69542434F), 1.0F);
  return power * std::bit_cast<float>(bits & exponent_bits);
}

/// log2 in units of 2^-23, plus a constant.
inline std::uint32_t shifted_log(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const float m = mantissa_of(bits);
  const float cubic =
      std::fma(m, std::fma(m, std::fma(m, -0.08213064F, 0.64971145F), -2.1341345F), 3.0863829F);
  return bits + std::bit_cast<std::uint32_t>(std::fma(m, cubic, -0.26982925F));
}

inline Llr log_ratio(float above, float below) {
  return static_cast<Llr>(shifted_log(above) - shifted_log(below) + 256) >> 9;
}

}  // namespace clrecur::ldpc
