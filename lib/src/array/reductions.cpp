#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "array/builder.hpp"
#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"

namespace clrecur {
namespace arrays {
namespace {

/// Reductions of one shape over the same axes.
class Reducer {
 public:
  Reducer(const Array& array, const ReduceOptions& options)
      : context_(array.context()), builder_(context_), ddof_(options.ddof) {
    if (!std::isfinite(ddof_)) throw InputError(fmt::format("ddof must be finite, not {}", ddof_));
    if (!options.axes) axes_.set();
    for (const std::ptrdiff_t axis : options.axes.value_or(Axes())) {
      const std::size_t index = checked_axis(axis, array.ndim());
      if (axes_[index]) throw InputError(fmt::format("axis {} is named twice", index));
      axes_[index] = true;
    }
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
      const std::size_t length = array.shape()[axis];
      if (axes_[axis]) count_ *= length;
      if (!axes_[axis] || options.keepdims) shape_.push_back(axes_[axis] ? 1 : length);
      kept_shape_.push_back(axes_[axis] ? 1 : length);
    }
  }

  [[nodiscard]] NodePtr reduce(Reduction reduction, const NodePtr& x) const {
    switch (reduction) {
      case Reduction::sum:
      case Reduction::product: return closed(reduction, builder_.cast(x, sum_type(x->type)), shape_);
      case Reduction::any:
      case Reduction::all: return closed(reduction, builder_.cast(x, DType::boolean), shape_);
      case Reduction::mean: return divided_sum(as_real(x), shape_, static_cast<double>(count_));
      case Reduction::variance: return variance(as_real(x));
      case Reduction::logsumexp:
        if (is_complex(x->type) || x->type == DType::float_float) {
          throw OptionError(fmt::format("logsumexp does not take {}", name_of(x->type)));
        }
        return closed(reduction, as_real(x), shape_);
      default: return closed(reduction, x, shape_);
    }
  }

 private:
  static Scalar of_nothing(Reduction reduction) {
    switch (reduction) {
      case Reduction::sum:
      case Reduction::any: return 0;
      case Reduction::product:
      case Reduction::all: return 1;
      case Reduction::variance: return base::not_a_number;
      case Reduction::logsumexp: return -base::infinity;
      default:
        throw InputError(fmt::format("cannot take the {} over an axis of length 0", to_name(reduction)));
    }
  }

  [[nodiscard]] NodePtr as_real(const NodePtr& x) const {
    return is_whole(x->type) ? builder_.cast(x, DType::float64) : x;
  }

  [[nodiscard]] NodePtr closed(Reduction reduction, const NodePtr& x, const Shape& shape) const {
    if (count_ == 0) return constant_node(x->type, shape, to_value(of_nothing(reduction), x->type));
    const bool finds_index = reduction == Reduction::argmin || reduction == Reduction::argmax;
    if (reduction == Reduction::any) reduction = Reduction::max;
    if (reduction == Reduction::all) reduction = Reduction::min;
    return add_node(context_, {.kind = Node::Kind::reduction,
                               .type = finds_index ? DType::int64 : x->type,
                               .shape = shape,
                               .closing = {reduction, axes_, ddof_},
                               .operands = {x}});
  }

  [[nodiscard]] NodePtr divided_sum(const NodePtr& x, const Shape& shape, double divisor) const {
    return builder_.apply(Op::divide, closed(Reduction::sum, x, shape), Builder::number(divisor, x->type));
  }

  [[nodiscard]] NodePtr variance(const NodePtr& x) const {
    if (is_complex(x->type)) {
      return builder_.apply(Op::add, variance(builder_.apply(Op::real, x)),
                            variance(builder_.apply(Op::imag, x)));
    }
    if (x->type != DType::float_float || count_ == 0) return closed(Reduction::variance, x, shape_);
    const auto count = static_cast<double>(count_);
    const NodePtr deviation = builder_.apply(Op::subtract, x, divided_sum(x, kept_shape_, count));
    return divided_sum(builder_.apply(Op::square, deviation), shape_, std::max(count - ddof_, 0.0));
  }

  const Context& context_;
  Builder builder_;
  double ddof_;
  std::bitset<max_array_axes> axes_;
  std::size_t count_ = 1;
  Shape shape_;
  Shape kept_shape_;
};

/// A view with `count` further axes of length 1 before `axis`.
Array with_new_axes(const Array& array, std::size_t axis, std::size_t count) {
  if (count == 0) return array;
  std::vector<std::ptrdiff_t> shape(array.shape().begin(), array.shape().end());
  shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), count, 1);
  return array.reshape(shape);
}

}  // namespace
}  // namespace arrays

Array reduce(Reduction reduction, const Array& array, const ReduceOptions& options) {
  return arrays::array_of(array.context(),
                          arrays::Reducer(array, options).reduce(reduction, arrays::node_of(array)));
}

Array dot(const Array& first, const Array& second) {
  if (first.ndim() == 0 || second.ndim() == 0) return first * second;
  const bool has_columns = second.ndim() > 1;
  const std::size_t stacked = has_columns ? second.ndim() - 2 : 0;
  if (first.shape().back() != second.shape()[stacked]) {
    throw InputError(fmt::format("the shapes {} and {} are not aligned for dot: {} is not {}",
                                 arrays::shape_text(first.shape()), arrays::shape_text(second.shape()),
                                 first.shape().back(), second.shape()[stacked]));
  }
  const Array rows = arrays::with_new_axes(first, first.ndim() - 1, stacked);
  const Array products = arrays::with_new_axes(rows, rows.ndim(), has_columns ? 1 : 0) * second;
  return reduce(Reduction::sum, products, {.axes = Axes{has_columns ? -2 : -1}}).astype(products.dtype());
}

}  // namespace clrecur
