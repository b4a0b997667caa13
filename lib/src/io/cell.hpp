#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string_view>

// What the text of one cell means.
namespace clrecur::io {

struct Number {
  double value = 0;
  bool grouped = false;  ///< it was written with thousands separators
};

/// A number whose decimal mark is `decimal`; the other mark, an apostrophe or a space may group its
/// thousands. Takes "+1", a typographic minus and Fortran's "1D3". An overflow gives an infinity.
std::optional<Number> parse_number(std::string_view cell, char decimal);

/// With either decimal mark.
bool is_number(std::string_view cell);

/// Whether the cell starts as numbers do, whatever follows.
bool starts_like_number(std::string_view cell);

/// What a spreadsheet shows for a value that it lacks, in any language: "#DIV/0!", "#NV", "#####".
bool is_spreadsheet_error(std::string_view cell);

/// An empty cell, NA, NaN and their like. Among labels, words such as "none" are labels.
bool is_missing_mark(std::string_view cell, bool among_labels = false);

/// A date or a time of day in any common spelling.
bool is_date(std::string_view cell);

/// A number or a date: what titles and headers have little of.
inline bool is_value(std::string_view cell) { return is_number(cell) || is_date(cell); }

using Seconds = std::chrono::duration<double>;

enum class DateOrder : char { day_first, month_first, year_first };

/// The time from 1970 to "2024-01-31", "31 Jan 2024" or "2024-01-31T12:30:05.5+01:00", or from midnight to
/// "12:30:05". `order` settles such dates as "01/02/24".
std::optional<Seconds> parse_instant(std::string_view cell, DateOrder order = DateOrder::day_first);

/// How the dates of a column are written: in the order in which they are valid and step most evenly.
struct DateStyle {
  explicit DateStyle(std::span<const std::string_view> cells);

  DateOrder order = DateOrder::day_first;
  /// Otherwise another order fits as well. It has the same gaps, but other dates.
  bool certain = true;

  /// In seconds; NaN if the cell is no date.
  [[nodiscard]] double parse(std::string_view cell) const;
};

}  // namespace clrecur::io
