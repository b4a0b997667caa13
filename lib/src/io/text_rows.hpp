#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/collector.hpp"
#include "io/text_lines.hpp"
#include "io/text_plain.hpp"
#include "io/text_shape.hpp"

namespace clrecur::io {

/// Lines of prose above or below a table, which are left out with a note.
class SkippedLines {
 public:
  /// Throws InputError once there are too many lines of numbers to be a count or a sentinel.
  void add(const Line& line, const Cells& cells, const TableShape& shape);
  [[nodiscard]] bool empty() const { return first_.number == 0; }
  [[nodiscard]] const Line& first() const { return first_; }
  void report(std::vector<std::string>& notes) const;

 private:
  Line first_;
  std::size_t last_number_ = 0;
  std::size_t numeric_lines_ = 0;
  Line first_numeric_;
};

/// Throws the InputError that says why a line inside the table is not a row.
[[noreturn]] void reject_line(const Line& line, const TableShape& shape);

/// Whether the cells are a row's, though some may be damaged, rather than a header's or prose.
bool is_row(const Cells& cells, const TableShape& shape, const Collector& collector);

bool all_empty(const Cells& cells);

struct Row {
  Line line;
  /// Fewer than the table's columns only in the last row, or where the rest are empty in all rows.
  Cells cells;
  bool cut_short = false;
  std::size_t blank_lines_before = 0;
  std::size_t bare_delimiter_lines_before = 0;
  std::size_t comments_before = 0;
  bool after_header = false;  ///< the header is repeated above it
};

/// Goes through a table from its first row. A line that is not a row starts the footer, and is an error if
/// another row follows. A copy continues from the same place.
class RowReader {
 public:
  /// The lines of the `header` may come again between rows.
  RowReader(const LineReader& lines, const TableShape& shape, std::span<const std::string_view> header,
            const Collector& collector)
      : lines_(lines), shape_(shape), header_(header), collector_(collector) {}

  bool next(Row& row);
  /// Passes on the rows that are next, as far as they are plain. `room` takes a few at a time.
  void take_plain(const PlainRows& plain, std::span<double> room, const PlainRows::Receiver& receive);
  [[nodiscard]] const SkippedLines& footer() const { return footer_; }
  /// Moves the row just read to the footer.
  void skip(const Row& row) { footer_.add(row.line, row.cells, shape_); }

 private:
  bool passes_over(Row& row) const;
  [[nodiscard]] bool at_last_row() const;
  [[nodiscard]] bool is_short_row(const Cells& cells) const;

  LineReader lines_;
  const TableShape& shape_;
  std::span<const std::string_view> header_;
  const Collector& collector_;
  SkippedLines footer_;
  std::optional<Line> cut_short_;
};

}  // namespace clrecur::io
