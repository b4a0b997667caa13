#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <utility>

#include "clrecur/array_types.hpp"
#include "clrecur/context.hpp"
#include "clrecur/series.hpp"

// Bad shapes, axes, indices and numbers throw InputError. A type that an operation lacks throws OptionError.
namespace clrecur {

namespace arrays {
struct Access;
struct Handle;
}  // namespace arrays

class Array;

/// An array or a weak number as an argument. It refers to the array, and so lives only within a call.
struct Operand {
  Operand(const Array& operand) : array(&operand) {}
  template <std::convertible_to<Scalar> Number>
  Operand(Number operand) : number(operand) {}

  const Array* array = nullptr;
  Scalar number = false;
};

/// The operation on each value, with NumPy's broadcasting and promotion. At least one operand is an array.
CLRECUR_API Array elementwise(Op op, std::span<const Operand> operands);
inline Array elementwise(Op op, std::initializer_list<Operand> operands);

/// An N-dimensional array that is computed when its values are needed, from what its inputs held when it was
/// made. As in NumPy, a copy of the object and a view are further names for the same values; `copy` makes
/// new ones. Several threads may read an array at once.
class CLRECUR_API Array {
 public:
  /// Copies values in row-major order.
  Array(const Context& context, Shape shape, DType type, const void* values);
  /// From a std::vector, a std::span or the like. Without a shape, there is one axis.
  template <class Values>
  requires requires(const Values& values) { values.data(); }
  Array(const Context& context, const Values& values, const std::optional<Shape>& shape = {})
      : Array(context, checked_shape(shape, values.size()), dtype_of<typename Values::value_type>(),
              values.data()) {}

  /// Takes row-major values without a copy, and never writes to them. They must stay as they are until you
  /// call the function that comes with the array. That gives a copy to any array that still needs them.
  static std::pair<Array, std::function<void()>> borrow(const Context& context, const Shape& shape,
                                                        DType type, const void* values);

  /// Takes no memory until it is assigned to. With the shape {}, this is a number of a fixed type.
  static Array full(const Context& context, Shape shape, Scalar value, DType type);
  /// 0, 1, ... up to `count` - 1.
  static Array arange(const Context& context, std::size_t count, DType type = DType::int64);

  [[nodiscard]] const Context& context() const;
  [[nodiscard]] DType dtype() const;
  [[nodiscard]] const Shape& shape() const;
  [[nodiscard]] std::size_t ndim() const { return shape().size(); }
  [[nodiscard]] std::size_t size() const;
  /// In values, not bytes.
  [[nodiscard]] const std::vector<std::ptrdiff_t>& strides() const;

  // Views

  [[nodiscard]] Array slice(std::ptrdiff_t axis, const Slice& range) const;
  /// Without that axis. A negative index counts from the end.
  [[nodiscard]] Array at(std::ptrdiff_t axis, std::ptrdiff_t index) const;
  Array operator[](std::ptrdiff_t index) const { return at(0, index); }
  /// One length may be -1. A copy where no strides can give the shape.
  [[nodiscard]] Array reshape(const std::vector<std::ptrdiff_t>& shape) const;
  /// Without axes, their order is reversed.
  [[nodiscard]] Array transpose(const std::optional<Axes>& axes = {}) const;
  [[nodiscard]] Array broadcast_to(const Shape& shape) const;
  /// Any strides, from `offset` values after this array's first, that stay within the array that it views.
  [[nodiscard]] Array as_strided(Shape shape, std::vector<std::ptrdiff_t> strides,
                                 std::ptrdiff_t offset = 0) const;

  // New values

  [[nodiscard]] Array copy() const;
  [[nodiscard]] Array astype(DType type) const;
  /// A view if `context` is a copy of this array's, or else a copy through the host.
  [[nodiscard]] Array to(const Context& context) const;

  /// Sets the values, also for all views of them. `value` is broadcast and converted, and may overlap them.
  void assign(const Operand& value) const;

  // Evaluation

  /// Computes the values now, unless that is done, and returns when they are there.
  void evaluate() const;
  /// Evaluates, and leaves the values in the device's memory.
  void to_device() const;
  [[nodiscard]] bool is_evaluated() const;
  /// Whether the values are evaluated and in the device's memory.
  [[nodiscard]] bool is_on_device() const;
  /// A sentence on where the values were computed, and why there. Evaluates.
  [[nodiscard]] std::string explain() const;

  /// The values in row-major order, in host memory that never changes. Evaluates.
  [[nodiscard]] std::shared_ptr<const void> host_values() const;
  /// Writes the values in row-major order. `bytes` must be their size.
  void read(void* values, std::size_t bytes) const;
  /// The same, but what is still to be computed goes straight there, and is not kept.
  void compute_into(void* values, std::size_t bytes) const;
  /// Converted to `Value`, which is not bool.
  template <class Value>
  [[nodiscard]] std::vector<Value> to_vector() const {
    std::vector<Value> values(size());
    converted(dtype_of<Value>()).read(values.data(), values.size() * sizeof(Value));
    return values;
  }
  /// The only value, converted.
  template <class Value = double>
  [[nodiscard]] Value item() const {
    Value value{};
    converted(dtype_of<Value>()).read(&value, sizeof value);
    return value;
  }

  /// Samples, or samples by channels, wherever they are. The series keeps today's values alive.
  operator Series() const;

  friend Array operator-(const Array& x) { return elementwise(Op::negative, {x}); }
  friend Array operator~(const Array& x) { return elementwise(Op::invert, {x}); }
  friend Array operator!(const Array& x) { return elementwise(Op::logical_not, {x}); }

#define CLRECUR_OPERATOR(symbol, op) \
  friend Array operator symbol(const Operand& x, const Operand& y) { return elementwise(Op::op, {x, y}); }
#define CLRECUR_OPERATORS(symbol, op) \
  CLRECUR_OPERATOR(symbol, op)        \
  const Array& operator symbol##=(const Operand& y) const { return update(Op::op, y); }
  CLRECUR_OPERATORS(+, add)
  CLRECUR_OPERATORS(-, subtract)
  CLRECUR_OPERATORS(*, multiply)
  CLRECUR_OPERATORS(/, divide)
  CLRECUR_OPERATORS(%, remainder)
  CLRECUR_OPERATORS(&, bitwise_and)
  CLRECUR_OPERATORS(|, bitwise_or)
  CLRECUR_OPERATORS(^, bitwise_xor)
  CLRECUR_OPERATORS(<<, left_shift)
  CLRECUR_OPERATORS(>>, right_shift)
  CLRECUR_OPERATOR(==, equal)
  CLRECUR_OPERATOR(!=, not_equal)
  CLRECUR_OPERATOR(<, less)
  CLRECUR_OPERATOR(<=, less_equal)
  CLRECUR_OPERATOR(>, greater)
  CLRECUR_OPERATOR(>=, greater_equal)
#undef CLRECUR_OPERATORS
#undef CLRECUR_OPERATOR

 private:
  friend struct arrays::Access;
  CLRECUR_HIDDEN explicit Array(std::shared_ptr<const arrays::Handle> handle);

  static Shape checked_shape(const std::optional<Shape>& shape, std::size_t count);
  [[nodiscard]] Array converted(DType type) const;
  const Array& update(Op op, const Operand& operand) const;  // NOLINT(modernize-use-nodiscard)

  std::shared_ptr<const arrays::Handle> handle_;
};

inline Array elementwise(Op op, std::initializer_list<Operand> operands) {
  return elementwise(op, std::span(operands.begin(), operands.size()));
}

/// Equal input gives equal bits on the same device.
CLRECUR_API Array reduce(Reduction reduction, const Array& array, const ReduceOptions& options = {});

/// As numpy.dot: sums of products over the last axis of `first` and the last but one of `second`.
CLRECUR_API Array dot(const Array& first, const Array& second);

CLRECUR_API Array concatenate(const std::vector<Array>& parts, std::ptrdiff_t axis = 0);

}  // namespace clrecur
