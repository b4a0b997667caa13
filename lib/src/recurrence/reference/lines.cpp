#include "recurrence/reference/lines.hpp"

#include "recurrence/terms/histogram.hpp"

namespace clrecur::recurrence {

std::vector<LineRange> lags_of(const Task& task, const LineRange& diagonals, bool symmetric,
                               std::int64_t least_mirrored) {
  const auto longest = static_cast<std::int64_t>(task.slots());
  if (!symmetric) return {diagonals.within(-longest, longest)};
  const LineRange above = diagonals.within(1, longest);
  return {diagonals.within(least_mirrored, longest), {1 - above.end, 1 - above.first}};
}

TwinLineCounter::TwinLineCounter(const Task& task, const LineRequest& request)
    : task_(task),
      request_(request),
      lags_(lags_of(task, request.diagonals, request.symmetric, 1)),
      diagonal_(task.slots()),
      border_(task.slots()),
      vertical_(task.slots()),
      gaps_(task.slots()),
      open_runs_(task.rows + task.columns - 1),
      profile_(request.profile ? open_runs_.size() : 0) {
  std::int64_t lag = 1 - static_cast<std::int64_t>(task.rows);
  for (DiagonalCount& diagonal : profile_) diagonal.lag = lag++;
}

void TwinLineCounter::add_row(std::size_t i, const RowPart& cells) {
  const auto line = static_cast<std::int64_t>(i);
  const bool whole = request_.verticals.contains(line);
  std::vector<Cell> row = whole ? cells(0, task_.columns) : std::vector<Cell>();
  for (const LineRange& wanted : lags_) {
    const LineRange lags = wanted.within(-line, static_cast<std::int64_t>(task_.columns) - line);
    const auto first = static_cast<std::size_t>(line + lags.first);
    const auto count = static_cast<std::size_t>(lags.end - lags.first);
    if (count == 0) continue;
    if (whole) {
      extend_diagonals(i, first, std::span(row).subspan(first, count));
    } else {
      extend_diagonals(i, first, cells(first, count));
    }
  }
  for (std::size_t j = 0; j < row.size(); ++j) {
    if (row[j] == Cell::recurrent && in_band(i, j, request_.vertical_band)) row[j] = Cell::blank;
  }
  count_verticals(row);
}

void TwinLineCounter::extend_diagonals(std::size_t i, std::size_t first_column, std::span<const Cell> cells) {
  for (std::size_t j = first_column; j < first_column + cells.size(); ++j) {
    if (in_band(i, j, request_.diagonal_band)) continue;
    const Cell cell = cells[j - first_column];
    const std::size_t diagonal = j + task_.rows - 1 - i;
    const bool recurs = cell == Cell::recurrent;
    if (request_.profile) {
      profile_[diagonal].recurrent_cells += recurs ? 1 : 0;
      profile_[diagonal].counted_cells += cell != Cell::invalid ? 1 : 0;
    }
    std::size_t& run = open_runs_[diagonal];
    if (recurs) ++run;
    const bool leaves_plot = i + 1 == task_.rows || j + 1 == task_.columns;
    if (run == 0 || (recurs && !leaves_plot)) continue;
    const bool at_border = recurs || run == std::min(i, j);
    ++(request_.border && at_border ? border_ : diagonal_)[run];
    run = 0;
  }
}

void TwinLineCounter::count_verticals(const std::vector<Cell>& row) {
  struct CellRun {
    Cell kind;
    std::size_t length;
  };
  std::vector<CellRun> stretches{{Cell::invalid, 0}};
  for (const Cell cell : row) {
    if (cell != stretches.back().kind) stretches.push_back({cell, 0});
    ++stretches.back().length;
  }
  stretches.push_back({Cell::invalid, 0});

  const auto run_at = [&](std::size_t place) {
    return stretches[place].kind == Cell::recurrent ? stretches[place].length : 0;
  };
  for (std::size_t place = 1; place + 1 < stretches.size(); ++place) {
    const auto [kind, length] = stretches[place];
    if (kind == Cell::recurrent) ++vertical_[length];
    const std::size_t before = run_at(place - 1);
    const std::size_t after = run_at(place + 1);
    if (request_.gaps && kind == Cell::blank && (request_.border_gaps || (before > 0 && after > 0))) {
      ++gaps_[length + (request_.centres ? before / 2 + after / 2 : 0)];
    }
  }
}

LineCounts TwinLineCounter::counts() const {
  return {histogram_of(diagonal_), histogram_of(border_), histogram_of(vertical_), histogram_of(gaps_),
          profile_};
}

}  // namespace clrecur::recurrence
