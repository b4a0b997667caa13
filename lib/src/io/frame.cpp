#include "clrecur/io/frame.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "io/cell.hpp"
#include "io/collector.hpp"
#include "io/duration.hpp"
#include "io/grid.hpp"

namespace clrecur::io {
namespace {

/// A column's numbers, or the dates that its words spell.
class ColumnValues {
 public:
  explicit ColumnValues(const FrameColumn& column) : column_(column) {
    constexpr std::size_t most_judged = 512;
    const auto judged = std::span(column.words).first(std::min(column.words.size(), most_judged));
    const std::vector<std::string_view> cells(judged.begin(), judged.end());
    if (std::ranges::count_if(cells, is_date) * 2 > std::ssize(cells)) dates_.emplace(cells);
  }

  [[nodiscard]] bool is_dated() const { return column_.dated || dates_; }
  [[nodiscard]] bool is_certain() const { return !dates_ || dates_->certain; }
  [[nodiscard]] double at(std::size_t row) const {
    if (dates_) return dates_->parse(column_.words[row]);
    return column_.numbers.empty() ? base::not_a_number : column_.numbers[row];
  }

 private:
  const FrameColumn& column_;
  std::optional<DateStyle> dates_;
};

/// Nobody reads notes on a table in memory, so what is left out on its values alone is a caution.
std::vector<std::size_t> choose_signals(const std::vector<Column>& columns, Recording& told) {
  std::vector<std::size_t> signals;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].role != Role::axis) {
      signals.push_back(c);
    } else if (!columns[c].dated && !suggests_axis(columns[c].name)) {
      add_caution(told, "column-left-out",
                  describe_column(columns, c) +
                      " moves as a time or an index does, and is left out; pass an array to keep it");
    }
  }
  if (!signals.empty()) return signals;
  told = {};
  signals.resize(columns.size());
  std::iota(signals.begin(), signals.end(), std::size_t{0});
  return signals;
}

std::vector<std::size_t> places_of_rows(const Grid& grid) {
  std::vector<std::size_t> places;
  for (std::size_t sample = 0; !grid.holes.empty() && sample < grid.times.size(); ++sample) {
    if (grid.row_at(sample)) places.push_back(sample);
  }
  return places;
}

}  // namespace

FrameLayout lay_out_frame(std::span<const FrameColumn> columns, std::size_t rows) {
  if (rows == 0 || columns.empty()) return {};
  const std::vector<ColumnValues> values(columns.begin(), columns.end());
  std::vector<Column> described;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const bool dated = values[c].is_dated();
    described.push_back({.name = columns[c].name, .role = dated ? Role::axis : Role::signal, .dated = dated});
  }
  const auto value_at = [&](std::size_t row, std::size_t c) { return values[c].at(row); };
  const ColumnPeek peek = peek_into(rows, value_at);
  mark_axis_columns(described, peek, false);

  Recording told;
  FrameLayout layout{.signals = choose_signals(described, told)};
  if (const std::optional<TimeColumns> time = find_time_columns(described, layout.signals, peek)) {
    Grid grid = find_grid(times_of_rows(*time, rows, value_at), time->kind, {}, told);
    layout.places = places_of_rows(grid);
    layout.time_column = time->columns.front();
    // Times of day are not dates in January 1970.
    constexpr double longest_clock = 10 * day_seconds;
    layout.dated = columns[layout.time_column].dated || time->kind == TimeKind::date_parts ||
                   grid.is_unpacked ||
                   (time->kind == TimeKind::date && std::abs(grid.times.front()) > longest_clock);
    const bool known =
        std::isfinite(grid.times.front() + grid.times.back()) && values[layout.time_column].is_certain();
    const bool is_ordered = std::ranges::is_sorted(grid.times) ||
                            (layout.dated && std::ranges::is_sorted(grid.times, std::greater()));
    if (time->is_axis && known && is_ordered) layout.times = std::move(grid.times);
  }
  layout.cautions = std::move(told.cautions);
  return layout;
}

}  // namespace clrecur::io
