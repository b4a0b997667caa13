#pragma once

#include <chrono>
#include <optional>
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

/// An empty cell, NA, NaN and their like. Among labels, words such as "none" are labels.
bool is_missing_mark(std::string_view cell, bool among_labels = false);

/// A date or a time of day in any common spelling.
bool is_date(std::string_view cell);

/// A number or a date: what titles and headers have little of.
inline bool is_value(std::string_view cell) { return is_number(cell) || is_date(cell); }

using Seconds = std::chrono::duration<double>;

/// The time from a fixed origin to "2024-01-31", "2024-01-31T12:30:05.5+01:00" or "12:30:05". Other
/// spellings do not tell the day from the month.
std::optional<Seconds> parse_instant(std::string_view cell);

}  // namespace clrecur::io
