#include "plot/axis.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "clrecur/error.hpp"
#include "plot/calendar_ticks.hpp"
#include "plot/page.hpp"

namespace clrecur::plot {
namespace {

constexpr double largest_double = std::numeric_limits<double>::max();

Extent with_linear_margin(Extent extent, Scale scale) {
  if (extent.empty()) extent = {0, 1};
  double margin = 0.1 * (extent.high / 2 - extent.low / 2);
  if (indistinct(extent.low, extent.high)) {
    const double size = std::abs(extent.low);
    margin = size < 1e-300 ? 1 : 0.1 * size;
    if (scale == Scale::whole_numbers) margin = std::max(margin, 1.0);
    margin *= 1.2;
  }
  return {std::max(extent.low - margin, -largest_double), std::min(extent.high + margin, largest_double)};
}

/// Spans at least a decade, so that there is a labelled tick.
Extent with_log_margin(Extent extent) {
  if (extent.empty()) extent = {1, 10};
  extent.high = std::min(std::max(extent.high, 10 * extent.low), largest_double);
  extent.low = std::min(extent.low, extent.high / 10);
  const double margin = std::exp(0.05 * (std::log(extent.high) - std::log(extent.low)));
  return {std::max(extent.low / margin, std::numeric_limits<double>::denorm_min()),
          std::min(extent.high * margin, largest_double)};
}

bool rises(std::span<const double> times) {
  const auto out_of_order = [](double earlier, double later) { return !(earlier < later); };
  return std::isfinite(times.front()) && std::isfinite(times.back()) &&
         std::adjacent_find(times.begin(), times.end(), out_of_order) == times.end();
}

/// Where `time` falls among rising `times`, by linear interpolation.
double sample_at(std::span<const double> times, double time) {
  const auto next = std::upper_bound(times.begin(), times.end(), time);
  if (next == times.begin()) return 0;
  const auto before = static_cast<double>(next - times.begin() - 1);
  if (next == times.end()) return before;
  const double earlier = *(next - 1);
  const double scale = std::isfinite(*next - earlier) ? 1 : 0.5;
  return before + (scale * time - scale * earlier) / (scale * *next - scale * earlier);
}

/// Where `seconds` fall among the samples from `first` to `last`, by linear interpolation.
double sample_on_clock(const TimeAxis& time, std::size_t first, std::size_t last, double seconds) {
  while (last - first > 1) {
    const std::size_t middle = first + (last - first) / 2;
    (time.clock(middle) <= seconds ? first : last) = middle;
  }
  const double step = time.clock(last) - time.clock(first);
  return static_cast<double>(first) +
         (step > 0 ? std::clamp((seconds - time.clock(first)) / step, 0.0, 1.0) : 0);
}

/// Gives the axis round dates or clock times, or for less than two seconds, fractions of a second.
bool mark_clock(Axis& axis, const TimeAxis& time, std::size_t first, std::size_t last,
                std::size_t max_ticks) {
  const double low = time.clock(first);
  const double high = time.clock(last);
  auto [marks, label] = calendar_ticks(low, high, max_ticks, time.time_of_day);
  if (label.empty()) return false;
  axis.ticks = {std::move(marks)};
  axis.label = label;
  if (axis.ticks.marks.empty()) {
    const double start = std::floor(low + 1e-6);
    axis.ticks = linear_ticks(low - start, high - start, {.max_count = max_ticks});
    for (Tick& tick : axis.ticks.marks) tick.value += start;
    axis.label = "Seconds after " + label;
  }
  for (Tick& tick : axis.ticks.marks) tick.value = sample_on_clock(time, first, last, tick.value);
  return true;
}

}  // namespace

std::size_t ticks_across(double length) {
  return static_cast<std::size_t>(std::clamp(length / 4.5 + 2, 3.0, 9.0));
}
std::size_t ticks_upward(double length) {
  return static_cast<std::size_t>(std::clamp(length / 2.4 + 2, 3.0, 7.0));
}

Axis axis_around(Extent extent, Scale scale, TickOptions options, std::string label) {
  const bool log = scale == Scale::log;
  const auto [low, high] = log ? with_log_margin(extent) : with_linear_margin(extent, scale);
  options.whole_numbers = scale == Scale::whole_numbers;
  const Ticks ticks = extent.empty() ? Ticks{} : (log ? log_ticks : linear_ticks)(low, high, options);
  return {low, high, log, ticks, std::move(label)};
}

void check_positive(std::string_view option, std::optional<double> value, double least) {
  if (!value || (*value >= least && std::isfinite(*value))) return;
  throw OptionError(mention(option) + fmt::format(" must be positive and finite, not {}", *value));
}

TimeTicks time_ticks(const TimeAxis& time, std::size_t first, std::size_t count, std::size_t most) {
  if (count == 0) return {};
  const Axis axis = sample_axis(time, first, count, most);
  TimeTicks ticks{.title = axis.ticks.note.empty() ? axis.label : axis.label + "   " + axis.ticks.note};
  for (const Tick& tick : axis.ticks.marks) {
    ticks.samples.push_back(tick.value);
    ticks.labels.push_back(tick.label);
  }
  return ticks;
}

Axis sample_axis(const TimeAxis& time, std::size_t first, std::size_t count, std::size_t max_ticks) {
  check_positive("sampling_rate", time.sampling_rate);
  const auto from = static_cast<double>(first);
  const double to = from + static_cast<double>(count - 1);
  Axis axis{from - 0.5, to + 0.5};
  if (time.clock && mark_clock(axis, time, first, first + count - 1, max_ticks)) return axis;

  const bool has_times = time.times.size() >= first + count && rises(time.times.subspan(first, count));
  if (has_times) {
    const std::span<const double> times = time.times.subspan(first, count);
    axis.ticks = linear_ticks(times.front(), times.back(), {.max_count = max_ticks});
    for (Tick& tick : axis.ticks.marks) tick.value = from + sample_at(times, tick.value);
    axis.label = either(time.label, "Time");
    return axis;
  }

  const double rate = time.sampling_rate.value_or(1);
  const double earliest = time.start + from / rate;
  const double latest = time.start + to / rate;
  if (!std::isfinite(earliest) || !std::isfinite(latest)) {
    throw OptionError(
        fmt::format("a start of {} and a sampling rate of {} give no finite times", time.start, rate));
  }
  const bool whole = !time.sampling_rate && time.start == std::floor(time.start);
  axis.ticks = linear_ticks(earliest, latest, {.max_count = max_ticks, .whole_numbers = whole});
  for (Tick& tick : axis.ticks.marks) tick.value = std::clamp((tick.value - time.start) * rate, from, to);
  // A label that came with unusable times would misname these numbers.
  axis.label = either(time.times.empty() ? time.label : "", time.sampling_rate ? "Time (s)" : "Sample");
  return axis;
}

}  // namespace clrecur::plot
