#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace clrecur::recurrence::host {

/// Cell j of a row is bit j % 64 of its word j / 64, and so bit j % 8 of its byte j / 8.
using Word = std::uint64_t;
static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t strip_rows = 8;
/// The floats in the widest vector. Arrays that kernels use have room for this many values after their end.
inline constexpr std::size_t most_lanes = 16;

constexpr Word lowest_bits(std::size_t count) { return count < 64 ? (Word{1} << count) - 1 : ~Word{0}; }

}  // namespace clrecur::recurrence::host
