#pragma once

#include <cmath>
#include <complex>

#include "array/float_float.hpp"
#include "array/host_loops.hpp"
#include "primitives/host_values.hpp"

// What the host's loops are made of.
namespace clrecur::arrays {

template <class Number>
bool is_nan(Number x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}
inline bool is_nan(FloatFloat x) { return std::isnan(x.high); }

template <class Number>
bool is_equal(Number x, Number y) {
  return x == y;
}
inline bool is_equal(FloatFloat x, FloatFloat y) { return joined(x) == joined(y); }

template <class Number>
bool is_less(Number x, Number y) {
  return x < y;
}
inline bool is_less(FloatFloat x, FloatFloat y) { return joined(x) < joined(y); }
/// By the real part, and then by the imaginary one.
template <class Real>
bool is_less(std::complex<Real> x, std::complex<Real> y) {
  return !is_nan(x) && !is_nan(y) && (x.real() < y.real() || (x.real() == y.real() && x.imag() < y.imag()));
}

/// The loop of a function of one value. A bool is stored as a byte.
template <class Number, class Function>
Loop unary(Function) {
  return [](const LoopInputs& inputs, void* output, std::size_t count) {
    const auto* x = static_cast<const Number*>(inputs[0]);
    auto* result = static_cast<decltype(Function{}(*x))*>(output);
    for (std::size_t i = 0; i < count; ++i) result[i] = Function{}(x[i]);
  };
}

template <class Number, class Function>
Loop binary(Function) {
  return [](const LoopInputs& inputs, void* output, std::size_t count) {
    const auto* x = static_cast<const Number*>(inputs[0]);
    const auto* y = static_cast<const Number*>(inputs[1]);
    auto* result = static_cast<decltype(Function{}(*x, *y))*>(output);
    for (std::size_t i = 0; i < count; ++i) result[i] = Function{}(x[i], y[i]);
  };
}

/// The operations that real and complex numbers write alike; null for others.
template <class T>
Loop elementary_loop(Op op) {
  switch (op) {
    case Op::negative: return unary<T>([](T x) { return -x; });
    case Op::sqrt: return unary<T>([](T x) { return std::sqrt(x); });
    case Op::exp: return unary<T>([](T x) { return std::exp(x); });
    case Op::log: return unary<T>([](T x) { return std::log(x); });
    case Op::sin: return unary<T>([](T x) { return std::sin(x); });
    case Op::cos: return unary<T>([](T x) { return std::cos(x); });
    case Op::tan: return unary<T>([](T x) { return std::tan(x); });
    case Op::arcsin: return unary<T>([](T x) { return std::asin(x); });
    case Op::arccos: return unary<T>([](T x) { return std::acos(x); });
    case Op::arctan: return unary<T>([](T x) { return std::atan(x); });
    case Op::sinh: return unary<T>([](T x) { return std::sinh(x); });
    case Op::cosh: return unary<T>([](T x) { return std::cosh(x); });
    case Op::tanh: return unary<T>([](T x) { return std::tanh(x); });
    case Op::arcsinh: return unary<T>([](T x) { return std::asinh(x); });
    case Op::arccosh: return unary<T>([](T x) { return std::acosh(x); });
    case Op::arctanh: return unary<T>([](T x) { return std::atanh(x); });
    case Op::add: return binary<T>([](T x, T y) { return x + y; });
    case Op::subtract: return binary<T>([](T x, T y) { return x - y; });
    default: return nullptr;
  }
}

/// Calls `visit` with a zero of the C++ type for `type`.
template <class Visit>
auto with_any_type(DType type, const Visit& visit) {
  return type == DType::float_float ? visit(FloatFloat{}) : primitives::with_value_type(type, visit);
}

/// Null for the operations that all types share.
Loop find_complex_loop(Op op, DType type);

}  // namespace clrecur::arrays
