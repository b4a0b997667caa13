#include <fmt/core.h>

#include <algorithm>

#include "array/builder.hpp"
#include "clrecur/error.hpp"

namespace clrecur {
namespace arrays {
namespace {

/// The variable's values, which nothing else refers to and which may therefore change. Needs its mutex.
std::shared_ptr<Storage> own_storage(const Handle& handle) {
  Variable& variable = *handle.variable;
  std::shared_ptr<Storage> storage = evaluate(handle.context, variable.node);
  const long node_and_this_function = 2;
  if (variable.node.use_count() > 1 || storage.use_count() > node_and_this_function || storage->is_lent()) {
    storage = std::make_shared<Storage>(storage->bytes());
    evaluate_into(handle.context, variable.node, *storage, View::dense(variable.node->shape));
  }
  // A new node, since the old one may still call itself a constant.
  variable.node = stored_node(handle.type, variable.node->shape, storage);
  return storage;
}

/// As NumPy, without the leading axes of length 1 that the target lacks.
NodePtr assigned_node(const Array& target, const Array& value) {
  check_same_context(target, value);
  Array source = value;
  while (source.ndim() > target.ndim() && source.shape().front() == 1) source = source[0];
  if (!broadcasts_to(source.shape(), target.shape())) {
    throw InputError(fmt::format("cannot assign values of shape {} to an array of shape {}",
                                 shape_text(value.shape()), shape_text(target.shape())));
  }
  return Builder(target.context()).cast(node_of(source), target.dtype());
}

/// NumPy's "same_kind" rule, in which unsigned numbers are a lower kind than signed ones.
bool is_same_kind(DType from, DType to) {
  return category_of(from) <= category_of(to) && !(is_signed(from) && is_whole(to) && !is_signed(to));
}

}  // namespace
}  // namespace arrays

void Array::assign(const Operand& value) const {
  const arrays::Handle& handle = *handle_;
  if (handle.view.may_overlap()) {
    throw InputError("cannot assign to a broadcast or strided view whose places may overlap: copy it first");
  }
  if (value.array != nullptr && value.array->handle_->variable == handle.variable &&
      value.array->handle_->view == handle.view) {
    return;
  }
  const arrays::NodePtr node = value.array != nullptr ? arrays::assigned_node(*this, *value.array)
                                                      : arrays::Builder::number(value.number, dtype());
  if (size() == 0) return;
  // Only now that the value has been read, so that no thread holds the mutexes of two arrays.
  const std::lock_guard lock(handle.variable->mutex);
  if (handle.is_whole()) {
    handle.variable->node = arrays::Builder(context()).broadcast(node, shape());
    return;
  }
  // Once evaluated, a value lets go of the old values, which then need no copy.
  if (handle.variable->node.use_count() > 1 && node->kind != arrays::Node::Kind::constant)
    arrays::evaluate(context(), node);
  arrays::evaluate_into(context(), node, *arrays::own_storage(handle), handle.view);
}

const Array& Array::update(Op op, const Operand& operand) const {
  const Array result = elementwise(op, {*this, operand});
  if (!arrays::is_same_kind(result.dtype(), dtype())) {
    throw OptionError(fmt::format("{} gives {}, which an array of {} does not take in place",
                                  arrays::name_of(op), arrays::name_of(result.dtype()),
                                  arrays::name_of(dtype())));
  }
  if (result.ndim() > ndim()) {
    throw InputError(fmt::format("{} gives the shape {}, which an array of shape {} does not take in place",
                                 arrays::name_of(op), arrays::shape_text(result.shape()),
                                 arrays::shape_text(shape())));
  }
  assign(result);
  return *this;
}

Array concatenate(const std::vector<Array>& parts, std::ptrdiff_t axis) {
  if (parts.empty()) throw InputError("there must be at least one array to concatenate");
  const Array& first = parts.front();
  const std::size_t along = arrays::checked_axis(axis, first.ndim());
  Shape shape = first.shape();
  shape[along] = 0;
  DType type = first.dtype();
  for (const Array& part : parts) {
    arrays::check_same_context(first, part);
    Shape expected = shape;
    if (part.ndim() == first.ndim()) expected[along] = part.shape()[along];
    if (part.shape() != expected) {
      throw InputError(fmt::format("cannot concatenate the shapes {} and {} along axis {}",
                                   arrays::shape_text(first.shape()), arrays::shape_text(part.shape()),
                                   along));
    }
    shape[along] += expected[along];
    arrays::checked_size(shape);
    type = promote_types(type, part.dtype());
  }
  arrays::View view = arrays::View::dense(shape);
  auto storage = std::make_shared<arrays::Storage>(view.size() * item_size(type));
  for (const Array& part : parts) {
    view.shape = part.shape();
    arrays::evaluate_into(first.context(), arrays::Builder(first.context()).cast(arrays::node_of(part), type),
                          *storage, view);
    view.offset += view.strides[along] * static_cast<std::ptrdiff_t>(view.shape[along]);
  }
  return arrays::array_of(first.context(), arrays::stored_node(type, shape, std::move(storage)));
}

}  // namespace clrecur
