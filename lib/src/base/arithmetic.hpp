#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace clrecur::base {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple) {
  return divide_up(value, multiple) * multiple;
}

/// NaN where the denominator is 0.
template <class Numerator, class Denominator>
constexpr double ratio(Numerator numerator, Denominator denominator) {
  return denominator == 0 ? not_a_number : static_cast<double>(numerator) / static_cast<double>(denominator);
}

// For kernels' arguments that are known to fit.

template <class Number>
constexpr std::int32_t int32(Number value) {
  return static_cast<std::int32_t>(value);
}

template <class Number>
constexpr std::uint32_t uint32(Number value) {
  return static_cast<std::uint32_t>(value);
}

}  // namespace clrecur::base
