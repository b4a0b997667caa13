#include "io/axis.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/io/time.hpp"
#include "io/calendar.hpp"
#include "io/duration.hpp"
#include "io/strings.hpp"
#include "io/trend.hpp"

namespace clrecur::io {
namespace {

/// "Time" of "Time (s)", "time_ms" and "Time/s".
std::string_view first_word(std::string_view name) {
  return name.substr(0, std::find_if_not(name.begin(), name.end(), is_letter) - name.begin());
}

std::string_view without_unit(std::string_view name) {
  return trim(name.substr(0, name.find_first_of("([")));
}

/// A name that settles it, unless the values move as a signal's do.
bool names_axis(std::string_view name) {
  return is_one_of(without_unit(name), {"time", "timestamp", "timestamps", "datetime", "date", "year",
                                        "month", "day", "hour", "minute", "zeit", "datum", "jahr", "monat"});
}

/// A word that may also name a signal, as T does a temperature.
bool may_name_axis(std::string_view word) {
  return is_one_of(word,
                   {"year", "yr", "day", "hours", "minutes", "ms",    "age",  "depth", "sample", "n",    "i",
                    "idx",  "id", "no",  "nr",    "row",     "frame", "step", "trial", "beat",   "epoch"});
}

bool mentions_time(std::string_view name) {
  const std::string lower = base::lower_case(name);
  return names_time(name) || lower.find("time") != std::string::npos ||
         lower.find("stamp") != std::string::npos;
}

bool mentions_count(std::string_view name) {
  for (; !name.empty(); name.remove_prefix(std::min(first_word(name).size() + 1, name.size()))) {
    if (may_name_axis(first_word(name)) || is_one_of(first_word(name), {"index", "counter"})) return true;
  }
  return false;
}

/// R and pandas leave the name of the row numbers out of a header.
bool names_rows(const std::vector<Column>& columns, std::size_t c) {
  const std::string& name = columns[c].name;
  return same_word(name, "unnamed: 0") || (c == 0 && name.empty() && !columns.back().name.empty());
}

bool is_axis_by_name(const std::vector<Column>& columns, std::size_t c, const Trend& trend) {
  const std::string& name = columns[c].name;
  if (names_axis(name)) return trend.is_orderly();
  if (names_rows(columns, c)) return trend.whole ? !trend.repeats() : trend.rises();
  // A price index rises too.
  if (same_word(without_unit(name), "index") && c == 0 && trend.whole) return trend.is_orderly();
  if (same_word(without_unit(name), "index") && trend.rises() && trend.even >= 0.9) return true;
  return ((mentions_time(name) || may_name_axis(first_word(name))) && trend.rises()) ||
         ((mentions_time(name) || (mentions_count(name) && trend.whole)) && trend.ticks());
}

/// Seconds since 1970, or finer units: the rows span little of such a number.
bool holds_time_stamps(const Trend& trend) {
  return trend.count >= 12 && trend.rises() && trend.lowest >= 1e9 && trend.highest < 1.01 * trend.lowest;
}

/// Even steps, from which rows may be absent, or which were rounded.
bool is_ramp(const Trend& trend) {
  return trend.moves_one_way() && trend.count >= 3 && trend.even >= (trend.count >= 12 ? 0.45 : 0.9);
}

/// The first column may also hold the times of events, a clock with jitter or a counter that wraps.
bool leads_table(const Column& column, const Trend& trend) {
  const bool wraps =
      trend.whole && trend.ticks() && trend.step == 1 && trend.stays == 0 && trend.back * 30 < trend.forward;
  const bool rises = trend.rises() && trend.moves_one_way();
  return (wraps && trend.count >= 30) ||
         (rises && (column.name.empty() ? trend.count >= 12 : trend.count >= 30 && trend.near >= 0.9));
}

/// Weeks go no higher than 53.
bool is_day_of_year(const Trend& trend) { return trend.highest > 53 && trend.step == 1; }

/// Adjacent columns of year, month and so on, down to the one that changes from row to row; or none.
std::vector<std::size_t> find_date_parts(const std::vector<Column>& columns, const ColumnPeek& peek) {
  constexpr std::size_t columns_searched = 4;
  constexpr double ranges[][2] = {{1, 12}, {1, 31}, {0, 24}, {0, 59}, {0, 59}};
  for (std::size_t first = 0; first < std::min(columns.size(), columns_searched); ++first) {
    Trend last(peek(first));
    if (!last.whole || last.lowest < 1000 || last.highest > 2200 || !last.is_orderly()) continue;
    std::vector<std::size_t> parts{first};
    for (std::size_t k = 0; k < std::size(ranges); ++k) {
      if (!last.repeats() || parts.back() + 2 >= columns.size()) break;
      const Trend next(peek(parts.back() + 1));
      const bool counts_days = k == 0 && is_day_of_year(next);
      k += counts_days ? 1 : 0;
      const double lowest = ranges[k][0];
      const double highest = counts_days ? 366 : ranges[k][1];
      // Quarters do not fill a year as months do.
      const bool fills = last.lowest == last.highest || next.highest > highest / 2;
      if (!next.whole || next.lowest < lowest || next.highest > highest || !next.is_orderly() || !fills)
        break;
      parts.push_back(parts.back() + 1);
      last = next;
    }
    if (parts.size() > 1 && !last.repeats()) return parts;
  }
  return {};
}

/// Gives columns the role `axis`, but never the last signal on its values alone.
class AxisMarker {
 public:
  AxisMarker(std::vector<Column>& columns, const ColumnPeek& peek)
      : columns_(columns), peek_(peek), signals_(count_of(Role::signal)) {}

  void mark_by_names() {
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const bool has_name = !columns_[c].name.empty() || names_rows(columns_, c);
      if (is_signal(c) && has_name && is_axis_by_name(columns_, c, Trend(peek_(c)))) mark(c);
    }
  }

  /// Dates, time stamps and a count of the rows are told anywhere in a table.
  void mark_dates() {
    const std::vector<std::size_t> parts = find_date_parts(columns_, peek_);
    const Trend years(parts.empty() ? std::vector<double>() : peek_(parts.front()));
    for (const std::size_t c : parts) mark(c);
    for (std::size_t c = 0; c < columns_.size() && signals_ > 1; ++c) {
      if (!is_signal(c)) continue;
      const Trend trend(peek_(c));
      const bool decimal_years = !parts.empty() && trend.rises() && trend.lowest >= years.lowest &&
                                 trend.highest <= years.highest + 1;
      const bool counts_rows = trend.whole && trend.count >= 12 && trend.rises() && trend.stays == 0 &&
                               trend.step == 1 && trend.even >= 0.9 && count_of(Role::axis) > 0;
      if (decimal_years || counts_rows || holds_time_stamps(trend)) mark(c);
    }
  }

  /// Other values tell only at the table's edges, where people put such a column.
  void mark_edges(bool flatten) {
    const Trend first(peek_(0));
    const bool numbers_rows = is_ramp(first) && first.rises() && first.step == 1;
    // The first column of a ramp that is wrapped over lines rises too, but not by 1 as years do.
    if (signals_ > 1 && (flatten ? numbers_rows : is_ramp(first) || leads_table(columns_[0], first))) mark(0);
    // Beside words, row numbers are not the signal for want of another.
    const bool beside_words = count_of(Role::text) > 0 && count_of(Role::axis) == 0;
    if (beside_words && numbers_rows && (columns_[0].name.empty() || first.count >= 12)) mark(0);
    const std::size_t last = columns_.size() - 1;
    if (signals_ > 1 && !flatten && count_of(Role::axis) == 0 && is_ramp(Trend(peek_(last)))) mark(last);
  }

 private:
  [[nodiscard]] std::ptrdiff_t count_of(Role role) const {
    return std::ranges::count(columns_, role, &Column::role);
  }
  [[nodiscard]] bool is_signal(std::size_t c) const { return columns_[c].role == Role::signal; }
  void mark(std::size_t c) {
    if (!is_signal(c)) return;
    columns_[c].role = Role::axis;
    --signals_;
  }

  std::vector<Column>& columns_;
  const ColumnPeek& peek_;
  std::ptrdiff_t signals_;
};

TimeKind kind_of(const std::vector<Column>& columns, std::size_t c, const ColumnPeek& peek) {
  const std::string& name = columns[c].name;
  if (columns[c].dated) return TimeKind::date;
  if (names_rows(columns, c) || is_one_of(name, {"index", "id", "no", "nr", "row"})) {
    return Trend(peek(c)).whole ? TimeKind::row_number : TimeKind::number;
  }
  return name.empty() || mentions_time(name) ? TimeKind::number : TimeKind::counter;
}

}  // namespace

ColumnPeek peek_into(std::size_t rows, std::function<double(std::size_t, std::size_t)> value_at) {
  constexpr std::size_t runs = 16;
  constexpr std::size_t run_length = 32;
  const std::size_t stride = std::max(std::size_t{run_length}, rows / runs);
  return [rows, stride, value_at = std::move(value_at)](std::size_t column) {
    std::vector<double> values;
    for (std::size_t start = 0; start < rows; start += stride) {
      for (std::size_t i = start; i < std::min(rows, start + run_length); ++i)
        values.push_back(value_at(i, column));
      if (stride > run_length) values.push_back(base::not_a_number);
    }
    return values;
  };
}

void mark_axis_columns(std::vector<Column>& columns, const ColumnPeek& peek, bool flatten) {
  AxisMarker marker(columns, peek);
  marker.mark_by_names();
  if (columns.size() < 2) return;
  if (!flatten) marker.mark_dates();
  marker.mark_edges(flatten);
}

bool names_time(std::string_view name) {
  return is_one_of(first_word(name), {"time", "times", "timestamp", "datetime", "date", "elapsed", "t", "sec",
                                      "secs", "seconds", "zeit", "datum", "temps", "tiempo", "fecha"});
}

double TimeColumns::date(std::span<const double> parts) const {
  if (!counts_days) return date_of(parts);
  std::array<double, 6> all{parts[0], 1, 1};
  std::ranges::copy(parts.subspan(2), all.begin() + 3);
  return date_of(all) + (parts[1] - 1) * day_seconds;
}

bool suggests_axis(std::string_view name) {
  return names_axis(name) || mentions_time(name) || mentions_count(name) || same_word(name, "unnamed: 0");
}

std::optional<TimeColumns> find_time_columns(const std::vector<Column>& columns,
                                             const std::vector<std::size_t>& chosen, const ColumnPeek& peek) {
  std::vector<std::size_t> axes;
  std::vector<std::size_t> dated;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].role == Role::axis) axes.push_back(c);
    if (columns[c].role == Role::axis && columns[c].dated) dated.push_back(c);
  }
  const bool several = axes.size() > 1;
  if (several) std::erase_if(axes, [&](std::size_t c) { return !mentions_time(columns[c].name); });
  TimeColumns found;
  if (axes.size() == 1 && (dated.size() < 2 || !columns[axes[0]].dated)) {
    found = {axes, kind_of(columns, axes[0], peek)};
  } else if (!dated.empty()) {
    dated.resize(std::min<std::size_t>(dated.size(), 2));
    found = {dated, TimeKind::date};
  } else if (auto parts = several ? find_date_parts(columns, peek) : axes; !parts.empty()) {
    found = {std::move(parts), TimeKind::date_parts};
    found.counts_days = is_day_of_year(Trend(peek(found.columns[1])));
  } else if (!axes.empty()) {
    found = {{axes[0]}, kind_of(columns, axes[0], peek), false};
  }
  if (found.columns.empty() || std::ranges::find_first_of(chosen, found.columns) != chosen.end()) return {};
  return found;
}

void set_times(Recording& recording, std::vector<double> times, std::string name) {
  if (times.size() < 2 ||
      !std::all_of(times.begin(), times.end(), [](double t) { return std::isfinite(t); })) {
    return;
  }
  const double step = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  // The tolerance allows for times that were rounded when they were written.
  bool even = step > 0 && std::isnormal(1 / step);
  double farthest = 0;
  for (std::size_t k = 0; even && k < times.size(); ++k) {
    farthest = std::max(farthest, std::abs(times[k] - times.front() - static_cast<double>(k) * step));
    even = farthest <= 0.15 * step;
  }
  if (even) {
    recording.sampling_rate = 1 / step;
    recording.start_time = times.front();
    // Even steps would miss the dates of months by days.
    if (farthest > 1e-6 && name.find(" since ") != std::string::npos) recording.times = std::move(times);
  } else {
    if (!std::is_sorted(times.begin(), times.end()) || times.front() == times.back()) return;
    recording.times = std::move(times);
  }
  recording.time_name = name.empty() ? "time" : std::move(name);
}

void set_dates(Recording& recording, std::vector<double> dates, const DateOrigin& origin) {
  const double unit = origin.has_clock ? 1 : day_seconds;
  const std::optional<double> zone = zone_of(origin.text);
  const Recording start{
      .sampling_rate = 1, .seconds_per_unit = unit, .epoch = origin.seconds + zone.value_or(0)};
  const std::string since = origin.text.empty() ? Timeline(start).date(0) : printable(origin.text);
  for (double& date : dates) date = (date - origin.seconds) / unit;
  std::string name = (origin.has_clock ? "seconds since " : "days since ") + since;
  if (dates.size() > 1 && std::ranges::adjacent_find(dates, std::not_fn(std::greater())) == dates.end()) {
    recording.times = std::move(dates);
    recording.time_name = std::move(name);
  } else {
    set_times(recording, std::move(dates), std::move(name));
  }
  if (recording.time_name.empty()) return;
  recording.seconds_per_unit = unit;
  recording.epoch = start.epoch;
  recording.utc_offset = zone;
  if (is_time_of_day(origin.text)) recording.calendar = Calendar::time_of_day;
}

void set_sampling_rate(Recording& recording, double rate, const SampleRange& range, double start,
                       std::string name) {
  recording.sampling_rate = rate / static_cast<double>(range.step);
  recording.start_time = start + static_cast<double>(range.first) / rate;
  recording.times.clear();
  recording.time_name = std::move(name);
}

}  // namespace clrecur::io
