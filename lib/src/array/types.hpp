#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "primitives/values.hpp"

namespace clrecur::arrays {

/// In the order in which a weak number raises an array's type.
enum class Category { boolean, integer, real, complex };

Category category_of(DType type);
Category category_of(const Scalar& number);

using primitives::is_complex;
using primitives::is_signed;
using primitives::part_type;
inline bool is_whole(DType type) { return category_of(type) <= Category::integer; }

/// The type of a sum or a product of many values: whole numbers get 64 bits.
inline DType sum_type(DType type) {
  if (!is_whole(type)) return type;
  return type == DType::boolean || is_signed(type) ? DType::int64 : DType::uint64;
}

/// The type in which an array of `type` meets a weak number.
DType promote_weak(DType type, Category number);

/// With "_" between words.
std::string name_of(DType type);
std::string name_of(Op op);

/// The bytes of one value of any type.
struct Value {
  alignas(8) std::array<std::byte, 16> bytes{};
};

/// Whether a whole `type` holds the number, once that has lost its fraction. True for other types.
bool fits(const Scalar& number, DType type);

/// Throws InputError unless the number fits, and OptionError if it would lose an imaginary part.
Value to_value(const Scalar& number, DType type);

}  // namespace clrecur::arrays
