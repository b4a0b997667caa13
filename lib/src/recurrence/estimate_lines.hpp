#pragma once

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
};

/// The lines through some recurrent cells. A line is met as often as it has cells.
struct MetLines {
  /// The cells on lines of each length up to max_followed_line.
  std::vector<std::uint64_t> cells;
  /// The cells on longer lines, and those of them that are among the first max_followed_line of their line.
  std::uint64_t long_cells = 0;
  std::uint64_t leading_cells = 0;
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
