#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "recurrence/terms/job.hpp"

namespace clrecur::recurrence {

enum class Cell : std::uint8_t { invalid, blank, recurrent };

/// Takes the rows of a plot in order, with no band applied, and counts the lines that a request names.
class TwinLineCounter {
 public:
  TwinLineCounter(const Task& task, const LineRequest& request);

  /// `cells(first, count)` gives that part of the row. Only the cells of wanted lines are asked for.
  using RowPart = std::function<std::vector<Cell>(std::size_t first_column, std::size_t count)>;
  void add_row(std::size_t i, const RowPart& cells);
  [[nodiscard]] LineCounts counts() const;

 private:
  void extend_diagonals(std::size_t i, std::size_t first_column, std::span<const Cell> cells);
  void count_verticals(const std::vector<Cell>& row);

  Task task_;
  LineRequest request_;
  std::vector<LineRange> lags_;                                     // of the wanted diagonals
  std::vector<std::uint64_t> diagonal_, border_, vertical_, gaps_;  // by length
  std::vector<std::size_t> open_runs_;                              // by lag + rows - 1
  std::vector<DiagonalCount> profile_;
};

/// The lags of these diagonals; in a symmetric plot those from `least_mirrored` on, and their mirror images.
std::vector<LineRange> lags_of(const Task& task, const LineRange& diagonals, bool symmetric,
                               std::int64_t least_mirrored);

inline bool in_band(std::size_t i, std::size_t j, std::size_t band) { return (i > j ? i - j : j - i) < band; }

}  // namespace clrecur::recurrence
