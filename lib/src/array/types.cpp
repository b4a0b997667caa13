#include "array/types.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "array/float_float.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"

namespace clrecur {

std::span<const std::string_view> value_names(DType) {
  static constexpr std::string_view names[] = {"bool",       "int32",      "int64",   "uint32",
                                               "uint64",     "float32",    "float64", "complex64",
                                               "complex128", "float-float"};
  return names;
}

std::span<const std::string_view> value_names(Op) {
  // clang-format off
  static constexpr std::string_view names[] = {
      "negative", "positive", "absolute", "sign", "square", "reciprocal", "sqrt", "cbrt", "exp", "exp2", "expm1",
      "log", "log2", "log10", "log1p", "sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh",
      "arcsinh", "arccosh", "arctanh", "deg2rad", "rad2deg", "floor", "ceil", "trunc", "rint", "isnan", "isinf",
      "isfinite", "signbit", "conjugate", "real", "imag", "angle", "logical-not", "invert",
      "add", "subtract", "multiply", "divide", "floor-divide", "remainder", "fmod", "power", "minimum", "maximum",
      "fmin", "fmax", "arctan2", "hypot", "copysign", "logaddexp", "equal", "not-equal", "less", "less-equal",
      "greater", "greater-equal", "logical-and", "logical-or", "logical-xor", "bitwise-and", "bitwise-or",
      "bitwise-xor", "left-shift", "right-shift",
      "where", "clip"};
  // clang-format on
  static_assert(std::size(names) == static_cast<std::size_t>(Op::clip) + 1);
  return names;
}

std::span<const std::string_view> value_names(Reduction) {
  static constexpr std::string_view names[] = {"sum",    "product", "min",  "max",      "any",      "all",
                                               "argmin", "argmax",  "mean", "variance", "logsumexp"};
  return names;
}

std::size_t item_size(DType type) {
  if (type == DType::boolean) return 1;
  if (type == DType::int32 || type == DType::uint32 || type == DType::float32) return 4;
  return type == DType::complex128 ? 16 : 8;
}

std::size_t operand_count(Op op) { return op < Op::add ? 1 : op < Op::where ? 2 : 3; }

DType promote_types(DType first, DType second) {
  if (first > second) std::swap(first, second);
  if (first == second || first == DType::boolean) return second;
  if (second == DType::float_float) {
    if (arrays::is_complex(first)) return DType::complex128;
    return item_size(first) == 4 ? second : DType::float64;
  }
  if (arrays::is_complex(second)) return first == DType::float32 ? second : DType::complex128;
  if (!arrays::is_whole(second)) return DType::float64;
  if (arrays::is_signed(first) == arrays::is_signed(second)) return second;
  return second == DType::uint32 ? DType::int64 : DType::float64;
}

namespace arrays {
namespace {

std::string underscored(std::string_view words) {
  std::string name(words);
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

std::complex<double> as_complex(const Scalar& number) {
  if (const auto* complex = std::get_if<std::complex<double>>(&number.value)) return *complex;
  if (const auto* real = std::get_if<double>(&number.value)) return *real;
  if (const auto* whole = std::get_if<std::int64_t>(&number.value)) return static_cast<double>(*whole);
  if (const auto* whole = std::get_if<std::uint64_t>(&number.value)) return static_cast<double>(*whole);
  return std::get<bool>(number.value) ? 1.0 : 0.0;
}

/// In two's complement. The number fits in 64 bits.
std::uint64_t whole_bits(const Scalar& number) {
  if (const auto* whole = std::get_if<std::int64_t>(&number.value)) return static_cast<std::uint64_t>(*whole);
  if (const auto* whole = std::get_if<std::uint64_t>(&number.value)) return *whole;
  const double real = as_complex(number).real();
  return real < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(real))
                  : static_cast<std::uint64_t>(real);
}

std::string number_text(const Scalar& number) {
  if (const auto* whole = std::get_if<std::int64_t>(&number.value)) return std::to_string(*whole);
  if (const auto* whole = std::get_if<std::uint64_t>(&number.value)) return std::to_string(*whole);
  return fmt::format("{}", as_complex(number).real());
}

template <class Number>
Value bytes_of(Number number) {
  Value value;
  std::memcpy(value.bytes.data(), &number, sizeof number);
  return value;
}

}  // namespace

Category category_of(DType type) {
  if (type == DType::boolean) return Category::boolean;
  if (type <= DType::uint64) return Category::integer;
  return is_complex(type) ? Category::complex : Category::real;
}

Category category_of(const Scalar& number) {
  constexpr std::array categories{Category::boolean, Category::integer, Category::integer, Category::real,
                                  Category::complex};
  return categories.at(number.value.index());
}

DType promote_weak(DType type, Category number) {
  if (number <= category_of(type)) return type;
  if (number == Category::complex) return type == DType::float32 ? DType::complex64 : DType::complex128;
  return number == Category::integer ? DType::int64 : DType::float64;
}

std::string name_of(DType type) { return underscored(to_name(type)); }

std::string name_of(Op op) { return underscored(to_name(op)); }

bool fits(const Scalar& number, DType type) {
  if (category_of(type) != Category::integer) return true;
  const int bits = 8 * static_cast<int>(item_size(type)) - (is_signed(type) ? 1 : 0);
  const double real = std::trunc(as_complex(number).real());
  if (category_of(number) != Category::integer) {
    return real < std::ldexp(1, bits) && real >= (is_signed(type) ? -std::ldexp(1, bits) : 0);
  }
  const std::uint64_t largest = ~std::uint64_t{0} >> (64 - bits);
  return real < 0 ? is_signed(type) && ~whole_bits(number) <= largest : whole_bits(number) <= largest;
}

Value to_value(const Scalar& number, DType type) {
  if (category_of(number) == Category::complex && !is_complex(type) && type != DType::boolean) {
    throw OptionError(fmt::format("a complex number cannot become {}", name_of(type)));
  }
  if (!fits(number, type)) {
    throw InputError(
        fmt::format("the number {} is out of bounds for {}", number_text(number), name_of(type)));
  }
  const std::complex<double> wide = as_complex(number);
  switch (type) {
    case DType::boolean: return bytes_of(wide != 0.0);
    case DType::int32:
    case DType::uint32: return bytes_of(static_cast<std::uint32_t>(whole_bits(number)));
    case DType::int64:
    case DType::uint64: return bytes_of(whole_bits(number));
    case DType::float32: return bytes_of(static_cast<float>(wide.real()));
    case DType::float64: return bytes_of(wide.real());
    case DType::complex64: return bytes_of(std::complex<float>(wide));
    case DType::complex128: return bytes_of(wide);
    case DType::float_float: break;
  }
  return bytes_of(split(wide.real()));
}

}  // namespace arrays
}  // namespace clrecur
