#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "recurrence/estimate_cells.hpp"

namespace clrecur::recurrence::estimate {

/// A rate's threshold is uncertain, so the same cells are judged at both ends of its interval too.
inline constexpr std::size_t most_thresholds = 3;

/// What makes a cell recur.
struct Neighbourhood {
  std::vector<double> last_keys;  ///< for each threshold, rising
  double last_inner_key = -1;     ///< keys up to this one do not recur
  std::size_t recurrent_band = 0;
  bool counts_band = true;  ///< whether RR counts the cells of that band
  std::size_t diagonal_band = 0;
  std::size_t diagonal_head = 0;
  std::size_t vertical_head = 0;
};

/// A line is met only at this many of its first cells. So a cell deep in a long line needs no long walk.
inline std::size_t head_of(std::size_t shortest) { return std::max<std::size_t>(shortest, 256); }

/// The lines through some recurrent cells.
struct MetLines {
  /// The cells in the heads of lines of each length up to max_followed_line. Length 0 stands for all longer.
  std::vector<std::uint64_t> head_cells;
  /// The cells past the head of their line.
  std::uint64_t deep_cells = 0;
};

/// What one group has drawn. It has a cache line of its own.
struct alignas(64) GroupCounts {
  std::uint64_t counted_cells = 0;
  std::uint64_t followed_cells = 0;
  std::uint64_t walks = 0;
  /// For each threshold.
  std::array<MetLines, most_thresholds> diagonal;
  std::array<MetLines, most_thresholds> vertical;
};

/// Follows the diagonal and the vertical line through each recurrent cell of a tile.
void count_lines(const Cells& cells, const Neighbourhood& neighbourhood, Tile& tile, GroupCounts& counts);

}  // namespace clrecur::recurrence::estimate
