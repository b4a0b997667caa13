// What the numbers of a time axis count, and whether they are dates.
#include <cmath>

#include "clrecur/io/time.hpp"
#include "io/duration.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// "Elapsed", "time" and "ms" of "Elapsed_time (ms)".
std::vector<std::string_view> words_in(std::string_view name) {
  const auto is_of_word = [](char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; };
  std::vector<std::string_view> words;
  for (auto from = name.begin(); from != name.end();) {
    from = std::find_if(from, name.end(), is_of_word);
    const auto to = std::find_if_not(from, name.end(), is_of_word);
    if (from != to) words.emplace_back(from, to);
    from = to;
  }
  return words;
}

bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(words_in(name), [&](std::string_view word) { return is_one_of(word, wanted); });
}

/// The first unit that a name states, as in "day of year". "Time (10 ms)" states none that is known.
std::optional<double> stated_unit(std::string_view name) {
  if (std::ranges::any_of(name, is_digit)) return std::nullopt;
  for (const std::string_view word : words_in(name)) {
    if (const auto unit = unit_seconds(word)) return unit;
  }
  return std::nullopt;
}

/// Takes a name such as "days since 2024-01-31" or "time (seconds since 12:30:05)".
bool take_origin(Recording& recording) {
  constexpr std::string_view since = " since ";
  const std::string_view name = recording.time_name;
  const std::size_t place = name.find(since);
  if (place == std::string_view::npos) return false;
  recording.seconds_per_unit = stated_unit(name.substr(0, place));
  std::string_view origin = name.substr(place + since.size());
  origin = trim(origin.substr(0, origin.find_first_of(")]")));
  const auto instant = parse_instant(origin);
  // Only a year in front tells the day from the month.
  const bool is_certain = is_time_of_day(origin) || origin.find_first_of("-/") == 4;
  if (!instant || !is_certain || !recording.seconds_per_unit) return true;
  recording.utc_offset = zone_of(origin);
  recording.epoch = instant->count() + recording.utc_offset.value_or(0);
  if (is_time_of_day(origin)) recording.calendar = Calendar::time_of_day;
  return true;
}

struct AxisValues {
  double first;
  double last;
  double step;
};

/// Seconds, or a decimal fraction of them, from 1970 to a time between 1998 and 2039.
bool take_unix_time(Recording& recording, const AxisValues& axis) {
  for (const double unit : {1.0, 1e-3, 1e-6, 1e-9}) {
    if (recording.seconds_per_unit.value_or(unit) != unit) continue;
    if (axis.first * unit < 9e8 || axis.last * unit > 2.2e9) continue;
    // Microseconds since a device was switched on get as large, but take odd steps.
    if (axis.step * unit > 60 && std::fmod(std::round(axis.step * unit), 60) != 0) continue;
    recording.seconds_per_unit = unit;
    recording.epoch = recording.utc_offset = 0;
    return true;
  }
  return false;
}

bool holds_date_digits(const Recording& recording, const AxisValues& axis, std::size_t length) {
  const auto is_date = [](double digits) {
    const double year = digits / (digits < 1e6 ? 100 : 1e4);
    return year >= 1600 && year < 2200 && !std::isnan(digits_start(digits));
  };
  // A counter may pass for the days of one month, but it does not jump to the next.
  if (recording.times.empty() && !has_word(recording.time_name, {"date", "datum"})) return false;
  for (std::size_t i = 0; i < length; ++i) {
    if (!is_date(recording.time(i))) return false;
  }
  return (axis.first < 1e6) == (axis.last < 1e6);
}

bool holds_years(const Recording& recording, const AxisValues& axis) {
  const std::string& name = recording.time_name;
  if (has_word(name, {"age", "ago", "before", "bp"}) || axis.last < 1600 || axis.last > 2400) return false;
  if (recording.seconds_per_unit) return recording.seconds_per_unit == year_seconds && axis.first >= 1;
  const auto has_steps = [&](double in_a_year) { return std::abs(axis.step * in_a_year - 1) < 0.05; };
  const double start_of_file = axis.first - static_cast<double>(recording.first_sample) * axis.step;
  return start_of_file >= 1600 && (has_word(name, {"date"}) || has_steps(1) || has_steps(4) || has_steps(12));
}

}  // namespace

void interpret_time_axis(Recording& recording, std::string_view time_unit) {
  check_time_unit(time_unit);
  const std::string& name = recording.time_name;
  const std::size_t length = recording.times.empty() ? recording.length() : recording.times.size();
  if (name.empty() || length == 0 || (!recording.sampling_rate && length < 2)) return;
  if (recording.seconds_per_unit || take_origin(recording)) return;
  recording.seconds_per_unit = stated_unit(name);
  if (!recording.seconds_per_unit) recording.seconds_per_unit = unit_seconds(time_unit);
  if (recording.epoch) return;
  const bool is_time =
      has_word(name, {"t", "time", "times", "timestamp", "timestamps", "date", "datetime", "datum", "zeit"});
  if (!recording.seconds_per_unit && !is_time) return;

  const AxisValues axis{recording.time(0), recording.time(length - 1), recording.time(1) - recording.time(0)};
  if (holds_years(recording, axis)) {
    if (!recording.seconds_per_unit) recording.notes.emplace_back("the time column is read as years");
    recording.calendar = Calendar::years;
    recording.seconds_per_unit = year_seconds;
  } else if (holds_date_digits(recording, axis, length) &&
             recording.seconds_per_unit.value_or(day_seconds) >= day_seconds) {
    recording.calendar = Calendar::digits;
  } else if (take_unix_time(recording, axis)) {
    recording.notes.emplace_back("the time column is read as Unix time");
  }
}

std::span<const std::string_view> value_names(Calendar) {
  static constexpr std::string_view names[] = {"epoch", "time-of-day", "years", "digits"};
  return names;
}

}  // namespace clrecur::io
