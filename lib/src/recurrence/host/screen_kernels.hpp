#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "recurrence/host/words.hpp"
#include "recurrence/terms/job.hpp"

// The inner loops that turn samples into the tiles of a strip.
namespace clrecur::recurrence::host {

struct DoubtfulCells {
  std::size_t tile;
  Word cells;
};

/// The float32 samples, and the least and greatest of each `tile_columns` neighbouring ones. Those of the
/// samples from s on are at s % tile_columns * box_pitch + s / tile_columns, so the boxes of neighbouring
/// tiles are neighbours.
struct NarrowSamples {
  const float* values;
  const float* least;
  const float* greatest;
  std::size_t box_pitch;
};

/// The float32 samples times `scale`, rounded to 16 bits. Their squared Euclidean distances are exact in 32
/// bits, and come from products, of which one instruction adds two.
struct WholeSamples {
  /// A sample, and in the high bits the one a delay later.
  const std::uint32_t* pairs;
  /// Of the vector that begins at each sample, the squared length.
  const std::uint32_t* norms;
  /// Of a vector's pairs from its first. Those from `full_pairs` on have only their low sample in it.
  std::span<const std::size_t> offsets;
  std::size_t full_pairs;
  double scale;
};

/// The ranks that are less than `half_width` from `middle`.
struct RankInterval {
  float middle;
  float half_width;
};

/// One component of a strip's rows, and where the boxes of its columns begin.
struct RowRange {
  float least;
  float greatest;
  std::size_t first_box;
};

/// Up to so many values of each row are laid out as a tile, which saves spreading them over vectors each
/// time.
inline constexpr std::size_t most_spread_values = 64;

/// The 32-bit numbers that a screening needs for its rows' values.
constexpr std::size_t room_for_values(std::size_t components) {
  const std::size_t spread = std::min(2 * components, most_spread_values) * tile_columns;
  return (std::max(spread, 2 * components) + tile_columns) * strip_rows + most_lanes;
}

/// A comparison of a strip's float32 keys with an interval for each row.
struct Screening {
  NarrowSamples samples;
  Metric metric;
  std::span<const std::size_t> offsets;  ///< of a vector's components from its first
  std::size_t first_row;                 ///< the sample of the strip's first row
  std::size_t first_column;              ///< the sample of column 0
  std::array<float, strip_rows> starts;  ///< not negative
  std::array<float, strip_rows> widths;  ///< negative for a row that is left out
  std::span<const std::uint32_t> tiles;  ///< those to be screened
  std::uint32_t* row_values;             ///< room for `room_for_values`
  Word* below;                           ///< blank tiles, which get the cells below the interval
  Word* live;                            ///< gets a bit for each that has a cell below it or in it
  DoubtfulCells* within;                 ///< gets the cells in the interval

  /// If set, the cells in the interval are decided from these samples, and join `below`
  /// if they are inside their row's limit.
  const double* exact;
  std::array<Limit, strip_rows> limits;

  /// If set, these give the first verdict, which leaves more in doubt. It needs `exact` and finite intervals.
  const WholeSamples* whole;

  /// If set, the samples are ranks, and this has an entry for each. A cell joins `below` if each of its
  /// column's ranks is in the interval of its row's. None is in doubt.
  const RankInterval* intervals;
};

struct ScreenKernels {
  std::size_t lanes;
  bool takes_whole_samples;
  /// Clears the bits in `near` of the tiles whose boxes are beyond the interval of every row, in the groups
  /// from `first` to before `end`. It needs only what a screening tells of the vectors and their intervals,
  /// and a range for each component as room.
  void (*rule_out)(const Screening& screening, RowRange* ranges, std::size_t first, std::size_t end,
                   Word* near);
  /// Returns the number of entries in `within`.
  std::size_t (*screen)(const Screening& screening);
};

ScreenKernels best_screen_kernels();

}  // namespace clrecur::recurrence::host
