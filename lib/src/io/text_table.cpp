#include "io/text_table.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "io/axis.hpp"
#include "io/cell.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

std::vector<double> peek_column(const Table& table, std::size_t column, const Collector& collector) {
  std::vector<double> values;
  Cells cells;
  for (const std::string_view line : table.sample) {
    if (line.data() < table.lines.rest().data()) continue;
    split_cells(line, table.shape.delimiter, cells);
    if (column >= cells.size() || !is_row(cells, table.shape, collector)) continue;
    if (const auto value = table.shape.columns[column].parse(cells[column])) values.push_back(*value);
  }
  return values;
}

std::vector<Column> columns_of(const Table& table, const ReadOptions& options, const Collector& collector) {
  constexpr Role roles[] = {Role::empty, Role::signal, Role::axis, Role::text};
  std::vector<Column> columns(table.shape.width());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (!table.header.names.empty()) columns[c].name = table.header.names[c];
    if (!table.header.units.empty()) columns[c].unit = table.header.units[c];
    columns[c].role = roles[static_cast<std::size_t>(table.shape.columns[c].kind)];
    // Labels are what is wanted, and an index beside them must be told from a second signal.
    if (options.categorical && columns[c].role == Role::text) columns[c].role = Role::signal;
  }
  mark_axis_columns(
      columns, [&](std::size_t c) { return peek_column(table, c, collector); }, options.flatten);
  return columns;
}

/// Whether a blank line follows every row, as some editors and mail programs leave a file.
bool is_double_spaced(RowReader rows) {
  constexpr std::size_t fewest_rows = 4;
  constexpr std::size_t most_rows = 64;
  Row row;
  std::size_t count = 0;
  for (; count < most_rows && rows.next(row); ++count) {
    if (count > 0 && row.blank_lines_before == 0) return false;
  }
  return count >= fewest_rows;
}

/// Gathers the times of the rows that are read.
class TimeColumn {
 public:
  TimeColumn(std::size_t index, const CellStyle& style, const Column& column)
      : index_(index),
        style_(style),
        name_(column.unit.empty() ? column.name : fmt::format("{} ({})", column.name, column.unit)) {}

  void reserve(std::size_t rows) { times_.reserve(rows); }

  void add(const Cells& cells) {
    if (unreadable_) return;
    const std::string_view cell = index_ < cells.size() ? cells[index_] : "";
    const auto time = parse(cell);
    if (times_.empty()) first_cell_ = cell;
    unreadable_ = !time;
    times_.push_back(time.value_or(base::not_a_number));
  }

  void apply(Recording& recording) {
    if (unreadable_ || times_.empty()) return;
    if (style_.kind == CellKind::date) {
      const bool days = !contains(first_cell_, ':');
      const double origin = times_.front();
      const Seconds unit = days ? std::chrono::days(1) : Seconds(1);
      for (double& time : times_) time = Seconds(time - origin) / unit;
      name_ = fmt::format("{} since {}", days ? "days" : "seconds", printable(first_cell_));
    }
    set_times(recording, std::move(times_), std::move(name_));
  }

 private:
  [[nodiscard]] std::optional<double> parse(std::string_view cell) const {
    if (style_.kind != CellKind::date) return style_.parse(cell);
    const std::optional<Seconds> instant = parse_instant(cell);
    return instant ? std::optional(instant->count()) : std::nullopt;
  }

  std::size_t index_;
  CellStyle style_;
  std::string name_;
  std::string_view first_cell_;
  std::vector<double> times_;
  bool unreadable_ = false;
};

class TableReader {
 public:
  TableReader(const Table& table, const ReadOptions& options, Collector& collector)
      : table_(table),
        collector_(collector),
        notes_(collector.recording().notes),
        flatten_(options.flatten),
        rows_(table.lines, table.shape, collector),
        columns_(columns_of(table, options, collector)),
        chosen_(collector.choose(columns_, table.header.no_names)),
        double_spaced_(columns_.size() == 1 && is_double_spaced(rows_)),
        has_axis_(std::any_of(columns_.begin(), columns_.end(),
                              [](const Column& c) { return c.role == Role::axis; })) {
    const auto time = find_time_column(columns_, chosen_);
    // Flattened cells divide a row's time evenly only if none is left out.
    if (time && (!flatten_ || chosen_.size() + 1 == columns_.size())) {
      time_.emplace(*time, table.shape.columns[*time], columns_[*time]);
    }
  }

  void read() {
    reserve();
    const SampleRange& range = collector_.range();
    for (Row row; count_ < range.end && rows_.next(row);) {
      if (row.cut_short && !accept_short_row(row)) continue;
      if (row.comments_before > 0 && comments_ == 0) line_after_comment_ = row.line.number;
      comments_ += row.comments_before;
      add_gaps(row);
      add_row(row);
    }
    range.check(count_);
    rows_.footer().report(notes_);
    note_gaps();
    note_style(table_.shape.columns[chosen_.front()], notes_);
    set_time_axis();
  }

 private:
  void reserve() {
    const std::string_view text = table_.lines.rest();
    auto rows = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
    if (rows == 0) rows = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\r'));
    rows = std::min(rows, text.size() / chosen_.size()) + 1;
    const SampleRange& range = collector_.range();
    const std::size_t wanted = (range.end - range.first - 1) / range.step + 1;
    collector_.reserve(std::min(flatten_ ? rows * chosen_.size() : rows, wanted));
    if (time_) time_->reserve(std::min(rows, wanted));
  }

  /// A last row may stop early, as a year does that is not over.
  bool accept_short_row(const Row& row) {
    const auto present = [&](std::size_t c) { return c < row.cells.size(); };
    if (std::none_of(chosen_.begin(), chosen_.end(), present)) {
      rows_.skip(row);
      return false;
    }
    notes_.push_back(fmt::format("the last row, line {}, has only {} of {} cells", row.line.number,
                                 row.cells.size(), columns_.size()));
    return true;
  }

  /// A spreadsheet saves an empty cell of a lone column as a blank line, and an empty row as bare delimiters.
  /// In a table with a time column, a row with no time is only spacing.
  void add_gaps(const Row& row) {
    const std::size_t empty_lines = row.blank_lines_before + row.bare_delimiter_lines_before;
    if (empty_lines == 0) return;
    const std::size_t gaps = count_ == 0            ? 0
                             : columns_.size() == 1 ? empty_lines / (double_spaced_ ? 2 : 1)
                             : has_axis_            ? 0
                                                    : row.bare_delimiter_lines_before;
    spacing_lines_ += empty_lines - gaps;
    if (gaps > 0 && gap_lines_ == 0) first_gap_line_ = row.line.number - 1;
    gap_lines_ += gaps;
    for (std::size_t k = 0; k < gaps * (flatten_ ? chosen_.size() : 1); ++k) {
      if (!collector_.range().includes(count_++)) continue;
      for (std::size_t c = 0; c < collector_.recording().channels; ++c) collector_.add_missing();
    }
  }

  void add_row(const Row& row) {
    const SampleRange& range = collector_.range();
    if (!flatten_ && !range.includes(count_++)) return;
    if (time_) time_->add(row.cells);
    for (const std::size_t c : chosen_) {
      const bool present = c < row.cells.size();
      if (flatten_ && ((!present && row.cut_short) || !range.includes(count_++))) continue;
      add_cell(collector_, present ? row.cells[c] : "", table_.shape.columns[c], row.line.number, c);
    }
  }

  void note_gaps() {
    if (comments_ > 0) {
      notes_.push_back(fmt::format("skipped {} between rows, the first above line {}",
                                   counted(comments_, "comment"), line_after_comment_));
    }
    if (spacing_lines_ > 0)
      notes_.push_back(fmt::format("skipped {} between rows", counted(spacing_lines_, "empty line")));
    if (gap_lines_ == 0) return;
    notes_.push_back(gap_lines_ == 1
                         ? fmt::format("line {} is empty, and is read as a missing sample", first_gap_line_)
                         : fmt::format("line {} and {} more are empty, and are read as missing samples",
                                       first_gap_line_, gap_lines_ - 1));
  }

  void set_time_axis() {
    if (!time_) return;
    Recording& recording = collector_.recording();
    time_->apply(recording);
    if (!flatten_) return;
    recording.times.clear();
    if (recording.sampling_rate) {
      set_sampling_rate(recording, *recording.sampling_rate * static_cast<double>(chosen_.size()),
                        collector_.range(), recording.start_time, recording.time_name);
    } else {
      recording.time_name.clear();
    }
  }

  const Table& table_;
  Collector& collector_;
  std::vector<std::string>& notes_;
  bool flatten_;
  RowReader rows_;
  std::vector<Column> columns_;
  std::vector<std::size_t> chosen_;
  bool double_spaced_;
  bool has_axis_;
  std::optional<TimeColumn> time_;
  std::size_t count_ = 0;  ///< samples passed so far, in the range or not
  std::size_t comments_ = 0;
  std::size_t line_after_comment_ = 0;
  std::size_t spacing_lines_ = 0;
  std::size_t gap_lines_ = 0;
  std::size_t first_gap_line_ = 0;
};

}  // namespace

void read_table(const Table& table, const ReadOptions& options, Collector& collector) {
  if (table.shape.width() > most_columns) {
    throw InputError(fmt::format("{} columns are more than the limit of {}; if each row is a channel, pass ",
                                 table.shape.width(), most_columns) +
                     mention("layout", "rows"));
  }
  TableReader(table, options, collector).read();
}

void add_cell(Collector& collector, std::string_view cell, const CellStyle& style, std::size_t line,
              std::size_t column) {
  const std::optional<double> value = style.parse(cell);
  if (value && collector.add(*value)) return;
  if (collector.is_missing_word(cell)) {
    collector.add_missing();
  } else if (value) {
    throw InputError(fmt::format("line {}, column {} is {}: ", line, column + 1, excerpt(cell)) +
                     infinity_advice());
  } else if (collector.takes_labels()) {
    collector.add_label(cell_text(cell));
  } else {
    reject_cell(cell, line, column);
  }
}

void reject_cell(std::string_view cell, std::size_t line, std::size_t column) {
  const std::string place = fmt::format("line {}, column {}: {}", line, column + 1, excerpt(cell));
  if (is_number(cell)) {
    throw InputError(place + " leaves the decimal mark in doubt: pass " + mention("decimal", "point") +
                     " or " + mention("decimal", "comma"));
  }
  if (is_date(cell)) throw InputError(place + " is a date or a time of day, not a number");
  throw InputError(place + " is not a number" + missing_advice() + "; for labels, pass " +
                   mention("categorical"));
}

void note_style(const CellStyle& style, std::vector<std::string>& notes) {
  if (style.given || (style.decimal == '.' && !style.grouped)) return;
  notes.push_back(fmt::format("numbers are read with a decimal {}{}",
                              style.decimal == '.' ? "point" : "comma",
                              style.grouped ? " and thousands separators" : ""));
}

}  // namespace clrecur::io
