#include <numbers>

#include "array/complex_functions.hpp"
#include "array/host_numbers.hpp"

namespace clrecur::arrays {
namespace {

using primitives::multiply_values;

/// By Smith's method, which does not square the divisor.
template <class T>
T complex_quotient(T x, T y) {
  if (y == T{}) return {x.real() / std::abs(y.real()), x.imag() / std::abs(y.real())};
  if (std::abs(y.real()) < std::abs(y.imag())) {
    x = {x.imag(), -x.real()};
    y = {y.imag(), -y.real()};
  }
  const auto ratio = y.imag() / y.real();
  const auto scale = 1 / (y.real() + y.imag() * ratio);
  return {(x.real() + x.imag() * ratio) * scale, (x.imag() - x.real() * ratio) * scale};
}

template <class T>
T complex_power(T x, T y) {
  using Real = typename T::value_type;
  if (y == T{}) return 1;
  if (x == T{}) return y.real() > 0 ? T{} : T(NAN, NAN);
  const Real count = std::abs(y.real());
  if (y.imag() != 0 || !(count < 100) || count != std::floor(count)) return std::exp(y * accurate::log(x));
  auto bits = static_cast<unsigned>(count);
  for (; bits % 2 == 0; bits /= 2) x = multiply_values(x, x);
  T result = x;
  while ((bits /= 2) != 0) {
    x = multiply_values(x, x);
    if (bits % 2 != 0) result = multiply_values(result, x);
  }
  return y.real() < 0 ? complex_quotient(T{1}, result) : result;
}

template <class T>
T complex_sign(T x) {
  using Real = typename T::value_type;
  if (std::isinf(x.real()) != std::isinf(x.imag())) {
    return std::isinf(x.real()) ? T(std::copysign(Real{1}, x.real()), 0)
                                : T(0, std::copysign(Real{1}, x.imag()));
  }
  return x == T{} ? T{} : x / std::abs(x);
}

template <class T>
T complex_expm1(T x) {
  const auto half_sine = std::sin(x.imag() / 2);
  return {std::expm1(x.real()) * std::cos(x.imag()) - 2 * half_sine * half_sine,
          std::exp(x.real()) * std::sin(x.imag())};
}

template <class Real>
Loop complex_loop(Op op) {
  using T = std::complex<Real>;
  switch (op) {
    case Op::conjugate: return unary<T>([](T x) { return std::conj(x); });
    case Op::real: return unary<T>([](T x) { return x.real(); });
    case Op::imag: return unary<T>([](T x) { return x.imag(); });
    case Op::sign: return unary<T>([](T x) { return complex_sign(x); });
    case Op::rint: return unary<T>([](T x) { return T(std::rint(x.real()), std::rint(x.imag())); });
    case Op::exp2: return unary<T>([](T x) { return std::exp(x * std::numbers::ln2_v<Real>); });
    case Op::expm1: return unary<T>([](T x) { return complex_expm1(x); });
    case Op::tan: return unary<T>([](T x) { return accurate::tan(x); });
    case Op::tanh: return unary<T>([](T x) { return accurate::tanh(x); });
    case Op::arccos: return unary<T>([](T x) { return accurate::acos(x); });
    case Op::arccosh: return unary<T>([](T x) { return accurate::acosh(x); });
    case Op::log: return unary<T>([](T x) { return accurate::log(x); });
    case Op::log2: return unary<T>([](T x) { return accurate::log(x) * std::numbers::log2e_v<Real>; });
    case Op::log10: return unary<T>([](T x) { return accurate::log(x) * std::numbers::log10e_v<Real>; });
    case Op::log1p: return unary<T>([](T x) { return accurate::log(x + Real{1}); });
    case Op::multiply: return binary<T>([](T x, T y) { return multiply_values(x, y); });
    case Op::divide: return binary<T>([](T x, T y) { return complex_quotient(x, y); });
    case Op::power: return binary<T>([](T x, T y) { return complex_power(x, y); });
    default: return elementary_loop<T>(op);
  }
}

}  // namespace

Loop find_complex_loop(Op op, DType type) {
  return type == DType::complex64 ? complex_loop<float>(op) : complex_loop<double>(op);
}

}  // namespace clrecur::arrays
