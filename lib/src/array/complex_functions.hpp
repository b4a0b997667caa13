#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

// The complex functions whose forms in the C libraries for Windows lose small parts of a result, or its
// zeros. There they follow cl/numbers/complex_functions.cl.
namespace clrecur::arrays::accurate {

#if defined(_WIN32)
template <class Real>
std::complex<Real> log(std::complex<Real> z) {
  const Real large = std::max(std::abs(z.real()), std::abs(z.imag()));
  const Real small = std::min(std::abs(z.real()), std::abs(z.imag()));
  if (!(large > Real{0.5} && large < 2) || std::isnan(z.imag())) return std::log(z);
  return {std::log1p((large - 1) * (large + 1) + small * small) / 2, std::arg(z)};
}

template <class Real>
std::complex<Real> tanh(std::complex<Real> z) {
  const Real x = z.real();
  const Real y = z.imag();
  if (y == 0) return {std::tanh(x), y};
  if (std::isinf(x) && !std::isfinite(y)) return {std::copysign(Real{1}, x), 0};
  if (!std::isfinite(y)) return {x == 0 ? x : NAN, NAN};
  if (std::abs(x) > 20)
    return {std::copysign(Real{1}, x), 4 * std::sin(y) * std::cos(y) * std::exp(-2 * std::abs(x))};
  const Real tangent = std::tan(y);
  const Real secant_squared = 1 + tangent * tangent;
  const Real sine = std::sinh(x);
  return std::complex(secant_squared * std::sqrt(1 + sine * sine) * sine, tangent) /
         (1 + secant_squared * sine * sine);
}

template <class Real>
std::complex<Real> tan(std::complex<Real> z) {
  const std::complex<Real> turned = accurate::tanh(std::complex(-z.imag(), z.real()));
  return {turned.imag(), -turned.real()};
}

template <class Real>
std::complex<Real> acos(std::complex<Real> z) {
  if (std::isinf(z.real()) || std::isinf(z.imag()))
    return {std::atan2(std::abs(z.imag()), z.real()), std::copysign(static_cast<Real>(INFINITY), -z.imag())};
  if (z.real() == 0) return {std::numbers::pi_v<Real> / 2, -std::asinh(z.imag())};
  const std::complex<Real> a = std::sqrt(std::complex(1 - z.real(), -z.imag()));
  const std::complex<Real> b = std::sqrt(std::complex(1 + z.real(), z.imag()));
  return {2 * std::atan2(a.real(), b.real()), std::asinh(b.real() * a.imag() - b.imag() * a.real())};
}

template <class Real>
std::complex<Real> acosh(std::complex<Real> z) {
  const std::complex<Real> turned = accurate::acos(z);
  return {std::abs(turned.imag()), std::copysign(turned.real(), z.imag())};
}
#else
using std::acos;
using std::acosh;
using std::log;
using std::tan;
using std::tanh;
#endif

}  // namespace clrecur::arrays::accurate
