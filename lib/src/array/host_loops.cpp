#include <fmt/core.h>

#include <limits>
#include <stdexcept>

#include "array/host_numbers.hpp"
#include "array/types.hpp"

namespace clrecur::arrays {
namespace {

template <class T>
void select_loop(const LoopInputs& inputs, void* output, std::size_t count) {
  const auto* condition = static_cast<const std::uint8_t*>(inputs[0]);
  const auto* x = static_cast<const T*>(inputs[1]);
  const auto* y = static_cast<const T*>(inputs[2]);
  for (std::size_t i = 0; i < count; ++i) {
    // Both are read first, so that the compiler needs no branch.
    const T chosen = x[i];
    const T other = y[i];
    static_cast<T*>(output)[i] = condition[i] != 0 ? chosen : other;
  }
}

template <class T>
Loop ordering_loop(Op op) {
  switch (op) {
    case Op::equal: return binary<T>([](T x, T y) { return is_equal(x, y); });
    case Op::less: return binary<T>([](T x, T y) { return is_less(x, y); });
    case Op::less_equal: return binary<T>([](T x, T y) { return is_less(x, y) != is_equal(x, y); });
    case Op::minimum: return binary<T>([](T x, T y) { return is_less(x, y) != is_nan(x) ? x : y; });
    case Op::maximum: return binary<T>([](T x, T y) { return is_less(y, x) != is_nan(x) ? x : y; });
    case Op::where: return select_loop<T>;
    default: return nullptr;
  }
}

/// For unsigned types, which wrap, and give the bits of the signed ones too.
template <class T>
Loop wrapping_loop(Op op) {
  switch (op) {
    case Op::add: return binary<T>([](T x, T y) -> T { return x + y; });
    case Op::subtract: return binary<T>([](T x, T y) -> T { return x - y; });
    case Op::multiply: return binary<T>([](T x, T y) -> T { return x * y; });
    case Op::bitwise_and: return binary<T>([](T x, T y) -> T { return x & y; });
    case Op::bitwise_or: return binary<T>([](T x, T y) -> T { return x | y; });
    case Op::bitwise_xor: return binary<T>([](T x, T y) -> T { return x ^ y; });
    case Op::left_shift: return binary<T>([](T x, T y) -> T { return y < 8 * sizeof(T) ? x << y : 0; });
    case Op::power:
      return binary<T>([](T x, T y) {
        T result = 1;
        for (; y != 0; y >>= 1, x *= x) result *= (y & 1) != 0 ? x : 1;
        return result;
      });
    default: return nullptr;
  }
}

/// Division by 0 gives 0, and the least number divided by -1 gives itself.
template <class T>
struct WholeDivision {
  WholeDivision(T x, T y) {
    if (y == 0) return;
    const bool negates = std::is_signed_v<T> && y == static_cast<T>(-1);
    quotient = negates ? static_cast<T>(0 - static_cast<std::make_unsigned_t<T>>(x)) : x / y;
    rest = negates ? 0 : x % y;
    rounds_up = rest != 0 && (rest > 0) != (y > 0);
  }

  T quotient = 0;
  T rest = 0;
  bool rounds_up = false;
};

template <class T>
Loop whole_loop(Op op) {
  using Bits = std::make_unsigned_t<T>;
  switch (op) {
    case Op::fmod: return binary<T>([](T x, T y) { return WholeDivision(x, y).rest; });
    case Op::floor_divide:
      return binary<T>([](T x, T y) -> T {
        const WholeDivision division(x, y);
        return division.quotient - (division.rounds_up ? 1 : 0);
      });
    case Op::remainder:
      return binary<T>([](T x, T y) -> T {
        const WholeDivision division(x, y);
        return division.rest + (division.rounds_up ? y : 0);
      });
    case Op::right_shift:
      return binary<T>([](T x, T y) -> T {
        constexpr Bits last = 8 * sizeof(T) - 1;
        return static_cast<Bits>(y) <= last ? x >> y : x >> last >> 1;
      });
    default: return wrapping_loop<Bits>(op);
  }
}

template <class T>
T floored_remainder(T x, T y) {
  const T rest = std::fmod(x, y);
  if (rest == 0) return std::copysign(T{0}, y);
  return (rest < 0) != (y < 0) ? rest + y : rest;
}

template <class T>
T floored_quotient(T x, T y) {
  if (y == 0) return x / y;
  const T rest = std::fmod(x, y);
  const T quotient = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
  if (quotient == 0) return std::copysign(T{0}, x / y);
  const T whole = std::floor(quotient);
  return quotient - whole > T{0.5} ? whole + 1 : whole;
}

template <class T>
Loop real_loop(Op op) {
  switch (op) {
    case Op::absolute: return unary<T>([](T x) { return std::abs(x); });
    case Op::sign: return unary<T>([](T x) -> T { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? 0 : x; });
    case Op::cbrt: return unary<T>([](T x) { return std::cbrt(x); });
    case Op::exp2: return unary<T>([](T x) { return std::exp2(x); });
    case Op::expm1: return unary<T>([](T x) { return std::expm1(x); });
    // Adding 0 turns -0 into 0, for which every C library gives the right infinity.
    case Op::log2: return unary<T>([](T x) { return std::log2(x + 0); });
    case Op::log10: return unary<T>([](T x) { return std::log10(x); });
    case Op::log1p: return unary<T>([](T x) { return std::log1p(x); });
    case Op::floor: return unary<T>([](T x) { return std::floor(x); });
    case Op::ceil: return unary<T>([](T x) { return std::ceil(x); });
    case Op::trunc: return unary<T>([](T x) { return std::trunc(x); });
    case Op::rint: return unary<T>([](T x) { return std::rint(x); });
    case Op::isnan: return unary<T>([](T x) { return std::isnan(x); });
    case Op::isinf: return unary<T>([](T x) { return std::isinf(x); });
    case Op::isfinite: return unary<T>([](T x) { return std::isfinite(x); });
    case Op::signbit: return unary<T>([](T x) { return std::copysign(T{1}, x) < 0; });
    case Op::multiply: return binary<T>([](T x, T y) { return x * y; });
    case Op::divide: return binary<T>([](T x, T y) { return x / y; });
    case Op::floor_divide: return binary<T>([](T x, T y) { return floored_quotient(x, y); });
    case Op::remainder: return binary<T>([](T x, T y) { return floored_remainder(x, y); });
    case Op::fmod: return binary<T>([](T x, T y) { return std::fmod(x, y); });
    case Op::power: return binary<T>([](T x, T y) { return std::pow(x, y); });
    case Op::arctan2: return binary<T>([](T x, T y) { return std::atan2(x, y); });
    case Op::hypot: return binary<T>([](T x, T y) { return std::hypot(x, y); });
    case Op::copysign: return binary<T>([](T x, T y) { return std::copysign(x, y); });
    case Op::logaddexp: return binary<T>([](T x, T y) { return primitives::log_of_sum(x, y); });
    default: return elementary_loop<T>(op);
  }
}

Loop float_float_loop(Op op) {
  using T = FloatFloat;
  switch (op) {
    case Op::negative: return unary<T>([](T x) { return T{-x.high, -x.low}; });
    case Op::sqrt: return unary<T>([](T x) { return split(std::sqrt(joined(x))); });
    case Op::add: return binary<T>([](T x, T y) { return split(joined(x) + joined(y)); });
    case Op::subtract: return binary<T>([](T x, T y) { return split(joined(x) - joined(y)); });
    case Op::multiply: return binary<T>([](T x, T y) { return split(joined(x) * joined(y)); });
    case Op::divide: return binary<T>([](T x, T y) { return split(joined(x) / joined(y)); });
    default: return nullptr;
  }
}

Loop arithmetic_loop(Op op, DType type) {
  switch (type) {
    case DType::boolean: return wrapping_loop<std::uint8_t>(op);
    case DType::int32: return whole_loop<std::int32_t>(op);
    case DType::int64: return whole_loop<std::int64_t>(op);
    case DType::uint32: return whole_loop<std::uint32_t>(op);
    case DType::uint64: return whole_loop<std::uint64_t>(op);
    case DType::float32:
      return op == Op::sin ? sine_loop() : op == Op::cos ? cosine_loop() : real_loop<float>(op);
    case DType::float64: return real_loop<double>(op);
    case DType::float_float: return float_float_loop(op);
    default: return find_complex_loop(op, type);
  }
}

/// A real number that a whole type cannot hold becomes the nearest one that it can, and NaN becomes 0.
template <class To, class From>
To cast_value(From x) {
  if constexpr (std::is_same_v<To, std::uint8_t>) {
    return x != 0;
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    using Limits = std::numeric_limits<To>;
    if (x >= static_cast<From>(Limits::max())) return Limits::max();
    if (x <= static_cast<From>(Limits::min())) return Limits::min();
    return std::isnan(x) ? 0 : static_cast<To>(x);
  } else {
    return static_cast<To>(x);
  }
}

template <class From, class To>
Loop cast_loop() {
  return unary<From>([](From x) { return cast_value<To>(x); });
}

}  // namespace

Loop find_loop(Op op, DType type) {
  Loop loop = with_any_type(type, [&](auto zero) { return ordering_loop<decltype(zero)>(op); });
  if (loop == nullptr) loop = arithmetic_loop(op, type);
  if (loop == nullptr)
    throw std::logic_error(fmt::format("no loop for {} of {}", name_of(op), name_of(type)));
  return loop;
}

Loop find_cast(DType from, DType to) {
  using Narrow = std::complex<float>;
  using Wide = std::complex<double>;
  if (to == DType::complex64)
    return is_complex(from) ? cast_loop<Wide, Narrow>() : cast_loop<float, Narrow>();
  if (to == DType::complex128)
    return is_complex(from) ? cast_loop<Narrow, Wide>() : cast_loop<double, Wide>();
  if (to == DType::float_float) {
    return from == DType::float32 ? unary<float>([](float x) { return FloatFloat{x}; })
                                  : unary<double>([](double x) { return split(x); });
  }
  if (from == DType::float_float) {
    return to == DType::float32 ? unary<FloatFloat>([](FloatFloat x) { return x.high; })
                                : unary<FloatFloat>([](FloatFloat x) { return joined(x); });
  }
  return primitives::with_plain_type(from, [&](auto source) {
    return primitives::with_plain_type(
        to, [](auto target) { return cast_loop<decltype(source), decltype(target)>(); });
  });
}

}  // namespace clrecur::arrays
