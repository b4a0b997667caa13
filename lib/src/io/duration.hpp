#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "io/cell.hpp"

// Units of time, and the calendar.
namespace clrecur::io {

// A month and a year have their mean lengths.
inline constexpr double day_seconds = Seconds(std::chrono::days(1)).count();
inline constexpr double month_seconds = Seconds(std::chrono::months(1)).count();
inline constexpr double year_seconds = Seconds(std::chrono::years(1)).count();

/// The seconds in "ms", "hours" and their like.
std::optional<double> unit_seconds(std::string_view word);

/// Throws OptionError unless the text is empty or a unit.
void check_time_unit(std::string_view text);

/// Such as "100 Hz" or "one sample in 7 d".
std::string rate_text(double step);

/// The seconds from 1970 to the start of a day. NaN unless that is a date of the years 1 to 9999.
double day_start(double year, double month, double day = 1);

/// The day of a time in those years.
std::chrono::year_month_day day_of(double seconds);

/// The seconds from 1970 to 19750701 or 197507; NaN if that is no date.
double digits_start(double digits);

/// Whether it is such as "12:30", with no date.
bool is_time_of_day(std::string_view instant);

/// The seconds by which "2024-01-31T12:30+01:00" is ahead of UTC; unset if it names no zone.
std::optional<double> zone_of(std::string_view instant);

}  // namespace clrecur::io
