#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "primitives/values.hpp"

// What the host twins share.
namespace clrecur::primitives {

template <class Value>
inline constexpr bool is_complex_value = false;
template <class Real>
inline constexpr bool is_complex_value<std::complex<Real>> = true;

/// A boolean in memory. std::vector<bool> would not do.
using Flag = std::uint8_t;

/// Calls `visit` with a zero of the C++ type for `type`, which is not complex.
template <class Visit>
auto with_plain_type(Type type, const Visit& visit) {
  switch (type) {
    case Type::boolean: return visit(Flag{});
    case Type::int32: return visit(std::int32_t{});
    case Type::int64: return visit(std::int64_t{});
    case Type::uint32: return visit(std::uint32_t{});
    case Type::uint64: return visit(std::uint64_t{});
    case Type::float32: return visit(float{});
    case Type::float64: return visit(double{});
    default: throw std::logic_error("not a plain type");
  }
}

/// The same for a type that may be complex.
template <class Visit>
auto with_value_type(Type type, const Visit& visit) {
  if (type == Type::complex64) return visit(std::complex<float>{});
  if (type == Type::complex128) return visit(std::complex<double>{});
  return with_plain_type(type, visit);
}

/// One row of a layout.
template <class Value>
class HostRow {
 public:
  template <class Byte>
  HostRow(std::span<Byte> bytes, Layout layout, std::size_t row)
      : first_(reinterpret_cast<Value*>(bytes.data()) + row / layout.inner * layout.length * layout.inner +
               row % layout.inner),
        step_(layout.inner) {}

  Value& operator[](std::size_t index) const { return first_[index * step_]; }

 private:
  Value* first_;
  std::size_t step_;
};

template <class Value>
Value add_values(Value a, Value b) {
  if constexpr (std::is_same_v<Value, Flag>) {
    return a | b;
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<Value>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  } else {
    return a + b;
  }
}

/// Complex numbers multiply by the plain formula, as in NumPy, and not by C's slow rules for infinities.
template <class Value>
Value multiply_values(Value a, Value b) {
  if constexpr (is_complex_value<Value>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<Value>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
  } else {
    return a * b;
  }
}

/// log(exp(x) + exp(y)).
template <class Real>
Real log_of_sum(Real x, Real y) {
  if (x == y) return x + std::numbers::ln2_v<Real>;  // equal infinities have no difference
  return (x > y ? x : y) + std::log1p(std::exp(-std::abs(x - y)));
}

/// The type in which the twins add up.
template <class Value>
using Wide = std::conditional_t<is_complex_value<Value>, std::complex<double>,
                                std::conditional_t<std::is_floating_point_v<Value>, double, Value>>;

}  // namespace clrecur::primitives
