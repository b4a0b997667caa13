#include "array/builder.hpp"

#include <numbers>

#include "array/host_loops.hpp"

namespace clrecur::arrays {
namespace {

bool is_constant(const NodePtr& node) { return node->kind == Node::Kind::constant; }

NodePtr filled_like(const NodePtr& x, const Scalar& value, DType type) {
  return constant_node(type, x->shape, to_value(value, type));
}

}  // namespace

NodePtr Builder::number(const Scalar& value, DType type) {
  return constant_node(type, {}, to_value(value, type));
}

NodePtr Builder::add(Node::Kind kind, Op op, DType type, std::vector<NodePtr> operands) const {
  Shape shape = operands.front()->shape;
  for (const NodePtr& operand : operands) {
    if (!operand->shape.empty() && operand->shape != shape) shape = broadcast_shapes(shape, operand->shape);
  }
  return add_node(
      context_,
      {.kind = kind, .type = type, .shape = std::move(shape), .op = op, .operands = std::move(operands)});
}

NodePtr Builder::basic(Op op, DType type, std::vector<NodePtr> operands) const {
  return add(Node::Kind::operation, op, type, std::move(operands));
}

NodePtr Builder::basic_cast(const NodePtr& x, DType type) const {
  if (!is_constant(x)) return add(Node::Kind::cast, {}, type, {x});
  Value value;
  find_cast(x->type, type)({x->constant.bytes.data()}, value.bytes.data(), 1);
  return constant_node(type, x->shape, value);
}

NodePtr Builder::to_float_float(const NodePtr& x) const {
  constexpr DType pair = DType::float_float;
  if (x->type == DType::int32 || x->type == DType::uint32) {
    // Each half is exact as a float.
    const NodePtr low = apply(Op::bitwise_and, x, number(0xffff, x->type));
    const NodePtr high = apply(Op::subtract, x, low);
    return apply(Op::add, cast(cast(high, DType::float32), pair), cast(cast(low, DType::float32), pair));
  }
  return basic_cast(cast(x, part_type(promote_types(x->type, DType::float32))), pair);
}

NodePtr Builder::cast(const NodePtr& x, DType type) const {
  if (x->type == type) return x;
  if (type == DType::float_float) return to_float_float(x);
  if (type == DType::boolean && (is_complex(x->type) || x->type == DType::float_float)) {
    return apply(Op::not_equal, x, number(0, x->type));
  }
  if (x->type == DType::float_float) {
    return cast(basic_cast(x, part_type(type) == DType::float32 ? DType::float32 : DType::float64), type);
  }
  if (is_complex(x->type) && !is_complex(type)) return cast(apply(Op::real, x), type);
  return basic_cast(is_complex(type) && !is_complex(x->type) ? cast(x, part_type(type)) : x, type);
}

NodePtr Builder::broadcast(const NodePtr& x, const Shape& shape) const {
  if (x->shape == shape) return x;
  if (is_constant(x)) return constant_node(x->type, shape, x->constant);
  return add_node(context_, {.kind = Node::Kind::cast, .type = x->type, .shape = shape, .operands = {x}});
}

NodePtr Builder::apply_to_whole(Op op, const NodePtr& x) const {
  switch (op) {
    case Op::floor:
    case Op::ceil:
    case Op::trunc: return x;
    case Op::absolute: return is_signed(x->type) ? apply(Op::maximum, x, apply(Op::negative, x)) : x;
    case Op::sign:
      return apply(Op::minimum, is_signed(x->type) ? apply(Op::maximum, x, number(-1, x->type)) : x,
                   number(1, x->type));
    case Op::negative: return apply(Op::subtract, number(0, x->type), x);
    case Op::reciprocal:
      return where(apply(Op::equal, apply(Op::absolute, x), number(1, x->type)), x, number(0, x->type));
    case Op::invert: {
      if (x->type == DType::boolean) return apply(Op::logical_not, x);
      Value ones;
      ones.bytes.fill(std::byte{0xff});
      return apply(Op::bitwise_xor, x, constant_node(x->type, {}, ones));
    }
    case Op::signbit: return apply(Op::less, x, number(0, x->type));
    default: return filled_like(x, op == Op::isfinite, DType::boolean);
  }
}

NodePtr Builder::apply_to_complex(Op op, const NodePtr& x) const {
  const auto part = [&](Op which) { return basic(which, part_type(x->type), {x}); };
  switch (op) {
    case Op::real:
    case Op::imag: return part(op);
    case Op::absolute: return apply(Op::hypot, part(Op::real), part(Op::imag));
    case Op::angle: return apply(Op::arctan2, part(Op::imag), part(Op::real));
    case Op::isnan:
    case Op::isinf:
    case Op::isfinite:
      return apply(op == Op::isfinite ? Op::bitwise_and : Op::bitwise_or, apply(op, part(Op::real)),
                   apply(op, part(Op::imag)));
    default: return basic(op, x->type, {x});
  }
}

NodePtr Builder::apply_to_float_float(Op op, const NodePtr& x) const {
  switch (op) {
    case Op::negative:
    case Op::sqrt: return basic(op, x->type, {x});
    case Op::absolute: return where(apply(Op::signbit, x), apply(Op::negative, x), x);
    case Op::sign: return cast(apply(op, cast(x, DType::float32)), x->type);
    default: return apply(op, cast(x, DType::float32));
  }
}

NodePtr Builder::apply(Op op, const NodePtr& x) const {
  const DType type = x->type;
  if (op == Op::positive) return x;
  if (op == Op::square) return apply(Op::multiply, x, x);
  if (op == Op::logical_not) return apply(Op::equal, x, number(0, type));
  if (op == Op::reciprocal && !is_whole(type)) return apply(Op::divide, number(1, type), x);
  if (is_complex(type)) return apply_to_complex(op, x);
  switch (op) {
    case Op::conjugate:
    case Op::real: return x;
    case Op::imag: return filled_like(x, 0, type);
    case Op::angle: return apply(Op::arctan2, number(0, type), x);
    case Op::deg2rad: return apply(Op::multiply, x, number(std::numbers::pi / 180, type));
    case Op::rad2deg: return apply(Op::multiply, x, number(180 / std::numbers::pi, type));
    default: break;
  }
  if (is_whole(type)) return apply_to_whole(op, x);
  if (type == DType::float_float) return apply_to_float_float(op, x);
  return basic(op, op >= Op::isnan && op <= Op::signbit ? DType::boolean : type, {x});
}

NodePtr Builder::apply(Op op, const NodePtr& x, const NodePtr& y) const {
  const DType type = x->type;
  switch (op) {
    case Op::add: return basic(type == DType::boolean ? Op::bitwise_or : op, type, {x, y});
    case Op::multiply: return basic(type == DType::boolean ? Op::bitwise_and : op, type, {x, y});
    case Op::equal:
    case Op::less:
    case Op::less_equal: return basic(op, DType::boolean, {x, y});
    case Op::not_equal: return apply(Op::logical_not, apply(Op::equal, x, y));
    case Op::greater: return apply(Op::less, y, x);
    case Op::greater_equal: return apply(Op::less_equal, y, x);
    case Op::logical_and: return basic(Op::bitwise_and, type, {x, y});
    case Op::logical_or: return basic(Op::bitwise_or, type, {x, y});
    case Op::logical_xor: return basic(Op::bitwise_xor, type, {x, y});
    case Op::fmin:
    case Op::fmax: {
      const NodePtr plain = apply(op == Op::fmin ? Op::minimum : Op::maximum, x, y);
      return is_whole(type) ? plain : where(apply(Op::isnan, y), x, where(apply(Op::isnan, x), y, plain));
    }
    default: return basic(op, type, {x, y});
  }
}

NodePtr Builder::where(const NodePtr& condition, const NodePtr& x, const NodePtr& y) const {
  return basic(Op::where, x->type, {condition, x, y});
}

}  // namespace clrecur::arrays
