#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "io/axis.hpp"
#include "io/calendar.hpp"
#include "io/duration.hpp"

// Rows that are absent from a table whose times step evenly.
namespace clrecur::io {

/// `size` samples that are absent above a row.
struct Hole {
  std::size_t row = 0;
  std::size_t size = 0;
  std::size_t first_sample = 0;
};

/// The samples of a table: its rows, and the holes between them.
struct Grid {
  std::vector<Hole> holes;
  /// One for each sample, up to the last one that the options select.
  std::vector<double> times;
  /// Whether they are the dates that numbers such as 2024013123 spelled.
  bool is_unpacked = false;

  [[nodiscard]] std::size_t absent() const {
    return holes.empty() ? 0 : holes.back().first_sample + holes.back().size - holes.back().row;
  }
  /// Unset in a hole.
  [[nodiscard]] std::optional<std::size_t> row_at(std::size_t sample) const;
  /// Makes the interleaved values of the rows those of the samples.
  void open_holes(std::vector<double>& values, std::size_t channels) const;
  /// Hands over the times of the first `count` samples that `range` selects.
  std::vector<double> take_times(const SampleRange& range, std::size_t count);
};

/// The time of a row that has `value(c)` in column c. Dates are in seconds since 1970.
template <class Value>
double time_of_row(const TimeColumns& source, const Value& value) {
  if (source.columns.size() == 1) return value(source.columns[0]);
  std::array<double, 6> parts{};
  for (std::size_t k = 0; k < source.columns.size(); ++k) parts[k] = value(source.columns[k]);
  if (source.kind == TimeKind::date_parts) return source.date(std::span(parts).first(source.columns.size()));
  // Two full dates are a start and an end.
  const auto is_clock = [](double time) { return time >= 0 && time <= day_seconds; };
  return is_clock(parts[0]) || is_clock(parts[1]) ? parts[0] + parts[1] : parts[0];
}

/// The same for the first `rows` of a table that has `value_at(row, c)`.
template <class Values>
std::vector<double> times_of_rows(const TimeColumns& source, std::size_t rows, const Values& value_at) {
  std::vector<double> times(rows);
  for (std::size_t i = 0; i < rows; ++i)
    times[i] = time_of_row(source, [&](std::size_t c) { return value_at(i, c); });
  return times;
}

/// Finds the holes from the time of each row, and gives `recording` the cautions about them and about
/// irregular steps. Throws InputError if the samples would be nearly all holes.
Grid find_grid(std::vector<double> times, TimeKind kind, const ReadOptions& options, Recording& recording);

}  // namespace clrecur::io
