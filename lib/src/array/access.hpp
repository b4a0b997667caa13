#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "clrecur/array.hpp"
#include "dispatch/call.hpp"

// How other modules reach the values of arrays, and return their own as arrays. Values are contiguous, in
// row-major order, and start at the beginning of their memory.
namespace clrecur::arrays {

/// Evaluates the array, and uploads it unless it is on the device. The buffer must not be written to, and
/// never changes. `stream` is one of the array's context, and not of the host.
runtime::Buffer device_values(runtime::Stream& stream, const Array& array);

/// The bytes that Array::host_values and device_values would have to move, for the array or for its inputs.
struct Transfers {
  std::size_t to_host = 0;
  std::size_t to_device = 0;
};
Transfers transfers(const Array& array);

/// Memory for values of any type, not initialised.
std::shared_ptr<void> allocate_host(std::size_t bytes);

/// The memory of a new array. One of the two is set.
struct NewValues {
  std::shared_ptr<void> on_host;
  runtime::Buffer on_device;
};
/// On the call's side, and not initialised.
NewValues allocate_values(dispatch::Call& call, std::size_t bytes);

/// Finishes the call, and returns an array of its context that takes over `values`.
Array finish_with(dispatch::Call& call, const Shape& shape, DType type, NewValues values);

/// The number of values. Throws InputError for too many axes, or for more than any memory holds.
std::size_t checked_size(const Shape& shape);

/// An axis that may be negative as a number from 0. Throws InputError if there is no such axis.
std::size_t checked_axis(std::ptrdiff_t axis, std::size_t ndim);

/// Whether both are copies of one context.
bool is_same_context(const Context& first, const Context& second);

/// Throws InputError unless both arrays belong to copies of one context.
void check_same_context(const Array& first, const Array& second);

/// Such as "(2, 3)".
std::string shape_text(const Shape& shape);

}  // namespace clrecur::arrays
