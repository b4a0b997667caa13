#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "recurrence/host/words.hpp"

// The inner loops that read rows of bits.
namespace clrecur::recurrence::host {

/// Of some rows, the half words from `first` to before `end`. Kernels also read the one before, and on to the
/// end of a vector.
struct HalfWords {
  std::size_t first;
  std::size_t end;
  const std::uint32_t* origins;  ///< for each half word, the column of its first bit
};

/// Three successive cells of each line, as bits.
struct LineCells {
  const Word* now;
  const Word* previous;
  const Word* earlier;
  HalfWords halves;
};

/// A strip, after the two rows above it.
using StripRows = std::array<const Word*, strip_rows + 2>;

/// Room for a copy of such rows.
struct Packing {
  Word* rows;
  std::size_t pitch;
  std::uint32_t* origins;
  std::uint32_t* scratch;  ///< as large as `origins`
};

/// A list of columns in no order. Both arrays have room for the columns of a row, and 64 more.
struct ColumnList {
  std::uint32_t* columns;
  std::uint32_t* scratch;
  std::size_t size = 0;

  [[nodiscard]] std::span<std::uint32_t> span() const { return {columns, size}; }
};

/// Lists the first cell of each run, and the cell after its last.
using RunFinder = void (*)(const LineCells& cells, ColumnList& starts, ColumnList& ends);

/// The cell in which a pixel begins, and how much of that cell's area lies before it.
struct PixelBorder {
  std::uint32_t cell = 0;
  std::uint32_t before = 0;
};

struct BitKernels {
  /// Copies the rows without the half words in which no run has a cell or an edge, and returns the number
  /// that remain. It does nothing if over `most` have bits.
  std::optional<std::size_t> (*pack)(const StripRows& rows, const HalfWords& halves, std::size_t most,
                                     const Packing& packing);

  /// For lines that move on by a column at each cell.
  RunFinder runs;
  /// The same for runs of at least two cells, which begin at their second.
  RunFinder long_runs;
  /// The same as `long_runs` for lines that stay in their column.
  RunFinder long_column_runs;
  /// Lists the lengths of the runs of at least two cells along the row `now`.
  void (*long_row_runs)(const LineCells& cells, ColumnList& lengths);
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

/// The set bits in a row from the bit `first` on. A blank one must come.
inline std::size_t run_from(const Word* words, std::size_t first) {
  std::size_t word = first / 64;
  Word blank = ~words[word] & ~lowest_bits(first % 64);
  while (blank == 0) blank = ~words[++word];
  return 64 * word + static_cast<std::size_t>(std::countr_zero(blank)) - first;
}

}  // namespace clrecur::recurrence::host
