// Ranges of samples that are given in time, such as "580s:680s" and "1950-01:1979-12".
#include <fmt/core.h>

#include <cmath>

#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/duration.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

struct RangeEnd {
  enum class Kind { on_axis, date, time_of_day } kind = Kind::on_axis;
  double seconds = 0;
  /// Of the month or the day that it names.
  double length = 0;
  std::optional<double> zone;
};

struct TimeRange {
  std::optional<RangeEnd> from;
  std::optional<RangeEnd> to;
  std::size_t step = 1;
  std::optional<double> step_seconds;
};

/// Splits at the colons that are not those of a clock time.
std::vector<std::string> range_parts(std::string_view text) {
  std::vector<std::string> parts;
  for (const std::string_view piece : base::split_at(text, ':')) {
    const bool is_field =
        piece.size() >= 2 && is_digit(piece[0]) && (piece.size() == 2 || !is_digit(piece[2]));
    if (is_field && !parts.empty()) {
      const std::string longer = fmt::format("{}:{}", parts.back(), piece);
      const std::string_view instant = std::string_view(longer).substr(longer.starts_with('T') ? 1 : 0);
      const bool is_clock = longer.starts_with('T') || longer.find('-') == 4;
      if (is_clock && (parse_instant(instant) || parse_instant(fmt::format("{}:00", instant)))) {
        parts.back() = longer;
        continue;
      }
    }
    parts.emplace_back(piece);
  }
  return parts;
}

std::optional<RangeEnd> parse_end(std::string_view text, const Message& option) {
  if (text.empty()) return std::nullopt;
  if (!is_in_time(text)) {
    throw OptionError(
        option +
        fmt::format(" mixes a time with the number {}: give both ends a unit, as in 10s:70s", excerpt(text)));
  }
  const bool is_clock_time = text.starts_with('T');
  if (!is_clock_time && text.find('-') != 4) {
    const double sign = consume(text, "-") ? -1 : 1;
    return RangeEnd{.seconds = sign * parse_duration(text, option)};
  }
  const auto instant = parse_instant(text.substr(is_clock_time ? 1 : 0));
  if (!instant) {
    throw OptionError(
        option +
        fmt::format(" expects a date such as 1975-01, 2024-01-31T12:30 or T12:30, not {}", excerpt(text)));
  }
  RangeEnd end{is_clock_time ? RangeEnd::Kind::time_of_day : RangeEnd::Kind::date, instant->count(), 0,
               zone_of(text)};
  if (contains(text, ':')) return end;
  const std::chrono::year_month_day day = day_of(end.seconds);
  const bool is_month = std::ranges::count(text, '-') == 1;
  end.length = day_seconds * (is_month ? unsigned{(day.year() / day.month() / std::chrono::last).day()} : 1);
  return end;
}

TimeRange parse_time_range(std::string_view text, const Message& option) {
  const std::vector<std::string> parts = range_parts(text);
  const Message given = option + " " + excerpt(text);
  if (parts.size() < 2 || parts.size() > 3)
    throw OptionError(given + " is not a range such as 1:5000 or 10s:70s");
  TimeRange range{parse_end(parts[0], option), parse_end(parts[1], option)};
  if (range.from && range.to && range.from->kind == range.to->kind &&
      range.to->kind != RangeEnd::Kind::time_of_day &&
      range.to->seconds + range.to->length < range.from->seconds) {
    throw OptionError(given + " ends before it starts");
  }
  if (parts.size() == 2) return range;
  if (const auto step = parse_count(parts[2])) {
    range.step = *step;
  } else {
    range.step_seconds = parse_duration(parts[2], option);
  }
  if (range.step == 0 || range.step_seconds == 0) throw OptionError(given + ": the step must be at least 1");
  return range;
}

/// Where a time on the axis lies among Timeline::seconds(). Years and Unix time count from the first sample.
double axis_seconds(const Timeline& line, double seconds) {
  const Recording& axis = line.recording();
  if (!line.has_clock()) return seconds;
  if (axis.calendar == Calendar::years && seconds / year_seconds >= std::floor(axis.time(0)))
    return seconds - 1970 * year_seconds;
  const bool starts_at_epoch = axis.epoch && (*axis.epoch != 0 || !axis.utc_offset);
  return seconds + (starts_at_epoch ? *axis.epoch : line.seconds(0));
}

/// The times that count as this end, from the first up to the second. A time of day is the next one `after`.
std::pair<double, double> times_of(const RangeEnd& end, const Timeline& line, double step, double after,
                                   const Message& option) {
  if (end.kind == RangeEnd::Kind::on_axis) {
    const double seconds = axis_seconds(line, end.seconds);
    return {seconds - step / 2, seconds + step / 2};
  }
  if (end.kind == RangeEnd::Kind::date ? !line.has_dates() : !line.has_clock()) {
    throw InputError(option +
                     " is given in dates or clock times, which the series lacks: give durations, as in "
                     "10s:70s, or count samples");
  }
  constexpr double slack = 1e-6;
  double seconds = end.seconds + (end.zone ? line.recording().utc_offset.value_or(*end.zone) : 0);
  if (end.kind == RangeEnd::Kind::time_of_day) {
    seconds += std::ceil((after - step - seconds) / day_seconds) * day_seconds;
  }
  return {seconds - slack, seconds + std::max(end.length - slack, slack)};
}

}  // namespace

void check_time_range(std::string_view text, const Message& option) { parse_time_range(text, option); }

SampleSpan Timeline::span(std::string_view range, const Message& option, bool may_overhang) const {
  const TimeRange wanted = parse_time_range(range, option);
  const double step = known_spacing(option).step;
  const double earliest = seconds(0);
  const double latest = seconds(length_ - 1);
  const auto from =
      wanted.from ? times_of(*wanted.from, *this, step, earliest, option) : std::pair(earliest, earliest);
  const auto to =
      wanted.to ? times_of(*wanted.to, *this, step, from.first, option) : std::pair(latest, latest + step);
  const std::size_t first = first_from(from.first);
  const std::size_t end = first_from(to.second);
  // A recording lasts until a step after its last sample, and its first one may lie a step after its start.
  const bool overhangs = from.second < earliest - step || to.first > latest + step;
  if (first >= end || (overhangs && !may_overhang)) {
    throw InputError(option +
                     fmt::format(" {} {}, which runs {}", excerpt(range),
                                 overhangs ? "reaches outside the series" : "holds no sample of the series",
                                 extent()));
  }
  const std::size_t stride = wanted.step_seconds ? count(*wanted.step_seconds, option) : wanted.step;
  return {first, (end - first - 1) / stride + 1, stride};
}

}  // namespace clrecur::io
