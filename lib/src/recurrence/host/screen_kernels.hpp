#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "recurrence/host/words.hpp"
#include "recurrence/terms/job.hpp"

// The inner loops that turn samples into the bits of a strip.
namespace clrecur::recurrence::host {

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

/// The ranks that are less than `half_width` from `middle`.
struct RankInterval {
  float middle;
  float half_width;
};

/// One component of a strip's rows.
struct RowSamples {
  std::array<float, strip_rows> values;
  std::array<float, strip_rows> half_widths;  ///< only for ranks
  float least;
  float greatest;
  std::size_t offset;
  std::size_t first_box;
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
  std::array<float, strip_rows> starts;  ///< not negative
  std::array<float, strip_rows> widths;  ///< negative for a row that is left out
  RowSamples* rows;                      ///< room for each component
  Word* below;                           ///< zeros, which get the cells below the interval
  std::size_t pitch;                     ///< the words from one row of `below` to the next
  DoubtfulCells* within;                 ///< gets the cells in the interval

  /// If set, the cells in the interval are not listed. They are decided from these samples, and join `below`
  /// if they are inside their row's limit.
  const double* exact;
  std::array<Limit, strip_rows> limits;

  /// If set, the samples are ranks, and this has an entry for each. A cell joins `below` if each of its
  /// column's ranks is in the interval of its row's. None is in doubt.
  const RankInterval* intervals;
};

struct Screened {
  std::size_t listed = 0;  ///< the entries in `within`
  std::size_t near_blocks = 0;
  std::size_t doubtful_blocks = 0;
};

struct ScreenKernels {
  std::size_t lanes;
  Screened (*screen)(const Screening& screening);
};

ScreenKernels best_screen_kernels();

}  // namespace clrecur::recurrence::host
