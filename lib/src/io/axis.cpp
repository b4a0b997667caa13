#include "io/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// "Time" of "Time (s)", "time_ms" and "Time/s".
std::string_view first_word(std::string_view name) {
  return name.substr(0, std::find_if_not(name.begin(), name.end(), is_letter) - name.begin());
}

bool names_time(std::string_view name) {
  return is_one_of(first_word(name), {"time", "times", "timestamp", "datetime", "date", "elapsed", "t", "sec",
                                      "secs", "seconds", "zeit", "datum", "temps", "tiempo", "fecha"});
}

/// A name that settles it, even if the values repeat or fall.
bool names_axis(std::string_view name) {
  return is_one_of(trim(name.substr(0, name.find_first_of("(["))),
                   {"time", "timestamp", "datetime", "date", "year", "month", "day", "hour", "minute",
                    "index", "unnamed: 0", "zeit", "datum", "jahr", "monat"});
}

/// A name that may also be a signal's, as T is a temperature's.
bool may_name_axis(std::string_view name) {
  return names_time(name) ||
         is_one_of(first_word(name),
                   {"year", "yr", "day", "hours", "minutes", "ms",    "age",  "depth", "sample", "n",    "i",
                    "idx",  "id", "no",  "nr",    "row",     "frame", "step", "trial", "beat",   "epoch"});
}

struct Trend {
  bool rising = false;    ///< never falls, and ends higher
  bool strictly = false;  ///< rises at every step
  double even_step = 0;   ///< the step that nearly all rows take, or 0
};

Trend trend_of(const std::vector<double>& values) {
  if (values.size() < 2) return {};
  Trend trend{.rising = values.back() > values.front(), .strictly = true};
  const double first_step = values[1] - values[0];
  std::size_t even = 0;
  bool one_way = true;
  for (std::size_t k = 1; k < values.size(); ++k) {
    const double step = values[k] - values[k - 1];
    trend.rising = trend.rising && step >= 0;
    trend.strictly = trend.strictly && step > 0;
    one_way = one_way && step * first_step > 0;
    even += std::abs(step - first_step) <= 0.01 * std::abs(first_step) ? 1 : 0;
  }
  if (values.size() >= 3 && one_way && even * 10 >= (values.size() - 1) * 9) trend.even_step = first_step;
  return trend;
}

void note_jumps(Recording& recording, const std::vector<double>& times) {
  const double span = times.back() - times.front();
  std::vector<double> steps;
  for (std::size_t k = 1; k < std::min<std::size_t>(times.size(), 1000); ++k) {
    steps.push_back(std::abs(times[k] - times[k - 1]));
  }
  std::sort(steps.begin(), steps.end());
  const double usual = std::copysign(steps[(steps.size() - 1) / 2], span);
  std::size_t jumps = 0;
  std::size_t first_jump = 0;
  for (std::size_t k = 1; k < times.size(); ++k) {
    if (std::abs(times[k] - times[k - 1] - usual) <= 0.6 * std::abs(usual)) continue;
    if (jumps++ == 0) first_jump = k;
  }
  if (span < 0) recording.notes.emplace_back("time runs backward; the samples are taken in the file's order");
  if (jumps == 0) return;
  recording.notes.push_back(fmt::format(
      "time takes {}, the first from {:.10g} to {:.10g}; the samples are analysed as if evenly spaced",
      counted(jumps, "irregular step"), times[first_jump - 1], times[first_jump]));
}

}  // namespace

void mark_axis_columns(std::vector<Column>& columns, const ColumnPeek& peek, bool flatten) {
  for (std::size_t c = 0; c < columns.size(); ++c) {
    Column& column = columns[c];
    if (column.role != Role::signal) continue;
    if (names_axis(column.name) || (may_name_axis(column.name) && trend_of(peek(c)).rising)) {
      column.role = Role::axis;
    }
  }
  // A lone column is the signal, even if it is a ramp.
  if (std::count_if(columns.begin(), columns.end(), [](const Column& c) { return c.role != Role::empty; }) <
      2) {
    return;
  }
  // Values alone tell only at the table's edges, where people put such a column.
  const auto has_role = [&](Role role) {
    return std::count_if(columns.begin(), columns.end(), [&](const Column& c) { return c.role == role; });
  };
  for (const std::size_t c : {std::size_t{0}, columns.size() - 1}) {
    if (columns[c].role != Role::signal || has_role(Role::signal) < 2) continue;
    if (c > 0 && (flatten || has_role(Role::axis) > 0)) continue;
    const std::vector<double> values = peek(c);
    const Trend trend = trend_of(values);
    const bool event_times = c == 0 && columns[c].name.empty() && trend.strictly && values.size() >= 12;
    // The first column of a ramp that is wrapped over lines rises too, but not by 1 as years do.
    if (flatten ? trend.even_step == 1 : trend.even_step != 0 || event_times) columns[c].role = Role::axis;
  }
}

std::optional<std::size_t> find_time_column(const std::vector<Column>& columns,
                                            const std::vector<std::size_t>& chosen) {
  std::vector<std::size_t> axes;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (columns[c].role == Role::axis) axes.push_back(c);
  }
  if (axes.size() > 1) std::erase_if(axes, [&](std::size_t c) { return !names_time(columns[c].name); });
  if (axes.size() != 1 || std::find(chosen.begin(), chosen.end(), axes[0]) != chosen.end())
    return std::nullopt;
  return axes.front();
}

void set_times(Recording& recording, std::vector<double> times, std::string name) {
  if (times.size() < 2 ||
      !std::all_of(times.begin(), times.end(), [](double t) { return std::isfinite(t); })) {
    return;
  }
  const double step = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  // The tolerance allows for times that were rounded when they were written.
  bool even = step > 0 && std::isnormal(1 / step);
  for (std::size_t k = 0; even && k < times.size(); ++k) {
    even = std::abs(times[k] - times.front() - static_cast<double>(k) * step) <= 0.15 * step;
  }
  if (even) {
    recording.sampling_rate = 1 / step;
    recording.start_time = times.front();
  } else {
    note_jumps(recording, times);
    if (!std::is_sorted(times.begin(), times.end()) || times.front() == times.back()) return;
    recording.times = std::move(times);
  }
  recording.time_name = name.empty() ? "time" : std::move(name);
}

void set_sampling_rate(Recording& recording, double rate, const SampleRange& range, double start,
                       std::string name) {
  recording.sampling_rate = rate / static_cast<double>(range.step);
  recording.start_time = start + static_cast<double>(range.first) / rate;
  recording.times.clear();
  recording.time_name = std::move(name);
}

}  // namespace clrecur::io
