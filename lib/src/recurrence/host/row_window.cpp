#include "recurrence/host/row_window.hpp"

#include <algorithm>
#include <optional>

#include "base/arithmetic.hpp"

namespace clrecur::recurrence::host {

RowWindow::RowWindow(const Samples& samples, const Plot& plot, const Area& area)
    : kernels_(samples.kernels()),
      plot_(plot),
      shortcuts_(samples.shortcuts()),
      strips_{Strip(samples, plot.task, area), Strip(samples, plot.task, area)},
      blank_(1, plot.task.columns),
      packed_(rows_.size(), plot.task.columns),
      origins_(2 * blank_.pitch()),
      packed_origins_(origins_.size()),
      scratch_(origins_.size()) {
  for (std::size_t half = 0; half < origins_.size(); ++half) origins_[half] = base::uint32(32 * half);
}

void RowWindow::start(std::size_t first, std::size_t end) {
  next_row_ = first;
  end_ = end;
  rows_.fill(blank_[0]);
  place_ = rows_.size() - 1;
  cells_ = {blank_[0], blank_[0], blank_[0], {0, 0, origins_.data()}};
}

void RowWindow::move_down() {
  if (++place_ == rows_.size()) next_strip();
  cells_.now = read_rows_[place_];
  cells_.previous = read_rows_[place_ - 1];
  cells_.earlier = read_rows_[place_ - 2];
}

void RowWindow::next_strip() {
  current_ = 1 - current_;
  strips_[current_].find_recurrences(plot_.rules, next_row_, std::min(strip_rows, end_ - next_row_));
  next_row_ += strip_rows;
  place_ = 2;
  std::copy_n(rows_.end() - 2, 2, rows_.begin());
  for (std::size_t row = 0; row < strip_rows; ++row) rows_[2 + row] = strips_[current_][row];
  read_rows_ = rows_;
  cells_.halves = {2 * std::min(strips_[0].first_word(), strips_[1].first_word()),
                   2 * std::max(strips_[0].end_word(), strips_[1].end_word()) + 1, origins_.data()};

  const std::size_t all = cells_.halves.end - cells_.halves.first;
  if (!takes(shortcuts_, all > 4 * most_lanes)) return;
  const std::optional<std::size_t> kept =
      kernels_.pack(rows_, cells_.halves, shortcuts_ == Shortcuts::all ? SIZE_MAX : all * 3 / 4,
                    {packed_[0], packed_.pitch(), packed_origins_.data(), scratch_.data()});
  if (!kept) return;
  for (std::size_t row = 0; row < read_rows_.size(); ++row) read_rows_[row] = packed_[row];
  cells_.halves = {0, *kept, packed_origins_.data()};
}

}  // namespace clrecur::recurrence::host
