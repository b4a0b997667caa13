#pragma once

#include <array>
#include <cstddef>

#include "clrecur/array_types.hpp"

// The operations on blocks of values in host memory: the twins of the functions in cl/numbers.
namespace clrecur::arrays {

using LoopInputs = std::array<const void*, 3>;

/// The output may be one of the inputs.
using Loop = void (*)(const LoopInputs& inputs, void* output, std::size_t count);

/// For the operations that Builder leaves in the graph. `type` is that of the last operand.
Loop find_loop(Op op, DType type);
Loop find_cast(DType from, DType to);

/// Of float32, with the CPU's vectors.
Loop sine_loop();
Loop cosine_loop();

}  // namespace clrecur::arrays
