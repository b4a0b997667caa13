#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "clrecur/array.hpp"
#include "primitives/values.hpp"

// How the functions of array_algorithms.hpp run a primitive, on the side that is faster for it.
namespace clrecur::arrays {

struct EagerOperation {
  /// The function's name, for messages and for the cost model.
  std::string_view kind;
  std::vector<Array> inputs;
  Shape shape;
  DType type = DType::float32;
  /// As in placement::Work. `variant` tells apart the operations of one kind and type that have other
  /// kernels.
  double operations = 0;
  double host_operations = 0;
  double launches = 1;
  std::uint64_t variant = 0;
  /// Whether the kernels compute in the inputs' type, and so need fp64 for float64.
  bool computes = true;

  std::function<void(runtime::Stream&, std::span<const runtime::Buffer> inputs,
                     const runtime::Buffer& result)>
      on_device;
  std::function<void(runtime::Stream&, std::span<const primitives::Bytes> inputs,
                     primitives::MutableBytes result)>
      on_host;
};

Array run_eagerly(const EagerOperation& operation);

/// The array's type. Throws OptionError for float_float, which `function` does not take.
DType plain_type(const Array& array, std::string_view function);

/// The array itself if it has that type.
Array in_type(const Array& array, DType type);

primitives::Layout layout_along(const Shape& shape, std::size_t axis);
Shape with_axis_length(Shape shape, std::size_t axis, std::size_t length);

}  // namespace clrecur::arrays
