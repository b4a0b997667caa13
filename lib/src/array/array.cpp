#include "clrecur/array.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "array/builder.hpp"
#include "clrecur/error.hpp"
#include "dispatch/sides.hpp"

namespace clrecur {
namespace {

std::shared_ptr<arrays::Storage> copied_values(const Context& context, DType type, const void* values,
                                               std::size_t bytes) {
  if (bytes == 0) return std::make_shared<arrays::Storage>(0);
  if (values == nullptr) throw InputError("the values of an array that is not empty are null");
  const auto* given = static_cast<const unsigned char*>(values);
  if (type == DType::boolean &&
      std::any_of(given, given + bytes, [](unsigned char byte) { return byte > 1; })) {
    throw InputError("each byte of a boolean array must be 0 or 1");
  }
  const auto& chooser = dispatch::Sides::chooser(context);
  const bool uploads = (chooser ? chooser->prefers_upload(bytes) : !context.is_host()) &&
                       (context.device().fp64 || !primitives::is_double(type));
  std::shared_ptr<arrays::Storage> storage;
  if (uploads) {
    storage =
        std::make_shared<arrays::Storage>(bytes, runtime::Stream(context).upload(std::span(given, bytes)));
  } else {
    std::shared_ptr<void> copy = arrays::allocate_host(bytes);
    std::memcpy(copy.get(), values, bytes);
    storage = std::make_shared<arrays::Storage>(bytes, std::move(copy));
  }
  return storage;
}

Array given_array(const Context& context, const Shape& shape, DType type, const void* values) {
  const std::size_t bytes = arrays::checked_size(shape) * item_size(type);
  return arrays::array_of(context,
                          arrays::stored_node(type, shape, copied_values(context, type, values, bytes)));
}

void check_bytes(const Array& array, std::size_t bytes) {
  const std::size_t own = array.size() * item_size(array.dtype());
  if (bytes == own) return;
  throw InputError(fmt::format("an array of {} with shape {} has {} bytes, not {}",
                               arrays::name_of(array.dtype()), arrays::shape_text(array.shape()), own,
                               bytes));
}

}  // namespace

Array::Array(std::shared_ptr<const arrays::Handle> handle) : handle_(std::move(handle)) {}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Array::Array(const Context& context, Shape shape, DType type, const void* values)
    : Array(given_array(context, shape, type, values)) {}

std::pair<Array, std::function<void()>> Array::borrow(const Context& context, const Shape& shape, DType type,
                                                      const void* values) {
  const std::size_t bytes = arrays::checked_size(shape) * item_size(type);
  // Booleans must be checked, which takes as long as a copy.
  if (bytes == 0 || values == nullptr || type == DType::boolean)
    return {Array(context, shape, type, values), [] {}};
  const auto storage = std::make_shared<arrays::Storage>(
      bytes, std::shared_ptr<void>(std::shared_ptr<void>(), const_cast<void*>(values)));
  storage->is_borrowed = true;
  return {arrays::array_of(context, arrays::stored_node(type, shape, storage)),
          [loan = std::weak_ptr(storage)] {
            if (const auto held = loan.lock()) held->stop_borrowing();
          }};
}

std::shared_ptr<const void> Array::host_values() const {
  const std::shared_ptr<arrays::Storage> storage = arrays::evaluate(context(), arrays::node_of(*this));
  storage->stop_borrowing();
  return storage->on_host(context());
}

Shape Array::checked_shape(const std::optional<Shape>& shape, std::size_t count) {
  if (shape && arrays::checked_size(*shape) != count) {
    throw InputError(fmt::format("{} values do not fill the shape {}", count, arrays::shape_text(*shape)));
  }
  return shape.value_or(Shape{count});
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Array Array::full(const Context& context, Shape shape, Scalar value, DType type) {
  return arrays::array_of(context, arrays::constant_node(type, shape, arrays::to_value(value, type)));
}

Array Array::arange(const Context& context, std::size_t count, DType type) {
  const arrays::NodePtr indices =
      arrays::add_node(context, {arrays::Node::Kind::counting, DType::int64, {count}});
  return arrays::array_of(context, indices).astype(type);
}

const Context& Array::context() const { return handle_->context; }

DType Array::dtype() const { return handle_->type; }

const Shape& Array::shape() const { return handle_->view.shape; }

std::size_t Array::size() const { return handle_->view.size(); }

const std::vector<std::ptrdiff_t>& Array::strides() const { return handle_->view.strides; }

Array Array::copy() const { return arrays::array_of(context(), arrays::node_of(*this)); }

Array Array::astype(DType type) const {
  return arrays::array_of(context(), arrays::Builder(context()).cast(arrays::node_of(*this), type));
}

Array Array::converted(DType type) const { return type == dtype() ? *this : astype(type); }

Array Array::to(const Context& context) const {
  if (arrays::is_same_context(context, this->context())) {
    return arrays::Access::array({context, dtype(), handle_->variable, handle_->view});
  }
  return {context, shape(), dtype(), host_values().get()};
}

void Array::evaluate() const { arrays::evaluate(context(), arrays::base_of(*this)); }

void Array::to_device() const {
  const std::shared_ptr<arrays::Storage> storage = arrays::evaluate(context(), arrays::base_of(*this));
  runtime::Stream stream(context());
  if (!stream.is_host()) storage->on_device(stream);
}

bool Array::is_evaluated() const { return arrays::storage_of(arrays::base_of(*this)) != nullptr; }

bool Array::is_on_device() const {
  const std::shared_ptr<arrays::Storage> storage = arrays::storage_of(arrays::base_of(*this));
  return storage && storage->is_on_device();
}

std::string Array::explain() const {
  const std::shared_ptr<arrays::Storage> storage = arrays::evaluate(context(), arrays::base_of(*this));
  if (storage->explain) return storage->explain();
  return fmt::format("nothing was computed: the values lie on the {}",
                     storage->is_on_device() ? "device" : "host");
}

void Array::compute_into(void* values, std::size_t bytes) const {
  check_bytes(*this, bytes);
  if (bytes == 0 || is_evaluated()) return read(values, bytes);
  arrays::Storage target(bytes);
  target.room = {std::shared_ptr<void>(), values};
  arrays::evaluate_into(context(), arrays::node_of(*this), target, arrays::View::dense(shape()));
  target.on_host(context());
}

void Array::read(void* values, std::size_t bytes) const {
  const std::size_t value_bytes = item_size(dtype());
  check_bytes(*this, bytes);
  if (bytes == 0) return;
  const arrays::NodePtr base = arrays::base_of(*this);
  // A part of a constant or of a count needs no memory for the whole.
  const bool is_direct =
      handle_->view.is_contiguous() && (handle_->is_whole() || (base->kind != arrays::Node::Kind::constant &&
                                                                base->kind != arrays::Node::Kind::counting));
  const std::size_t first = is_direct ? static_cast<std::size_t>(handle_->view.offset) : 0;
  arrays::evaluate(context(), is_direct ? base : arrays::node_of(*this))
      ->read(context(), first * value_bytes, values, bytes);
}

Array::operator Series() const {
  if (ndim() != 1 && ndim() != 2) {
    throw InputError(
        fmt::format("a series is an array of samples, or of samples by channels, not of shape {}",
                    arrays::shape_text(shape())));
  }
  if (arrays::is_complex(dtype())) throw InputError("a series cannot be complex");
  const std::size_t channels = ndim() == 2 ? shape()[1] : 1;
  if (size() == 0) return {std::span<const double>(), channels};
  const Array samples =
      converted(dtype() == DType::float32 || dtype() == DType::boolean ? DType::float32 : DType::float64);
  const std::shared_ptr<arrays::Storage> storage = arrays::evaluate(context(), arrays::node_of(samples));
  if (storage->is_on_device()) {
    runtime::Stream stream(context());
    const runtime::Buffer buffer = storage->on_device(stream);
    const SampleType type = samples.dtype() == DType::float32 ? SampleType::float32 : SampleType::float64;
    Series series(DeviceSamples{buffer.memory.get(), type, 0, shape()[0], channels});
    series.owner_ = buffer.memory;
    return series;
  }
  const std::shared_ptr<const void> values = samples.host_values();
  if (samples.dtype() == DType::float64) {
    Series series(std::span(static_cast<const double*>(values.get()), size()), channels);
    series.owner_ = values;
    return series;
  }
  const auto* narrow = static_cast<const float*>(values.get());
  const auto wide = std::make_shared<const std::vector<double>>(narrow, narrow + size());
  Series series(*wide, channels);
  series.owner_ = wide;
  return series;
}

}  // namespace clrecur
