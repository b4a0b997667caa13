#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "recurrence/host/bit_kernels.hpp"
#include "recurrence/host/tiles.hpp"

namespace clrecur::recurrence::host {

/// The tiles of a strip in which a run has a cell or an edge, each with the one above it. Where others are
/// left out between two, the last column of the first is blank, so that they can be read as neighbours.
class TileList {
 public:
  TileList(const BitKernels& kernels, const Tiles& like);

  /// The strip begins in row i.
  void gather(const Tiles& now, const Tiles& above, std::size_t i);
  /// Blanks the cells with |i - j| < band.
  void clear_band(std::size_t band);

  /// Adds to `levels`. For each long run, it calls `begin(i, j)` with the cell that makes it long, and later
  /// `end(i, j)` with the one after its last. What those return goes to `lengths` in lists.
  template <class Begin, class End, class Lengths>
  void find_runs(TileCounter count, RunLevels& levels, Begin begin, End end, Lengths lengths) {
    for (std::size_t first = 1; first < end_; first += most_counted_tiles) {
      count(batch(first), levels, starts_, ends_);
      const std::uint32_t* const columns = &columns_[first];
      const std::size_t top = first_row_;
      for (const std::uint32_t bit : starts_.span())
        begin(top + bit / 8 % 8, std::size_t{columns[bit / 64] + bit % 8});
      for (std::uint32_t& bit : ends_.span())
        bit = end(top + bit / 8 % 8, std::size_t{columns[bit / 64] + bit % 8});
      lengths(ends_.span());
    }
  }

  /// The same along the rows, where it calls just `lengths`.
  template <class Lengths>
  void find_row_runs(TileCounter count, RunLevels& levels, Lengths lengths) {
    for (std::size_t first = 1; first < end_; first += most_counted_tiles) {
      count(batch(first), levels, starts_, ends_);
      for (std::uint32_t& bit : starts_.span())
        bit = static_cast<std::uint32_t>(long_run - 1 + run_along_row(&now_[first + bit / 64], bit % 64));
      lengths(starts_.span());
    }
  }

  /// The set cells in a row from a bit of a tile on. Eight more tiles follow that in which it ends.
  static std::size_t run_along_row(const Word* tile, std::size_t bit) {
    const auto* const first = reinterpret_cast<const std::uint8_t*>(tile) + bit / 8;
    const auto* bytes = first;
    for (Word cells = lowest_bits(bit % 8);; cells = 0) {
      cells |= Word{bytes[0]} | Word{bytes[8]} << 8 | Word{bytes[16]} << 16;
      if (cells != 0xffffff) [[likely]]
        return static_cast<std::size_t>(bytes - first) + lowest_set_bit(~cells) - bit % 8;
      for (bytes += 24; (bytes[0] & bytes[8] & bytes[16] & bytes[24] & bytes[32] & bytes[40]) == 0xff;)
        bytes += 48;
    }
  }

 private:
  [[nodiscard]] TileBatch batch(std::size_t first) const {
    return {&now_[first], &above_[first], std::min(most_counted_tiles, end_ - first)};
  }

  const BitKernels& kernels_;
  std::vector<Word> open_;  // a bit for each tile that may be listed
  // These have a blank entry before the first, and some after the last.
  std::vector<Word> now_;
  std::vector<Word> above_;
  std::vector<std::uint32_t> columns_;  // the first of each
  std::size_t end_ = 1;
  std::size_t first_row_ = 0;
  BitList starts_;
  BitList ends_;
};

}  // namespace clrecur::recurrence::host
