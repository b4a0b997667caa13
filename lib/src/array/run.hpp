#pragma once

#include <optional>

#include "array/program.hpp"
#include "primitives/values.hpp"

namespace clrecur::arrays {

/// One kernel's work: a program whose values are either reduced or stored. Its shape is not empty.
struct Evaluation {
  Program program;
  std::optional<Closing> closing;
  Place output;  ///< where there is no closing
};

/// Runs it on the side that the context chooses, and waits for it.
void run(const Evaluation& evaluation, const Context& context, Storage& output);

/// `inputs` are those of the program.
void run_on_host(runtime::Stream& stream, const Evaluation& evaluation,
                 std::span<const std::shared_ptr<const void>> inputs, void* output);
void run_on_device(runtime::Stream& stream, const Evaluation& evaluation,
                   std::span<const runtime::Buffer> inputs, const runtime::Buffer& output);

/// Makes this thread's kernels take the shape for CPUs or for GPUs on any device, for tests.
primitives::KernelShape& kernel_shape();

}  // namespace clrecur::arrays
