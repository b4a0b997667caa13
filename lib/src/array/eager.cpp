#include "array/eager.hpp"

#include <fmt/core.h>

#include "array/access.hpp"
#include "clrecur/error.hpp"
#include "dispatch/placed.hpp"

namespace clrecur::arrays {
namespace {

std::size_t bytes_of_values(const Array& array) { return array.size() * item_size(array.dtype()); }

placement::Job cost_of(const EagerJob& job, std::size_t result_bytes) {
  const DType type = job.inputs.front().dtype();
  placement::Job cost{.kind = job.kind,
                      .program = job.variant * 16 + static_cast<std::uint64_t>(type),
                      .builds = 3,
                      .launches = job.launches,
                      .operations = job.operations,
                      .host_operations = job.host_operations,
                      .bytes = static_cast<double>(result_bytes),
                      .shares_inputs = true};
  for (const Array& input : job.inputs) {
    const Transfers moves = transfers(input);
    cost.bytes += static_cast<double>(bytes_of_values(input));
    cost.upload_bytes += static_cast<double>(moves.to_device);
    cost.download_bytes += static_cast<double>(moves.to_host);
  }
  return cost;
}

Array run_placed(const EagerJob& job, placement::Placed& placed, std::size_t result_bytes) {
  const Context& context = job.inputs.front().context();
  runtime::Stream stream(placed.context());
  if (placed.on_host()) {
    std::vector<std::shared_ptr<const void>> held;
    std::vector<primitives::Bytes> inputs;
    for (const Array& input : job.inputs) {
      held.push_back(host_values(input));
      inputs.emplace_back(static_cast<const std::byte*>(held.back().get()), bytes_of_values(input));
    }
    placed.inputs_arrived();
    std::shared_ptr<void> result = allocate_host(result_bytes);
    job.on_host(stream, inputs, {static_cast<std::byte*>(result.get()), result_bytes});
    placed.done();
    return wrap(context, job.shape, job.type, std::move(result), placed.placement().reason);
  }
  std::vector<runtime::Buffer> inputs;
  inputs.reserve(job.inputs.size());
  for (const Array& input : job.inputs) inputs.push_back(device_values(stream, input));
  placed.inputs_arrived();
  runtime::Buffer result = stream.allocate(result_bytes);
  job.on_device(stream, inputs, result);
  stream.finish();
  placed.done();
  return wrap(context, job.shape, job.type, stream, std::move(result), placed.placement().reason);
}

}  // namespace

Array run_eagerly(const EagerJob& job) {
  const Array& first = job.inputs.front();
  const std::size_t result_bytes = checked_size(job.shape) * item_size(job.type);
  for (const Array& input : job.inputs) check_same_context(first, input);
  // The time of these is not the primitive's, from which the cost model learns.
  for (const Array& input : job.inputs) {
    if (!input.is_evaluated()) input.evaluate();
  }
  placement::Job cost = cost_of(job, result_bytes);
  placement::Placed placed(first.context(), cost);
  const bool needs_fp64 = job.computes && primitives::is_double(first.dtype());
  if (needs_fp64 && !placed.context().device().fp64) {
    cost.only = placement::Side::host;
    placed = placement::Placed(first.context(), cost);
  }
  return run_placed(job, placed, result_bytes);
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
