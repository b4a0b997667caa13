#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"
#include "io/selection.hpp"

// Time and index columns: telling them from signals, and making a time axis of them.
namespace clrecur::io {

/// Some values of a column in the file's order: runs from consecutive rows, with a NaN between them.
using ColumnPeek = std::function<std::vector<double>(std::size_t column)>;

/// For a table that has `value_at(row, column)`.
ColumnPeek peek_into(std::size_t rows, std::function<double(std::size_t, std::size_t)> value_at);

/// Gives the role `axis` to the signal columns whose name or values say so.
void mark_axis_columns(std::vector<Column>& columns, const ColumnPeek& peek, bool flatten);

/// Whether the name is one that time columns have; or time and index columns.
bool names_time(std::string_view name);
bool suggests_axis(std::string_view name);

/// What a time column holds. A `counter` is named for what it counts, such as frames or years, and may repeat
/// or start again.
enum class TimeKind { number, date, date_parts, counter, row_number };

/// The columns that tell when a row was taken: one, a date and a time of day, or year, month and so on.
struct TimeColumns {
  std::vector<std::size_t> columns;
  TimeKind kind = TimeKind::number;
  /// Otherwise they only show where rows are absent.
  bool is_axis = true;
  /// Whether the day of the year stands in place of month and day.
  bool counts_days = false;

  [[nodiscard]] bool has_hours() const {
    return kind == TimeKind::date_parts && columns.size() > (counts_days ? 2 : 3);
  }
  /// Of date parts, in seconds since 1970.
  [[nodiscard]] double date(std::span<const double> parts) const;
};

/// Unset if there are none, or if they are chosen as signals.
std::optional<TimeColumns> find_time_columns(const std::vector<Column>& columns,
                                             const std::vector<std::size_t>& chosen, const ColumnPeek& peek);

/// Sets the time axis from a time for each sample. A time that is NaN leaves no axis.
void set_times(Recording& recording, std::vector<double> times, std::string name);

/// The date of a file's first row.
struct DateOrigin {
  double seconds = 0;
  bool has_clock = false;
  /// As the file spells it; empty if it stands in several columns of numbers.
  std::string text;
};

/// The same from dates in seconds since 1970.
void set_dates(Recording& recording, std::vector<double> dates, const DateOrigin& origin);

/// Sets the time axis of samples that `range` took from a file with this rate.
void set_sampling_rate(Recording& recording, double rate, const SampleRange& range, double start = 0,
                       std::string name = "time (s)");

}  // namespace clrecur::io
