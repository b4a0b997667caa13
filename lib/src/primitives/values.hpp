#pragma once

#include <cstddef>
#include <span>

#include "clrecur/array_types.hpp"
#include "runtime/stream.hpp"

// The terms that all primitives share.
//
// A primitive enqueues its work on a stream that is not the host's, and need not wait for it. Its buffers are
// dense, start at 0 and are the caller's; an input is left as it was, and is never also an output. Its twin,
// `..._on_host`, takes the same values as bytes in host memory.
namespace clrecur::primitives {

using runtime::Buffer;
using runtime::Stream;

using Bytes = std::span<const std::byte>;
using MutableBytes = std::span<std::byte>;

/// Any but float_float.
using Type = DType;

constexpr bool is_complex(Type type) { return type == Type::complex64 || type == Type::complex128; }
constexpr bool is_real(Type type) { return type == Type::float32 || type == Type::float64; }
constexpr bool is_signed(Type type) { return type == Type::int32 || type == Type::int64; }
constexpr bool is_double(Type type) { return type == Type::float64 || type == Type::complex128; }

/// The type of a complex number's parts; any other type itself.
constexpr Type part_type(Type type) {
  return type == Type::complex64 ? Type::float32 : type == Type::complex128 ? Type::float64 : type;
}

/// The complex type of the same precision.
constexpr Type complex_of(Type type) { return is_double(type) ? Type::complex128 : Type::complex64; }

/// Values seen along one axis: value `i` of the row (`o`, `j`) is at `(o * length + i) * inner + j`.
struct Layout {
  std::size_t outer = 1;
  std::size_t length = 0;
  std::size_t inner = 1;

  [[nodiscard]] std::size_t rows() const { return outer * inner; }
  [[nodiscard]] std::size_t size() const { return outer * length * inner; }
  [[nodiscard]] Layout with_length(std::size_t other) const { return {outer, other, inner}; }
};

/// Kernels come in a shape for CPUs and one for GPUs. Tests run both on one device.
enum class KernelShape { automatic, cpu, gpu };

}  // namespace clrecur::primitives
