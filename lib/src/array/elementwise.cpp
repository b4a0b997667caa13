// NumPy's rules for the types in which operations are done.

#include <fmt/core.h>

#include <algorithm>

#include "array/builder.hpp"
#include "clrecur/error.hpp"

namespace clrecur {
namespace arrays {
namespace {

bool is_among(Op op, std::initializer_list<Op> ops) {
  return std::find(ops.begin(), ops.end(), op) != ops.end();
}

bool is_comparison(Op op) { return op >= Op::equal && op <= Op::greater_equal; }

bool is_logical(Op op) { return op >= Op::logical_and && op <= Op::logical_xor; }

bool is_bitwise(Op op) { return op == Op::invert || (op >= Op::bitwise_and && op <= Op::right_shift); }

/// Whether it turns whole numbers into real ones.
bool is_real_function(Op op) {
  return (op >= Op::sqrt && op <= Op::rad2deg) || (op >= Op::arctan2 && op <= Op::logaddexp) ||
         op == Op::rint;
}

bool lacks_complex(Op op) {
  return (op >= Op::deg2rad && op <= Op::trunc) || (op >= Op::floor_divide && op <= Op::fmod) ||
         (op >= Op::arctan2 && op <= Op::logaddexp) || op == Op::cbrt || op == Op::signbit;
}

bool lacks_float_float(Op op) {
  return (op >= Op::cbrt && op <= Op::arctanh) || (op >= Op::floor && op <= Op::rint) ||
         (op >= Op::floor_divide && op <= Op::power) || (op >= Op::arctan2 && op <= Op::logaddexp) ||
         op == Op::angle;
}

DType common_type(std::span<const Operand> operands) {
  DType type = DType::boolean;
  Category weak = Category::boolean;
  for (const Operand& operand : operands) {
    if (operand.array != nullptr) type = promote_types(type, operand.array->dtype());
    if (operand.array == nullptr) weak = std::max(weak, category_of(operand.number));
  }
  return promote_weak(type, weak);
}

/// The type that the operands take, given the one in which they meet.
DType working_type(Op op, DType type) {
  if (is_logical(op)) return DType::boolean;
  if (type == DType::float_float && lacks_float_float(op)) {
    throw OptionError(
        fmt::format("{} does not take float_float, whose precision it would not keep: convert to "
                    "float32 or float64 first",
                    name_of(op)));
  }
  if ((is_bitwise(op) && !is_whole(type)) || (is_complex(type) && lacks_complex(op)) ||
      (type == DType::boolean && is_among(op, {Op::negative, Op::positive, Op::sign, Op::subtract}))) {
    throw OptionError(fmt::format("{} does not take {}", name_of(op), name_of(type)));
  }
  if (!is_whole(type)) return type;
  if (op == Op::divide || op == Op::angle) return DType::float64;
  // NumPy gives float16 and int8 for booleans.
  if (is_real_function(op)) return type == DType::boolean ? DType::float32 : DType::float64;
  const bool counts =
      (op >= Op::floor_divide && op <= Op::power) ||
      is_among(op, {Op::square, Op::reciprocal, Op::conjugate, Op::left_shift, Op::right_shift});
  return type == DType::boolean && counts ? DType::int32 : type;
}

bool is_negative(const Scalar& number) {
  const auto* whole = std::get_if<std::int64_t>(&number.value);
  return whole != nullptr && *whole < 0;
}

NodePtr converted(const Builder& builder, const Operand& operand, DType type) {
  return operand.array != nullptr ? builder.cast(node_of(*operand.array), type)
                                  : Builder::number(operand.number, type);
}

/// Null unless the common type would not hold both whole operands.
NodePtr compare_exactly(const Builder& builder, Op op, const Operand& x, const Operand& y, DType type) {
  const auto outcome = [&](bool first_is_less) {
    const bool asks_for_less = op == Op::less || op == Op::less_equal;
    return Builder::number(op == Op::not_equal || (op != Op::equal && first_is_less == asks_for_less),
                           DType::boolean);
  };
  if (x.array != nullptr && y.array != nullptr) {
    if (is_whole(type) || !is_whole(x.array->dtype()) || !is_whole(y.array->dtype())) return nullptr;
    // One is signed and the other a uint64, which is greater than any negative number.
    const bool signed_first = is_signed(x.array->dtype());
    const NodePtr first = converted(builder, x, signed_first ? DType::int64 : DType::uint64);
    const NodePtr second = converted(builder, y, signed_first ? DType::uint64 : DType::int64);
    return builder.where(
        builder.apply(Op::signbit, signed_first ? first : second), outcome(signed_first),
        builder.apply(op, builder.cast(first, DType::uint64), builder.cast(second, DType::uint64)));
  }
  const Scalar& number = (x.array == nullptr ? x : y).number;
  if (fits(number, type)) return nullptr;
  return builder.broadcast(outcome(is_negative(number) == (x.array == nullptr)),
                           (x.array != nullptr ? x : y).array->shape());
}

/// Null unless the exponent is a number for which NumPy has a faster and more exact way.
NodePtr simple_power(const Builder& builder, const Operand& x, const Operand& y, DType type) {
  if (y.array != nullptr || is_whole(type)) return nullptr;
  const auto is = [&](double exponent) {
    return to_value(y.number, DType::complex128).bytes == to_value(exponent, DType::complex128).bytes;
  };
  const Op op = is(2)     ? Op::square
                : is(0.5) ? Op::sqrt
                : is(-1)  ? Op::reciprocal
                : is(1)   ? Op::positive
                          : Op::power;
  return op == Op::power ? nullptr : builder.apply(op, converted(builder, x, type));
}

void check_whole_exponent(const Operand& exponent) {
  const bool negative =
      exponent.array == nullptr
          ? is_negative(exponent.number)
          : is_signed(exponent.array->dtype()) && reduce(Reduction::any, *exponent.array < 0).item<bool>();
  if (negative) throw InputError("integers to negative integer powers are not allowed");
}

NodePtr clipped(const Builder& builder, std::span<const Operand> operands, DType type) {
  NodePtr result = converted(builder, operands[0], type);
  for (const bool is_lower : {true, false}) {
    const Operand& bound = operands[is_lower ? 1 : 2];
    // A bound beyond the type's range on its own side clips nothing.
    if (bound.array == nullptr && !fits(bound.number, type) && is_negative(bound.number) == is_lower)
      continue;
    result = builder.apply(is_lower ? Op::maximum : Op::minimum, result, converted(builder, bound, type));
  }
  return result;
}

NodePtr build(const Builder& builder, Op op, std::span<const Operand> operands) {
  const DType common = common_type(op == Op::where ? operands.subspan(1) : operands);
  if (op == Op::clip) return clipped(builder, operands, common);
  if (op == Op::power) {
    if (NodePtr result = simple_power(builder, operands[0], operands[1], common)) return result;
  } else if (is_comparison(op)) {
    if (NodePtr result = compare_exactly(builder, op, operands[0], operands[1], common)) return result;
  }
  const DType type = working_type(op, common);
  const NodePtr x = converted(builder, operands[0], op == Op::where ? DType::boolean : type);
  if (operands.size() == 1) return builder.apply(op, x);
  const NodePtr y = converted(builder, operands[1], type);
  if (op == Op::where) return builder.where(x, y, converted(builder, operands[2], type));
  NodePtr result = builder.apply(op, x, y);
  if (op == Op::power && is_whole(type) && result->size > 0) check_whole_exponent(operands[1]);
  return result;
}

}  // namespace
}  // namespace arrays

Array elementwise(Op op, std::span<const Operand> operands) {
  if (operands.size() != operand_count(op)) {
    throw OptionError(
        fmt::format("{} takes {} operands, not {}", arrays::name_of(op), operand_count(op), operands.size()));
  }
  const Array* first = nullptr;
  Shape shape;
  for (const Operand& operand : operands) {
    if (operand.array == nullptr) continue;
    if (first != nullptr) arrays::check_same_context(*first, *operand.array);
    if (first == nullptr) first = operand.array;
    shape = arrays::broadcast_shapes(shape, operand.array->shape());
  }
  if (first == nullptr)
    throw OptionError(fmt::format("{} needs an array among its operands", arrays::name_of(op)));
  return arrays::array_of(first->context(), arrays::build(arrays::Builder(first->context()), op, operands));
}

}  // namespace clrecur
