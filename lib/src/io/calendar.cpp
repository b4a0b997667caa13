#include "io/calendar.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "base/arithmetic.hpp"
#include "io/date_forms.hpp"
#include "io/duration.hpp"

namespace clrecur::io {
namespace {

namespace chrono = std::chrono;

double seconds_of(chrono::sys_days day) {
  return static_cast<double>(day.time_since_epoch().count()) * day_seconds;
}

/// Each of the values converted; unset as soon as one gives NaN.
template <class Convert>
std::optional<std::vector<double>> convert_all(const std::vector<double>& values, const Convert& convert) {
  std::vector<double> converted;
  for (const double value : values) {
    if (std::isnan(converted.emplace_back(convert(value)))) return std::nullopt;
  }
  return converted;
}

/// Dates on one day of each month, or on its last.
std::optional<Scale> scale_of_months(const std::vector<double>& dates, chrono::day day) {
  const double clock = dates.front() - seconds_of(day_of(dates.front()));
  const auto time_at = [=](double place) {
    const auto month = chrono::year(0) / chrono::January + chrono::months(std::lround(place));
    return seconds_of(month / std::min(day, (month / chrono::last).day())) + clock;
  };
  auto places = convert_all(dates, [&](double date) {
    const chrono::year_month_day own = day_of(date);
    const double place = 12.0 * static_cast<int>(own.year()) + static_cast<unsigned>(own.month()) - 1;
    return time_at(place) == date ? place : base::not_a_number;
  });
  if (!places) return std::nullopt;
  return Scale{std::move(*places), time_at};
}

std::optional<Scale> scale_of_weekdays(const std::vector<double>& dates) {
  constexpr double hour = 3600;
  constexpr double week = 7 * day_seconds;
  const auto [earliest, latest] = std::ranges::minmax(dates);
  // A day starts shortly before its one sample, which summer time may move by an hour.
  const bool daily = std::ranges::adjacent_find(dates, [](double a, double b) {
                       return std::abs(a - b) < 20 * hour;
                     }) == dates.end();
  const double origin = daily ? earliest - 3 * hour : seconds_of(day_of(earliest));
  const auto weekday = [=](double date) {
    return static_cast<std::size_t>((date - origin) / day_seconds) % 7;
  };
  std::array<bool, 7> occurs{};
  for (const double date : dates) occurs[weekday(date)] = true;
  // A few weeks do not tell a free day from a gap, unless it is the weekend.
  const std::size_t saturday =
      static_cast<std::size_t>((chrono::Saturday - chrono::weekday(day_of(earliest))).count());
  const bool has_weekend = !occurs[saturday] && !occurs[(saturday + 1) % 7];
  std::vector<double> working;
  std::array<double, 7> free_before{};
  for (std::size_t d = 0; d < 7; ++d) {
    free_before[d] = static_cast<double>(d - working.size());
    const bool is_weekend = has_weekend && (d + 7 - saturday) % 7 < 2;
    if (occurs[d] || (latest - earliest < 4 * week && !is_weekend)) working.push_back(static_cast<double>(d));
  }
  if (working.size() == 7 || (!daily && working.size() < 5) || latest - earliest < 2 * day_seconds) return {};
  const double working_week = static_cast<double>(working.size()) * day_seconds;
  Scale scale{.time_at = [=](double place) {
    const double weeks = std::floor(place / working_week);
    const double within = place - weeks * working_week;
    const std::size_t d = std::min(static_cast<std::size_t>(within / day_seconds), working.size() - 1);
    return origin + weeks * week + within + (working[d] - static_cast<double>(d)) * day_seconds;
  }};
  for (const double date : dates) {
    const double weeks = std::floor((date - origin) / week);
    scale.places.push_back(date - origin - weeks * (week - working_week) -
                           free_before[weekday(date)] * day_seconds);
  }
  return scale;
}

/// The date that is spelled by a year and then `pairs` pairs of digits.
double unpack_date(double number, std::size_t pairs, bool short_year) {
  std::array<double, 6> parts{};
  for (std::size_t k = pairs; k > 0; --k) {
    parts[k] = std::fmod(number, 100);
    number = std::floor(number / 100);
  }
  if (short_year && number >= 0 && number < 100) number = full_year(static_cast<unsigned>(number));
  parts[0] = number;
  return number >= 1000 && number <= 2200 ? date_of(std::span(parts).first(pairs + 1)) : base::not_a_number;
}

double unpack_day_of_year(double number) {
  const double day = std::fmod(number, 1000);
  const double january = unpack_date(std::floor(number / 1000) * 100 + 1, 1, false);
  return day >= 1 && day <= 366 && day == std::floor(day) ? january + (day - 1) * day_seconds
                                                          : base::not_a_number;
}

std::optional<std::vector<double>> unpack_dates(const std::vector<double>& numbers) {
  for (std::size_t pairs = 1; pairs <= 5; ++pairs) {
    if (auto dates = convert_all(numbers, [&](double n) { return unpack_date(n, pairs, false); }))
      return dates;
  }
  if (auto dates = convert_all(numbers, [](double n) { return unpack_date(n, 2, true); })) return dates;
  if (auto dates = convert_all(numbers, unpack_day_of_year)) return dates;
  // 2024.01 to 2024.12
  return convert_all(numbers, [](double n) {
    const double digits = std::round(n * 100);
    return std::abs(n * 100 - digits) < 1e-6 ? unpack_date(digits, 1, false) : base::not_a_number;
  });
}

double unpack_clock(double number) {
  if (number < 0 || number > 240000 || number != std::floor(number)) return base::not_a_number;
  const double seconds = std::fmod(number, 100);
  const double minutes = std::fmod(std::floor(number / 100), 100);
  return std::max(seconds, minutes) < 60 ? std::floor(number / 10000) * 3600 + minutes * 60 + seconds
                                         : base::not_a_number;
}

}  // namespace

double date_of(std::span<const double> parts) {
  constexpr double limits[] = {9999, 12, 31, 24, 59, 60};
  std::array<double, 6> all{0, 1, 1, 0, 0, 0};
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (!(parts[k] >= 0 && parts[k] <= limits[k]) || parts[k] != std::floor(parts[k]))
      return base::not_a_number;
    all[k] = parts[k];
  }
  return day_start(all[0], all[1], all[2]) + all[3] * 3600 + all[4] * 60 + all[5];
}

std::size_t count_changes_of_step(std::span<const double> times) {
  std::size_t changes = 0;
  for (std::size_t k = 2; k < times.size(); ++k) {
    const double before = times[k - 1] - times[k - 2];
    changes += std::abs(times[k] - times[k - 1] - before) > 0.3 * std::abs(before) ? 1 : 0;
  }
  return changes;
}

std::optional<Scale> scale_of_dates(const std::vector<double>& dates) {
  constexpr double ten_thousand_years = 3.2e11;
  if (std::ranges::any_of(dates, [](double date) { return std::abs(date) > ten_thousand_years; })) return {};
  if (auto months = scale_of_months(dates, day_of(dates.front()).day())) return months;
  if (auto months = scale_of_months(dates, chrono::day(31))) return months;
  // Steps that are even as they stand need no calendar, and nor do those of a week or more.
  const double mean_step = std::abs(dates.back() - dates.front()) / static_cast<double>(dates.size() - 1);
  if (mean_step >= 7 * day_seconds || count_changes_of_step(dates) == 0) return {};
  return scale_of_weekdays(dates);
}

std::optional<std::vector<double>> dates_with_hours(const std::vector<double>& numbers) {
  if (numbers.front() < 1e9) return std::nullopt;
  auto dates = unpack_dates(numbers);
  // A few seconds of Unix time may spell hours of the 18th century.
  const bool is_plain =
      dates && numbers.front() < 1.9e9 && count_changes_of_step(numbers) <= count_changes_of_step(*dates);
  return is_plain ? std::nullopt : dates;
}

std::optional<Scale> scale_of_numbers(const std::vector<double>& numbers) {
  if (auto dates = unpack_dates(numbers)) {
    std::optional<Scale> scale = scale_of_dates(*dates);
    if (!scale) scale = {std::move(*dates), std::identity()};
    // The time axis tells dates from 20240131 and 202401, so those of holes must be valid too.
    const bool is_plain = digits_start(numbers.front()) == scale->time_at(scale->places.front());
    if (!is_plain) return Scale{std::move(scale->places)};
    scale->time_at = [date_at = scale->time_at, months = numbers.front() < 1e6](double place) {
      const chrono::year_month_day day = day_of(date_at(place));
      const double month = 100.0 * static_cast<int>(day.year()) + static_cast<unsigned>(day.month());
      return months ? month : 100 * month + static_cast<unsigned>(day.day());
    };
    return scale;
  }
  auto clock = convert_all(numbers, unpack_clock);
  if (clock && count_changes_of_step(*clock) < count_changes_of_step(numbers))
    return Scale{std::move(*clock)};
  return std::nullopt;
}

}  // namespace clrecur::io
