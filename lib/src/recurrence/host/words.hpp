#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace clrecur::recurrence::host {

/// In a row of bits, cell j is bit j % 64 of the word j / 64. A tile is a word too: 8 rows of 8 cells, with a
/// byte for each row.
using Word = std::uint64_t;
static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t strip_rows = 8;
inline constexpr std::size_t tile_columns = 8;
/// The tiles that one word has a bit for.
inline constexpr std::size_t group_tiles = 64;
/// Times a byte, this is a tile with that byte in each row.
inline constexpr Word each_row = 0x0101010101010101;

/// The floats in the widest vector. Arrays that kernels use have room for this many values after their end.
inline constexpr std::size_t most_lanes = 16;

constexpr Word lowest_bits(std::size_t count) { return count < 64 ? (Word{1} << count) - 1 : ~Word{0}; }

constexpr std::size_t lowest_set_bit(Word bits) { return static_cast<std::size_t>(std::countr_zero(bits)); }

}  // namespace clrecur::recurrence::host
