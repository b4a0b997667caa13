#include "io/text_rows.hpp"

#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "io/cell.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

bool names_summary(std::string_view cell) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return is_one_of(cell, {"total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt"});
}

/// After any minus.
bool starts_with_digit(std::string_view cell) {
  const std::size_t first = cell.starts_with('-') ? 1 : 0;
  return first < cell.size() && is_digit(cell[first]);
}

}  // namespace

void SkippedLines::add(const Line& line, const Cells& cells, const TableShape& shape) {
  constexpr std::size_t most_numeric_lines = 2;
  if (empty()) first_ = line;
  last_number_ = line.number;
  const auto is_value_or_empty = [](std::string_view cell) { return cell.empty() || is_value(cell); };
  // Where there are only labels, any line may be data.
  if (shape.lead && !std::all_of(cells.begin(), cells.end(), is_value_or_empty)) return;
  if (numeric_lines_++ == 0) first_numeric_ = line;
  if (numeric_lines_ > most_numeric_lines) reject_line(first_numeric_, shape);
}

void SkippedLines::report(std::vector<std::string>& notes) const {
  if (empty()) return;
  notes.push_back(last_number_ == first_.number
                      ? fmt::format("skipped line {}: {}", first_.number, excerpt(first_.text))
                      : fmt::format("skipped lines {} to {}, starting {}", first_.number, last_number_,
                                    excerpt(first_.text)));
}

void reject_line(const Line& line, const TableShape& shape) {
  const Cells cells = cells_of(line.text, shape.delimiter);
  const Message skipping = mention("skip_lines") + " and " + mention("skip_footer");
  if (!shape.fits(cells)) {
    throw InputError(fmt::format("line {} has {} where most rows have {}: {}. Mend it, or see ", line.number,
                                 counted(cells.size(), "cell"), shape.width(), excerpt(line.text)) +
                     mention("delimiter") + ", " + skipping);
  }
  const std::size_t c = shape.lead.value_or(0);
  if (is_missing_mark(cells[c])) {
    throw InputError(
        fmt::format("line {} has words in place of numbers: {}", line.number, excerpt(line.text)));
  }
  const std::string_view kind = shape.columns[c].kind == CellKind::date ? "date" : "number";
  throw InputError(
      fmt::format("line {}, column {}: {} is not a {}", line.number, c + 1, excerpt(cells[c]), kind) +
      missing_advice() + "; " + skipping + " leave lines out");
}

bool all_empty(const Cells& cells) {
  return std::all_of(cells.begin(), cells.end(), [](std::string_view cell) { return cell.empty(); });
}

bool is_row(const Cells& cells, const TableShape& shape, const Collector& collector) {
  if (!shape.fits(cells)) return false;
  if (!shape.lead) return true;
  for (std::size_t c = *shape.lead; c < std::min(cells.size(), shape.width()); ++c) {
    if (shape.columns[c].kind == CellKind::word) continue;
    if (is_value(cells[c])) {
      // After an empty lead, one value does not make a row of a header such as ",2019,total".
      if (c == *shape.lead) return true;
    } else if (!collector.is_missing_word(cells[c])) {
      return false;
    }
  }
  return true;
}

bool RowReader::at_last_row() const {
  LineReader ahead = lines_;
  Cells cells;
  for (Line line; ahead.next(line);) {
    if (is_comment(line.text)) continue;
    split_cells(line.text, shape_.delimiter, cells);
    if (!all_empty(cells) && is_row(cells, shape_, collector_)) return false;
  }
  return true;
}

bool RowReader::is_short_row(const Cells& cells) const {
  const auto is_sample = [&](std::string_view cell) {
    return is_value(cell) || collector_.is_missing_word(cell);
  };
  return footer_.empty() && cells.size() < shape_.width() && is_value(cells.front()) &&
         std::all_of(cells.begin(), cells.end(), is_sample);
}

/// Counts a line that only parts rows: a comment, an empty line or the header again.
bool RowReader::passes_over(Row& row) const {
  const Cells& cells = row.cells;
  if (is_comment(row.line.text)) {
    if (shape_.lead && is_spreadsheet_error(cells.front()) && is_row(cells, shape_, collector_)) return false;
    ++row.comments_before;
  } else if (all_empty(cells) && (shape_.width() > 1 || trim(row.line.text).empty())) {
    // pandas writes a missing sample of a lone column as "".
    ++(cells.size() > 1 ? row.bare_delimiter_lines_before : row.blank_lines_before);
  } else if (shape_.lead && std::ranges::find(header_, trim(row.line.text)) != header_.end()) {
    row.after_header = true;
  } else {
    return false;
  }
  return true;
}

void RowReader::take_plain(const PlainRows& plain, std::span<double> room,
                           const PlainRows::Receiver& receive) {
  // Threads read ahead, which is wasted where a line that is not plain comes soon.
  constexpr std::size_t bytes_before_threads = std::size_t{1} << 21U;
  if (!footer_.empty()) return;
  std::string_view rest = lines_.rest();
  std::size_t rows = 0;
  bool has_tried = false;
  for (std::size_t taken = plain.take(rest, room); taken > 0; taken = plain.take(rest, room)) {
    receive(room, taken);
    rows += taken;
    if (lines_.rest().size() - rest.size() > bytes_before_threads && !std::exchange(has_tried, true))
      rows += plain.take_all(rest, receive);
  }
  lines_ = LineReader(rest, lines_.next_number() + rows);
}

bool RowReader::next(Row& row) {
  row.blank_lines_before = row.bare_delimiter_lines_before = row.comments_before = 0;
  row.cut_short = row.after_header = false;
  const std::size_t lead = shape_.lead.value_or(0);
  const Cells& cells = row.cells;
  while (lines_.next(row.line, shape_.delimiter, row.cells)) {
    const bool has_all_cells = cells.size() == shape_.width() && footer_.empty();
    // Nearly all rows go this way.
    if (has_all_cells && lead == 0 && starts_with_digit(cells.front())) return true;
    if (passes_over(row)) continue;
    const bool plainly_row = has_all_cells && starts_like_number(cells[lead]);
    if (plainly_row || is_row(cells, shape_, collector_)) {
      if (!footer_.empty()) reject_line(footer_.first(), shape_);
      if (lead == 0 || !names_summary(cells.front()) || !at_last_row()) return true;
    } else if (is_short_row(cells)) {
      if (!at_last_row() || cut_short_) reject_line(cut_short_.value_or(row.line), shape_);
      cut_short_ = row.line;
      row.cut_short = true;
      return true;
    }
    skip(row);
  }
  return false;
}

}  // namespace clrecur::io
