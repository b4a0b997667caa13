#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <numeric>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/duration.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// So many places stand for an uneven axis.
constexpr std::size_t probed_places = 1000;

/// The least of the first steps, in the axis' unit.
double first_step(const Recording& recording) {
  if (recording.sampling_rate) return 1 / *recording.sampling_rate;
  double step = base::infinity;
  for (std::size_t k = 1; k < std::min<std::size_t>(recording.times.size(), 4); ++k)
    step = std::min(step, recording.times[k] - recording.times[k - 1]);
  return step;
}

/// Decimal years are rounded, and may name the middle of a month or a day, so they go to its start.
double decimal_year_start(double time, double step) {
  if (step > 0.07) {
    const double months = std::floor(12 * time + 0.25);
    return day_start(std::floor(months / 12), std::fmod(months, 12) + 1);
  }
  const double year = std::floor(time);
  const double start = day_start(year, 1);
  const double into = (time - year) * (day_start(year + 1, 1) - start);
  return start + (step > 0.0015 ? std::floor(into / day_seconds + 0.25) * day_seconds : std::round(into));
}

using Microseconds = std::chrono::duration<std::int64_t, std::micro>;

/// `finest` is the unit that all the times of a series are multiples of.
std::string clock_text(Microseconds time, Microseconds finest) {
  const std::chrono::hh_mm_ss clock(time - std::chrono::floor<std::chrono::days>(time));
  const std::string text =
      fmt::format("{:02}:{:02}:{:02}.{:06}", clock.hours().count(), clock.minutes().count(),
                  clock.seconds().count(), clock.subseconds().count());
  return text.substr(0, finest >= std::chrono::seconds(1)        ? 8
                        : finest >= std::chrono::milliseconds(1) ? 12
                                                                 : 15);
}

std::string zone_text(std::optional<double> offset) {
  if (!offset) return "";
  const long minutes = std::lround(std::abs(*offset) / 60);
  return fmt::format("{}{:02}:{:02}", *offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

}  // namespace

bool Timeline::has_clock() const {
  const Recording& axis = *recording_;
  if (axis.times.empty() && !axis.sampling_rate) return false;
  return axis.calendar == Calendar::years || axis.calendar == Calendar::digits ||
         (axis.epoch && axis.seconds_per_unit);
}

double Timeline::seconds(std::size_t i) const {
  const Recording& axis = *recording_;
  if (axis.calendar == Calendar::years) return decimal_year_start(axis.time(i), first_step(axis));
  if (axis.calendar == Calendar::digits) return digits_start(std::round(axis.time(i)));
  return axis.epoch.value_or(0) + axis.time(i) * axis.seconds_per_unit.value_or(1);
}

std::string Timeline::date(std::size_t i) const {
  if (!has_clock()) return {};
  static const double earliest = day_start(1, 1);
  static const double latest = day_start(9999, 12, 31);
  const std::size_t probed =
      std::min<std::size_t>(recording_->times.empty() ? 4 : recording_->times.size(), 4);
  // Far from 1970, a double has no room for microseconds.
  const double resolution = std::abs(seconds(0)) > 4e9 || seconds(probed - 1) - seconds(0) >= 60 ? 1000 : 1;
  Microseconds finest = std::chrono::days(1);
  Microseconds time{};
  for (std::size_t k = 0; k <= probed; ++k) {
    const double exact = seconds(k < probed ? k : i);
    if (!(exact >= earliest && exact <= latest)) return {};
    const double whole = std::floor(exact);
    time = std::chrono::seconds(static_cast<std::int64_t>(whole)) +
           Microseconds(std::llround(std::round((exact - whole) * 1e6 / resolution) * resolution));
    finest = Microseconds(std::gcd(finest.count(), time.count()));
  }
  if (finest % std::chrono::milliseconds(1) != Microseconds(0)) finest = Microseconds(1);
  if (finest % std::chrono::seconds(1) != Microseconds(0))
    finest = std::min<Microseconds>(finest, std::chrono::milliseconds(1));
  std::string clock = clock_text(time, finest) + zone_text(recording_->utc_offset);
  if (!has_dates()) return clock;
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::floor<std::chrono::days>(time))};
  const std::string text =
      fmt::format("{:04}-{:02}-{:02}", int{day.year()}, unsigned{day.month()}, unsigned{day.day()});
  return finest == std::chrono::days(1) ? text : fmt::format("{}T{}", text, clock);
}

std::string Timeline::extent() const {
  if (has_clock()) return fmt::format("from {} to {}", date(0), date(length_ - 1));
  return fmt::format("from {:.10g}s to {:.10g}s", seconds(0), seconds(length_ - 1));
}

std::size_t Timeline::first_from(double time) const {
  std::size_t low = 0;
  for (std::size_t high = length_; low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    if (seconds(middle) < time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::optional<Timeline::Spacing> Timeline::measured_spacing() const {
  const Recording& axis = *recording_;
  if (axis.sampling_rate && axis.calendar != Calendar::digits && axis.times.empty()) {
    const double step = axis.seconds_per_unit.value_or(1) / *axis.sampling_rate;
    return std::isnormal(step) ? std::optional(Spacing{step, true}) : std::nullopt;
  }
  if ((axis.times.empty() && !axis.sampling_rate) || length_ < 2) return std::nullopt;
  const double first = seconds(0);
  const double mean = (seconds(length_ - 1) - first) / static_cast<double>(length_ - 1);
  if (!std::isnormal(mean) || mean < 0) return std::nullopt;
  // A clock's rounding and jitter do not add up, as the intervals of events do. Weekends are neither.
  const double tolerance = length_ >= 100 && !(has_dates() && mean > day_seconds / 2) ? 1 : 0.2;
  double stray = 0;
  for (std::size_t k = 1; stray <= tolerance && k < length_; ++k)
    stray = std::max(stray, std::abs((seconds(k) - first) / mean - static_cast<double>(k)));
  if (stray <= tolerance) return Spacing{mean, true, stray};

  std::vector<double> steps;
  const std::size_t count = std::min(length_ - 1, probed_places);
  for (std::size_t k = (length_ - 1 - count) / 2; steps.size() < count; ++k)
    steps.push_back(seconds(k + 1) - seconds(k));
  std::ranges::sort(steps);
  const double median = steps[(count - 1) / 2];
  // Time stamps that are coarser than the samples repeat.
  return Spacing{median > 0 ? median : mean, false};
}

std::optional<Timeline::Spacing> Timeline::spacing() const {
  if (!spacing_) spacing_ = measured_spacing();
  return spacing_;
}

Timeline::Spacing Timeline::known_spacing(const Message& option) const {
  const std::optional<Spacing> found = spacing();
  if (runs_backward())
    throw InputError(option +
                     " is given in time, but time runs backward: sort the rows by it, or count samples");
  if (!found) {
    throw InputError(option + " is given in time, but the series has no sampling rate: give that with " +
                     mention("sampling_rate") + ", or count samples");
  }
  if (!recording_->seconds_per_unit && !has_clock()) {
    throw InputError(
        option +
        fmt::format(" is given in time, but nothing tells what the axis {} counts: give that, as with ",
                    excerpt(recording_->time_name)) +
        mention("time_unit", "s") + ", or give " + mention("sampling_rate"));
  }
  return *found;
}

std::size_t Timeline::count(double duration, const Message& option) const {
  constexpr double most = 1e15;
  const auto [step, is_even, stray] = known_spacing(option);
  // Half a sample goes upward, whatever the last digit of the rate.
  auto nearest = static_cast<std::size_t>(std::min(duration / step + 0.500001, most));
  const std::size_t starts = is_even || nearest == 0 ? 0 : first_from(seconds(length_ - 1) - duration);
  if (starts > 0) {
    std::vector<std::size_t> counts;
    const std::size_t places = std::min(starts, probed_places);
    for (std::size_t k = 0; k < places; ++k) {
      const double from = seconds(k * starts / places);
      counts.push_back(first_from(from + duration - step / 2) - first_from(from));
    }
    std::ranges::sort(counts);
    nearest = counts[places / 2];
    const std::size_t low = counts[places / 4];
    const std::size_t high = counts[places * 3 / 4];
    if (high - low > std::max<std::size_t>(nearest / 10, 1)) {
      throw InputError(
          option +
          fmt::format(" lasts from {} to {} samples, since time takes uneven steps: count samples instead",
                      low, high));
    }
  }
  if (nearest == 0 && duration > 0)
    throw InputError(option + fmt::format(" is less than one sample at {}", rate_text(step)));
  return nearest;
}

double Timeline::period(double duration, const Message& option) const {
  const auto whole = static_cast<double>(count(duration, option));
  if (length_ < 2 || whole == 0) return whole;
  const double exact = duration * static_cast<double>(length_ - 1) / (seconds(length_ - 1) - seconds(0));
  const double drift = std::abs(exact - std::round(exact)) * static_cast<double>(length_) / exact;
  return drift < 0.5 ? std::round(exact) : exact;
}

void crop(Recording& recording, const SampleSpan& span) {
  const auto keep = [&](std::vector<double>& values, std::size_t width) {
    if (values.empty()) return;
    for (std::size_t k = 0; k < span.count * width; ++k)
      values[k] = values[(span.first + k / width * span.step) * width + k % width];
    values.resize(span.count * width);
    values.shrink_to_fit();
  };
  if (recording.sampling_rate) {
    recording.start_time = recording.time(span.first);
    *recording.sampling_rate /= static_cast<double>(span.step);
  }
  recording.first_sample += span.first;
  keep(recording.values, recording.channels);
  keep(recording.times, 1);
}

}  // namespace clrecur::io
