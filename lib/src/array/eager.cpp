#include "array/eager.hpp"

#include <fmt/core.h>

#include "array/access.hpp"
#include "clrecur/error.hpp"

namespace clrecur::arrays {
namespace {

std::size_t bytes_of_values(const Array& array) { return array.size() * item_size(array.dtype()); }

placement::Work work_of(const EagerOperation& operation, std::size_t result_bytes) {
  const DType type = operation.inputs.front().dtype();
  placement::Work work{.kind = operation.kind,
                       .program = operation.variant * 16 + static_cast<std::uint64_t>(type),
                       .builds = 3,
                       .launches = operation.launches,
                       .operations = operation.operations,
                       .host_operations = operation.host_operations,
                       .bytes = static_cast<double>(result_bytes),
                       .shares_inputs = true};
  for (const Array& input : operation.inputs) {
    const Transfers moves = transfers(input);
    work.bytes += static_cast<double>(bytes_of_values(input));
    work.upload_bytes += static_cast<double>(moves.to_device);
    work.download_bytes += static_cast<double>(moves.to_host);
  }
  return work;
}

NewValues compute(const EagerOperation& operation, dispatch::Call& call, std::size_t result_bytes) {
  std::vector<std::shared_ptr<const void>> held;
  std::vector<primitives::Bytes> on_host;
  std::vector<runtime::Buffer> on_device;
  for (const Array& input : operation.inputs) {
    if (call.on_host()) {
      held.push_back(input.host_values());
      on_host.emplace_back(static_cast<const std::byte*>(held.back().get()), bytes_of_values(input));
    } else {
      on_device.push_back(device_values(call.stream(), input));
    }
  }
  call.inputs_arrived();
  NewValues result = allocate_values(call, result_bytes);
  if (call.on_host()) {
    operation.on_host(call.stream(), on_host, {static_cast<std::byte*>(result.on_host.get()), result_bytes});
  } else {
    operation.on_device(call.stream(), on_device, result.on_device);
  }
  return result;
}

}  // namespace

Array run_eagerly(const EagerOperation& operation) {
  const Array& first = operation.inputs.front();
  const std::size_t result_bytes = checked_size(operation.shape) * item_size(operation.type);
  for (const Array& input : operation.inputs) check_same_context(first, input);
  // The time of these is not the primitive's, from which the cost model learns.
  for (const Array& input : operation.inputs) {
    if (!input.is_evaluated()) input.evaluate();
  }
  dispatch::Call call(first.context(), work_of(operation, result_bytes));
  const bool needs_fp64 = operation.computes && primitives::is_double(first.dtype());
  if (needs_fp64 && !call.stream().device().fp64) call.keep_off_device();
  return finish_with(call, operation.shape, operation.type, compute(operation, call, result_bytes));
}

DType plain_type(const Array& array, std::string_view function) {
  if (array.dtype() != DType::float_float) return array.dtype();
  throw OptionError(
      fmt::format("{} does not take float-float: convert the array to float64 or float32", function));
}

Array in_type(const Array& array, DType type) { return array.dtype() == type ? array : array.astype(type); }

primitives::Layout layout_along(const Shape& shape, std::size_t axis) {
  primitives::Layout layout{1, shape[axis], 1};
  for (std::size_t other = 0; other < shape.size(); ++other) {
    if (other != axis) (other < axis ? layout.outer : layout.inner) *= shape[other];
  }
  return layout;
}

Shape with_axis_length(Shape shape, std::size_t axis, std::size_t length) {
  shape[axis] = length;
  return shape;
}

}  // namespace clrecur::arrays
