#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

// Months and working days are even steps, though their lengths differ. A date is in seconds since 1970.
namespace clrecur::io {

/// The date of a year, a month and any further parts down to the second; NaN if there is none.
double date_of(std::span<const double> parts);

/// How often a step is unlike the one before it. The right reading of times has the fewest such changes.
std::size_t count_changes_of_step(std::span<const double> times);

/// Times, counted in what steps evenly.
struct Scale {
  std::vector<double> places;
  /// The way back; may be empty.
  std::function<double(double place)> time_at;
};

/// Unset unless the dates step by months, or leave out days of the week.
std::optional<Scale> scale_of_dates(const std::vector<double>& dates);

/// The dates that numbers such as 2024013123 and 20240131235959 spell; unset if they are other numbers.
std::optional<std::vector<double>> dates_with_hours(const std::vector<double>& numbers);

/// Unset unless the numbers spell dates or times of day, as 20240131 and 235959 do.
std::optional<Scale> scale_of_numbers(const std::vector<double>& numbers);

}  // namespace clrecur::io
