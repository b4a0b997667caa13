#include "recurrence/host/tile_list.hpp"

#include <utility>

namespace clrecur::recurrence::host {
namespace {

// Each line through a tile has at most one edge of each kind in it.
std::size_t most_edges(const Tiles& tiles) {
  return std::min(tiles.cells.size(), most_counted_tiles) * (strip_rows + tile_columns);
}

}  // namespace

TileList::TileList(const BitKernels& kernels, const Tiles& like)
    : kernels_(kernels),
      open_(like.live.size()),
      now_(like.cells.size()),
      above_(now_.size()),
      columns_(now_.size() + most_lanes),
      starts_(most_edges(like)),
      ends_(most_edges(like)) {}

void TileList::gather(const Tiles& now, const Tiles& above, std::size_t i) {
  constexpr Word last_column = 0x80 * each_row;
  const auto is_blank = [](const Tiles& tiles) { return tiles.first_group == tiles.end_group; };
  const std::size_t first_group = is_blank(now)     ? above.first_group
                                  : is_blank(above) ? now.first_group
                                                    : std::min(now.first_group, above.first_group);
  const std::size_t last_group = std::max(now.end_group, above.end_group);
  Word carried = 0;
  for (std::size_t group = first_group; group <= last_group; ++group) {
    const Word live = now.live[group] | above.live[group];
    open_[group] = live | live << 1 | std::exchange(carried, live >> 63);
  }
  Word* const own = now_.data();
  Word* const upper = above_.data();
  std::uint32_t* const columns = columns_.data();
  const std::span tiles(columns + 1,
                        kernels_.list_bits(open_.data(), first_group, last_group + 1, columns + 1));
  std::size_t end = 1;
  if (!tiles.empty() && 8 * tiles.size() > 7 * std::size_t{tiles.back() - tiles.front()}) {
    const std::uint32_t first = tiles.front();
    const std::uint32_t count = tiles.back() + 1 - first;
    std::copy_n(&now.cells[first], count, own + 1);
    std::copy_n(&above.cells[first], count, upper + 1);
    for (std::uint32_t tile = first; tile < first + count; ++tile)
      columns[end++] = tile * std::uint32_t{tile_columns};
  } else {
    const Word* const cells = now.cells.data();
    const Word* const cells_above = above.cells.data();
    Word before = 0;
    for (const std::uint32_t tile : tiles) {
      const Word both = (own[end] = cells[tile]) | (upper[end] = cells_above[tile]);
      columns[end] = tile * std::uint32_t{tile_columns};
      end += (both | (std::exchange(before, both) & last_column)) != 0 ? 1 : 0;
    }
  }
  std::fill_n(own + end, most_lanes / 2, 0);
  std::fill_n(upper + end, most_lanes / 2, 0);
  end_ = end;
  first_row_ = i;
}

void TileList::clear_band(std::size_t band) {
  if (band == 0) return;
  const auto top = static_cast<std::int64_t>(first_row_);
  const auto width = static_cast<std::int64_t>(band);
  constexpr auto height = static_cast<std::int64_t>(strip_rows);
  const auto band_cells = [&](std::int64_t first_row, std::size_t column) {
    Word cells = 0;
    for (std::int64_t row = 0; row < height; ++row)
      cells |= row_cells_in({first_row + row + 1 - width, first_row + row + width}, column / tile_columns)
               << row * 8;
    return cells;
  };
  const std::span listed = std::span(columns_).subspan(1, end_ - 1);
  const auto is_before = [&](std::int64_t column) { return column + 2 * height + width <= top; };
  for (auto place =
           1 + static_cast<std::size_t>(std::ranges::partition_point(listed, is_before) - listed.begin());
       place < end_ && columns_[place] < first_row_ + strip_rows + band; ++place) {
    now_[place] &= ~band_cells(top, columns_[place]);
    above_[place] &= ~band_cells(top - height, columns_[place]);
  }
}

}  // namespace clrecur::recurrence::host
