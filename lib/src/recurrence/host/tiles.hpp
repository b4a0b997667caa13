#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "recurrence/host/words.hpp"
#include "recurrence/terms/job.hpp"

namespace clrecur::recurrence::host {

/// The cells of a strip. A blank group of tiles follows those with columns.
struct Tiles {
  static constexpr std::size_t group_columns = tile_columns * group_tiles;

  explicit Tiles(std::size_t columns)
      : live(columns / group_columns + 2), cells(live.size() * group_tiles), near(cells.size()) {}

  /// Blanks all, for cells in a range of columns to come.
  void clear_for(const LineRange& columns) {
    const std::size_t all = (end_group - first_group) * group_tiles;
    if (near_count < all / 2) {
      Word* const own = cells.data();
      for (const std::uint32_t tile : std::span(near).first(near_count)) own[tile] = 0;
    } else {
      std::fill_n(&cells[first_group * group_tiles], all, 0);
    }
    clear_live();
    near_count = 0;
    first_group = static_cast<std::size_t>(columns.first) / group_columns;
    end_group = base::divide_up(static_cast<std::size_t>(columns.end), group_columns);
  }

  void clear_live() { std::fill(&live[first_group], &live[end_group], 0); }

  /// Just those with a column in the range that they were cleared for.
  void make_live(const LineRange& columns) {
    for (std::size_t group = first_group; group < end_group; ++group) live[group] = tiles_in(columns, group);
  }

  /// Calls `visit(tile)` for the live tiles with a column in the range.
  template <class Visitor>
  void for_each_live(const LineRange& columns, Visitor visit) const {
    for (std::size_t group = static_cast<std::size_t>(columns.first) / group_columns;
         group * group_columns < static_cast<std::size_t>(columns.end); ++group) {
      for (Word open = live[group] & tiles_in(columns, group); open != 0; open &= open - 1)
        visit(group * group_tiles + lowest_set_bit(open));
    }
  }

  /// Those of a group that have a column in the range.
  static Word tiles_in(const LineRange& columns, std::size_t group) {
    const auto tiles_before = [&](std::int64_t column) {
      const std::size_t tile = static_cast<std::size_t>(column) / tile_columns;
      return lowest_bits(tile - std::min(tile, group * group_tiles));
    };
    return tiles_before(columns.end + std::int64_t{tile_columns - 1}) & ~tiles_before(columns.first);
  }

  std::vector<Word> live;  ///< a bit for each tile that may have cells
  std::vector<Word> cells;
  /// The tiles that have been written, unless their count is SIZE_MAX.
  std::vector<std::uint32_t> near;
  std::size_t near_count = 0;
  /// Only these groups can be live.
  std::size_t first_group = 0;
  std::size_t end_group = 0;
};

/// The byte of a tile's row that has the cells in a range of columns.
inline Word row_cells_in(const LineRange& columns, std::size_t tile) {
  const auto before = [origin = static_cast<std::int64_t>(tile * tile_columns)](std::int64_t column) {
    return Word{1} << std::clamp<std::int64_t>(column - origin, 0, tile_columns);
  };
  return columns.first < columns.end ? before(columns.end) - before(columns.first) : 0;
}

}  // namespace clrecur::recurrence::host
