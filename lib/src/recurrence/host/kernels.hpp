#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "clrecur/rqa_spec.hpp"

// The host's inner loops, in the widest vectors that the CPU has.
namespace clrecur::recurrence::host {

/// Cell j of a row is bit j % 64 of its word j / 64.
using Word = std::uint64_t;

inline constexpr std::size_t strip_rows = 8;
/// The floats in the widest vector. Arrays that kernels use have room for this many values after their end.
inline constexpr std::size_t most_lanes = 16;

/// Bit k of `cells` stands for the cell in the column `column` + k.
struct DoubtfulCells {
  std::uint32_t column;
  std::uint16_t row;
  std::uint16_t cells;
};

/// The float32 samples, and the least and greatest of each `lanes` neighbouring ones. Those of the samples
/// from s on are at s % lanes * box_pitch + s / lanes, so the boxes of neighbouring blocks are neighbours.
struct NarrowSamples {
  const float* values;
  const float* least;
  const float* greatest;
  std::size_t box_pitch;
};

/// One component of a strip's rows.
struct RowSamples {
  std::array<float, strip_rows> values;
  float least;
  float greatest;
};

/// A comparison of a strip's float32 keys with an interval for each row. A block is `lanes` columns.
struct Screening {
  NarrowSamples samples;
  Metric metric;
  std::span<const std::size_t> offsets;  ///< of a vector's components from its first
  std::size_t first_row;                 ///< the sample of the strip's first row
  std::size_t first_column;              ///< the sample of column 0
  std::size_t first_block;
  std::size_t end_block;
  std::array<float, strip_rows> centres;
  std::array<float, strip_rows> half_widths;  ///< negative for a row that is left out
  RowSamples* rows;                           ///< room for each component
  Word* below;                                ///< zeros, which get the cells below the interval
  std::size_t pitch;                          ///< the words from one row of `below` to the next
  DoubtfulCells* within;                      ///< gets the cells in the interval
};

/// Three successive cells of each line, as bits. The rows may be one and the same.
struct LineCells {
  const Word* now;
  const Word* previous;
  const Word* earlier;
};

/// Writes the columns at which runs begin or end, in order, and returns their number. It reads the word
/// before the first too.
using EdgeFinder = std::size_t (*)(const LineCells& cells, std::size_t first_word, std::size_t end_word,
                                   std::uint32_t* columns);

/// The cell in which a pixel begins, and how much of that cell's area lies before it.
struct PixelBorder {
  std::uint32_t cell = 0;
  std::uint32_t before = 0;
};

struct Kernels {
  std::size_t lanes;
  /// Returns the number of entries in `within`.
  std::size_t (*screen)(const Screening& screening);
  /// The exact distances of the vector at `row` from `count` successive ones, in float64.
  void (*distances)(Metric metric, std::span<const std::size_t> offsets, const double* row,
                    const double* columns, std::size_t count, double* found);

  /// For lines that move on by a column at each cell: the first cell of each run, and the cell after its
  /// last.
  EdgeFinder edges;
  /// The same for runs of at least two cells, which begin at their second.
  EdgeFinder long_edges;
  /// The same as `long_edges` for lines that stay in their column.
  EdgeFinder long_column_edges;

  /// The set bits from the bit `first` to before `end`.
  std::uint64_t (*count_bits)(const Word* words, std::size_t first, std::size_t end);
  std::uint64_t (*common_bits)(const Word* some, const Word* others, std::size_t words);
  /// Adds `weight` times the area of the set bits to each of the pixels between `borders`. A cell's area is
  /// the number of pixels.
  void (*add_areas)(const Word* words, const PixelBorder* borders, std::size_t pixels, std::uint64_t weight,
                    std::uint64_t* areas);
};

Kernels best_kernels();

}  // namespace clrecur::recurrence::host
