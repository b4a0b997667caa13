#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "recurrence/host/words.hpp"

// The inner loops that read rows of bits.
namespace clrecur::recurrence::host {

/// The places of some bits, in no order.
struct BitList {
  explicit BitList(std::size_t most) : places(most + 2 * most_lanes), scratch(places.size()) {}

  std::span<std::uint32_t> span() { return {places.data(), size}; }

  std::vector<std::uint32_t> places;
  std::vector<std::uint32_t> scratch;
  std::size_t size = 0;
};

/// A run is long from this many cells on. So a line has at most one start of a long run in a strip, and at
/// most one end, and no start after an end.
inline constexpr std::size_t long_run = 8;

struct RunLevels {
  /// Entry k is the number of cells that have at least k before them in their run.
  std::array<std::uint64_t, long_run - 1> cells{};
  std::uint64_t tiles = 0;  ///< in which they were counted
};

inline constexpr std::size_t most_counted_tiles = 240;

/// Neighbouring tiles and those above them. Kernels also read the one before, and on to the end of a vector.
struct TileBatch {
  const Word* now;
  const Word* above;
  std::size_t size;
};

/// Adds to the levels. It lists the cells that make a run long, and those after the last of a long run, as 64
/// times the tile plus the bit.
using TileCounter = void (*)(const TileBatch& tiles, RunLevels& levels, BitList& starts, BitList& ends);

using RowCounts = std::array<std::uint64_t, strip_rows>;

/// The cell in which a pixel begins, and how much of that cell's area lies before it.
struct PixelBorder {
  std::uint32_t cell = 0;
  std::uint32_t before = 0;
};

struct BitKernels {
  /// Writes the places of the set bits in some words, in rising order, and returns their number.
  std::size_t (*list_bits)(const Word* words, std::size_t first, std::size_t end, std::uint32_t* places);

  TileCounter count_along_rows;  ///< lists no ends
  TileCounter count_down_columns;
  TileCounter count_down_diagonals;
  /// The set bits in each row of a strip, of which only the live groups can have any.
  RowCounts (*count_rows)(const Word* tiles, const Word* live, std::size_t first_group,
                          std::size_t end_group);

  /// Lists the columns in which the runs on the diagonals begin in a row, and those after their last cells.
  /// It reads the word before the first too.
  void (*diagonal_edges)(const Word* row, const Word* previous, std::size_t first_word, std::size_t end_word,
                         BitList& starts, BitList& ends);
  /// Writes the columns at which the runs along a row begin and end, in order, and returns their number.
  std::size_t (*edges)(const Word* row, std::size_t first_word, std::size_t end_word, std::uint32_t* columns);

  /// The set bits from the bit `first` to before `end`.
  std::uint64_t (*count_bits)(const Word* words, std::size_t first, std::size_t end);
  std::uint64_t (*common_bits)(const Word* some, const Word* others, std::size_t words);
  /// Adds `weight` times the area of the set bits to each of the pixels between `borders`.
  void (*add_areas)(const Word* words, std::span<const PixelBorder> borders, std::size_t cell_area,
                    std::uint64_t weight, std::uint64_t* areas);
};

BitKernels best_bit_kernels();

}  // namespace clrecur::recurrence::host
