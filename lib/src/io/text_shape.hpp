#pragma once

#include <fast_float/fast_float.h>

#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "io/collector.hpp"
#include "io/text_lines.hpp"

namespace clrecur::io {

enum class CellKind : char { empty, number, date, word };

/// How the cells of a column are written.
struct CellStyle {
  CellKind kind = CellKind::empty;
  char decimal = '.';
  /// Nothing told whether the comma of "1,234" is a decimal mark or groups thousands.
  bool comma_unclear = false;
  bool grouped = false;
  /// The decimal mark is the user's choice.
  bool given = false;

  /// Unset if the cell is not a number in this style.
  [[nodiscard]] std::optional<double> parse(std::string_view cell) const {
    if (decimal == '.') {
      double value = 0;
      const char* end = cell.data() + cell.size();
      const auto [stop, error] = fast_float::from_chars(cell.data(), end, value);
      if (error == std::errc{} && stop == end && std::isfinite(value)) return value;
    }
    return parse_spelled(cell);
  }
  /// The slow way, for any spelling.
  [[nodiscard]] std::optional<double> parse_spelled(std::string_view cell) const;
};

/// What the rows of a table look like, judged from a sample of its lines.
struct TableShape {
  char delimiter = no_delimiter;
  std::vector<CellStyle> columns;
  /// The style of all cells together.
  CellStyle overall;
  /// The first column of numbers or dates, whose cell tells a row from a line of prose. Labels may have none.
  std::optional<std::size_t> lead;

  [[nodiscard]] std::size_t width() const { return columns.size(); }
  /// Whether there is a cell for each column; empty ones at the end may be there or not.
  [[nodiscard]] bool fits(const Cells& cells) const;
};

/// Throws InputError if the sample holds no numbers, unless labels are wanted.
TableShape detect_shape(const std::vector<std::string_view>& sample, char delimiter,
                        const ReadOptions& options, const Collector& collector);

}  // namespace clrecur::io
