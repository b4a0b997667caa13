#include "io/text_table.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/large_pages.hpp"
#include "clrecur/error.hpp"
#include "io/axis.hpp"
#include "io/cell.hpp"
#include "io/duration.hpp"
#include "io/grid.hpp"
#include "io/strings.hpp"
#include "io/trend.hpp"

namespace clrecur::io {
namespace {

/// The sampled rows of a table. One with no cells parts those that are not consecutive.
std::vector<Cells> sample_rows(const Table& table, const Collector& collector) {
  constexpr std::ptrdiff_t longest_line_end = 8;
  std::vector<Cells> rows;
  const char* end = table.lines.rest().data();
  for (const std::string_view line : table.sample) {
    if (line.data() < table.lines.rest().data()) continue;
    Cells cells = cells_of(line, table.shape.delimiter);
    if (!is_row(cells, table.shape, collector)) continue;
    if (line.data() - end > longest_line_end) rows.emplace_back();
    rows.push_back(std::move(cells));
    end = line.data() + line.size();
  }
  return rows;
}

std::string_view cell_at(const Cells& cells, std::size_t c) { return c < cells.size() ? cells[c] : ""; }

ColumnPeek peek_into_sample(const std::vector<Cells>& rows, const TableShape& shape) {
  return [&](std::size_t c) {
    std::vector<double> values;
    if (shape.columns[c].kind != CellKind::number) return values;
    for (const Cells& cells : rows) {
      values.push_back(shape.columns[c].parse(cell_at(cells, c)).value_or(base::not_a_number));
    }
    return values;
  };
}

std::vector<Column> columns_of(const Table& table, const ColumnPeek& peek, const ReadOptions& options) {
  constexpr Role roles[] = {Role::empty, Role::signal, Role::axis, Role::text};
  std::vector<Column> columns(table.shape.width());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (!table.header.names.empty()) columns[c].name = table.header.names[c];
    if (!table.header.units.empty()) columns[c].unit = table.header.units[c];
    columns[c].role = roles[static_cast<std::size_t>(table.shape.columns[c].kind)];
    columns[c].dated = columns[c].role == Role::axis;
    for (const std::vector<std::string>& names : table.header.other_names)
      columns[c].other_names.push_back(names[c]);
    // Labels are what is wanted, and an index beside them must be told from a second signal.
    if (options.categorical && columns[c].role == Role::text) columns[c].role = Role::signal;
  }
  mark_axis_columns(columns, peek, options.flatten);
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

/// Reads the times of rows.
class TimeColumn {
 public:
  TimeColumn(TimeColumns source, const TableShape& shape, const Column& column,
             const std::vector<Cells>& sample)
      : source_(std::move(source)),
        shape_(shape),
        name_(column.unit.empty() ? column.name : fmt::format("{} ({})", column.name, column.unit)) {
    if (source_.kind != TimeKind::date) return;
    for (const std::size_t c : source_.columns) {
      Cells cells;
      for (const Cells& row : sample) {
        if (c < row.size()) cells.push_back(row[c]);
      }
      source_.is_axis = dates_.emplace_back(cells).certain && source_.is_axis;
    }
  }

  [[nodiscard]] TimeKind kind() const { return source_.kind; }
  [[nodiscard]] const std::vector<std::size_t>& columns() const { return source_.columns; }
  [[nodiscard]] double date(std::span<const double> parts) const { return source_.date(parts); }
  [[nodiscard]] bool is_absent(const Cells& cells) const {
    return cell_at(cells, source_.columns[0]).empty();
  }

  [[nodiscard]] double time_of(const Cells& cells) const {
    return time_of_row(source_, [&](std::size_t c) {
      if (!dates_.empty()) return dates_[c == source_.columns[0] ? 0 : 1].parse(cell_at(cells, c));
      return shape_.columns[c].parse(cell_at(cells, c)).value_or(base::not_a_number);
    });
  }

  /// Dates are counted from this row's.
  void start_at(const Cells& cells) {
    origin_ = {time_of(cells), source_.has_hours()};
    if (source_.kind != TimeKind::date) return;
    origin_.text = cell_at(cells, source_.columns.front());
    if (dates_.size() > 1 && dates_[0].parse(origin_.text) != origin_.seconds) {
      const std::string_view other = cell_at(cells, source_.columns.back());
      origin_.text = is_time_of_day(origin_.text) ? fmt::format("{} {}", other, origin_.text)
                                                  : fmt::format("{} {}", origin_.text, other);
    }
    origin_.has_clock =
        std::ranges::any_of(source_.columns, [&](std::size_t c) { return contains(cell_at(cells, c), ':'); });
  }

  void apply(Recording& recording, std::vector<double> times, bool is_unpacked) {
    if (!source_.is_axis) return;
    // The first row may be absent, or have no time.
    if (is_unpacked || (std::isnan(origin_.seconds) && !times.empty()))
      origin_ = {times.front(), is_unpacked || std::fmod(times.back() - times.front(), day_seconds) != 0};
    if (is_unpacked || source_.kind == TimeKind::date || source_.kind == TimeKind::date_parts) {
      set_dates(recording, std::move(times), origin_);
    } else {
      set_times(recording, std::move(times), std::move(name_));
    }
  }

 private:
  TimeColumns source_;
  const TableShape& shape_;
  std::vector<DateStyle> dates_;
  std::string name_;
  DateOrigin origin_;
};

/// How many lines of a kind stand between rows, and where the first is.
struct Between {
  std::size_t count = 0;
  std::size_t first_line = 0;

  void add(std::size_t lines, std::size_t line) {
    if (count == 0) first_line = line;
    count += lines;
  }
};

class TableReader {
 public:
  TableReader(const Table& table, const ReadOptions& options, Collector& collector)
      : table_(table),
        options_(options),
        collector_(collector),
        recording_(collector.recording()),
        rows_(table.lines, table.shape, table.header.lines, collector),
        sample_(sample_rows(table, collector)),
        columns_(columns_of(table, peek_into_sample(sample_, table.shape), options)),
        chosen_(collector.choose(columns_, table.header.no_names)),
        double_spaced_(columns_.size() == 1 && is_double_spaced(rows_)),
        has_axis_(std::ranges::count(columns_, Role::axis, &Column::role) > 0) {
    auto source = find_time_columns(columns_, chosen_, peek_into_sample(sample_, table.shape));
    if (!source) {
      doubt_unread_times();
      return;
    }
    doubt_left_out(source->columns.front());
    // Flattened cells divide a row's time evenly only if none is left out, or they are a year's months.
    if (options.flatten && chosen_.size() + source->columns.size() != columns_.size()) {
      const Trend years(peek_into_sample(sample_, table.shape)(source->columns.front()));
      source->is_axis = source->is_axis && chosen_.size() == 12 && years.whole && years.lowest >= 1000;
    }
    // Months have no equal number of days.
    if (options.flatten && source->kind == TimeKind::date_parts && source->columns.size() == 2)
      source->is_axis = false;
    time_.emplace(*source, table.shape, columns_[source->columns.front()], sample_);
  }

  void read() {
    const SampleRange& range = collector_.range();
    if (!options_.flatten && range.first == 0 && range.step == 1 && range.end == SampleRange::open) {
      read_all();
    } else {
      read_range();
    }
    range.check(count_);
    rows_.footer().report(recording_.notes);
    note_lines_between_rows();
    note_style(table_.shape.columns[chosen_.front()], recording_.notes);
    if (time_) set_time_axis(rows_read_);
  }

 private:
  void doubt_unread_times() {
    for (std::size_t c = 0; c < columns_.size() && !options_.sampling_rate && !has_axis_; ++c) {
      const bool holds_words = table_.shape.columns[c].kind == CellKind::word && !sample_.empty();
      if (!holds_words || !names_time(columns_[c].name) || std::ranges::count(chosen_, c) > 0) continue;
      add_caution(recording_, "unread-times",
                  fmt::format("times such as {} are not understood, so absent rows are not found and series "
                              "are not aligned: write them as 2024-01-31 12:30:00",
                              excerpt(cell_at(sample_.back(), c))));
      return;
    }
  }

  /// A running total rises as the times of events do.
  void doubt_left_out(std::size_t c) {
    const Column& column = columns_[c];
    const bool is_unasked = trim(options_.column).empty() || same_word(trim(options_.column), "all");
    if (!is_unasked || column.name.empty() || column.dated || suggests_axis(column.name)) return;
    const Trend trend(peek_into_sample(sample_, table_.shape)(c));
    if (trend.even >= 0.45 || trend.repeats() || trend.lowest >= 1e9) return;
    add_caution(recording_, "column-left-out",
                describe_column(columns_, c) +
                    " rises as a time does, and is left out; to keep it, name it with " + mention("column"));
  }

  /// Where all others have a time, the few rows at the end that have none hold totals or the like.
  [[nodiscard]] bool is_summary(const Row& row, const RowReader& below) const {
    constexpr std::ptrdiff_t most_rows = 4;
    if (!time_ || !time_->is_absent(row.cells)) return false;
    RowReader ahead = below;
    std::ptrdiff_t count = 1;
    for (Row next; ahead.next(next);) {
      if (!time_->is_absent(next.cells) || ++count > most_rows) return false;
    }
    const auto is_untimed = [&](const Cells& cells) { return !cells.empty() && time_->is_absent(cells); };
    const std::ptrdiff_t untimed = std::ranges::count_if(sample_, is_untimed);
    return untimed <= most_rows && untimed * 3 < std::ssize(sample_);
  }

  /// Times and values come in one pass, and room for absent rows is made afterwards.
  void read_all() {
    constexpr std::size_t block_values = 2048;
    collector_.reserve(guess_rows());
    if (time_) base::reserve_large(times_, guess_rows());
    std::vector<std::size_t> wanted = chosen_;
    if (time_) wanted.insert(wanted.end(), time_->columns().begin(), time_->columns().end());
    const PlainRows plain(table_.lines.rest(), table_.shape, wanted);
    std::vector<double> block(options_.categorical ? 0 : std::max(block_values, wanted.size()));
    const PlainRows::Receiver receive = [&](std::span<const double> values, std::size_t rows) {
      add_plain_rows(values, rows, wanted.size());
    };
    for (Row row; rows_.next(row);) {
      if (!start_row(row)) continue;
      if (time_) add_time(row);
      add_row(row);
      rows_.take_plain(plain, block, receive);
    }
    if (!time_) return;
    grid_ = find_grid(std::move(times_), time_->kind(), options_, recording_);
    if (grid_.holes.empty()) return;
    collector_.reserve(grid_.times.size());
    grid_.open_holes(recording_.values, recording_.channels);
  }

  /// The times come first, since the range counts absent rows too.
  void read_range() {
    const SampleRange& range = collector_.range();
    if (time_) {
      RowReader ahead = rows_;
      for (Row row; times_.size() < range.end && ahead.next(row) &&
                    (!row.cut_short || has_chosen_cell(row)) && !is_summary(row, ahead);) {
        add_time(row);
      }
      grid_ = find_grid(std::move(times_), time_->kind(), options_, recording_);
    }
    reserve();
    auto hole = grid_.holes.begin();
    for (Row row; count_ < range.end && rows_.next(row);) {
      if (!start_row(row)) continue;
      if (hole != grid_.holes.end() && hole->row == rows_read_) add_missing_rows(hole++->size);
      add_row(row);
      ++rows_read_;
    }
  }

  /// Deals with what stands above a row. False if it belongs to the footer.
  bool start_row(const Row& row) {
    if (row.cut_short && !accept_short_row(row)) return false;
    if (is_summary(row, rows_)) {
      add_caution(
          recording_, "untimed-row",
          fmt::format("skipped line {}, {}, which has no time", row.line.number, excerpt(row.line.text)));
      return false;
    }
    comments_.add(row.comments_before, row.line.number);
    headers_.add(row.after_header ? 1 : 0, row.line.number);
    add_empty_lines(row);
    return true;
  }

  void add_time(const Row& row) {
    const double time = time_->time_of(row.cells);
    if (row.after_header && times_.size() > 1 &&
        (time - times_.back()) * (times_.back() - times_.front()) < 0) {
      throw InputError(
          fmt::format(
              "the header is repeated above line {}, where time starts again: choose one recording with ",
              row.line.number) +
          mention("samples") + " or " + mention("skip_lines"));
    }
    times_.push_back(time);
  }

  /// Each row has the chosen cells, and then those of its time.
  void add_plain_rows(std::span<const double> block, std::size_t rows, std::size_t width) {
    for (std::size_t k = 0; k < rows; ++k) {
      const std::span<const double> row = block.subspan(k * width, width);
      for (const double value : row.first(chosen_.size())) static_cast<void>(collector_.add(value));
      if (!time_) continue;
      times_.push_back(width == chosen_.size() + 1 ? row.back() : time_->date(row.subspan(chosen_.size())));
    }
    count_ += rows;
  }

  /// A little more than the sampled rows suggest.
  [[nodiscard]] std::size_t guess_rows() const {
    std::size_t bytes = 1;
    for (const std::string_view line : table_.sample) bytes += line.size() + 1;
    const std::size_t size = table_.lines.rest().size();
    const std::size_t line_size = std::max(bytes / table_.sample.size(), chosen_.size());
    return size / line_size + size / line_size / 16 + 1;
  }

  void reserve() {
    const std::size_t rows = time_ ? grid_.times.size() : guess_rows();
    const SampleRange& range = collector_.range();
    const std::size_t wanted = (range.end - range.first - 1) / range.step + 1;
    collector_.reserve(std::min(options_.flatten ? rows * chosen_.size() : rows, wanted));
  }

  [[nodiscard]] bool has_chosen_cell(const Row& row) const {
    return std::ranges::any_of(chosen_, [&](std::size_t c) { return c < row.cells.size(); });
  }

  /// A last row may stop early, as a year does that is not over.
  bool accept_short_row(const Row& row) {
    if (!has_chosen_cell(row)) {
      rows_.skip(row);
      return false;
    }
    recording_.notes.push_back(fmt::format("the last row, line {}, has only {} of {} cells", row.line.number,
                                           row.cells.size(), columns_.size()));
    return true;
  }

  /// A spreadsheet saves an empty cell of a lone column as a blank line, and an empty row as bare delimiters.
  /// In a table with a time column, a row with no time is only spacing.
  void add_empty_lines(const Row& row) {
    const std::size_t empty_lines = row.blank_lines_before + row.bare_delimiter_lines_before;
    if (empty_lines == 0) return;
    const std::size_t gaps = count_ == 0 || row.after_header ? 0
                             : columns_.size() == 1          ? empty_lines / (double_spaced_ ? 2 : 1)
                             : has_axis_                     ? 0
                                                             : row.bare_delimiter_lines_before;
    spacing_lines_ += empty_lines - gaps;
    gaps_.add(gaps, row.line.number - 1);
    add_missing_rows(gaps);
  }

  void add_missing_rows(std::size_t rows) {
    for (std::size_t k = 0; k < rows * (options_.flatten ? chosen_.size() : 1); ++k) {
      if (!collector_.range().includes(count_++)) continue;
      for (std::size_t c = 0; c < recording_.channels; ++c) collector_.add_missing();
    }
  }

  void add_row(const Row& row) {
    const SampleRange& range = collector_.range();
    if (!options_.flatten && !range.includes(count_++)) return;
    if (time_ && !std::exchange(has_origin_, true)) time_->start_at(row.cells);
    for (const std::size_t c : chosen_) {
      if (options_.flatten && ((c >= row.cells.size() && row.cut_short) || !range.includes(count_++)))
        continue;
      add_cell(collector_, cell_at(row.cells, c), table_.shape.columns[c], row.line.number, c);
    }
  }

  /// A word such as "#a" that recurs among labels may be one.
  void refuse_marked_labels() const {
    std::set<std::string_view> seen;
    LineReader lines = table_.lines;
    for (Line line; lines.next(line);) {
      const std::string_view text = trim(line.text);
      if (!is_comment(text) || contains(text, ' ') || std::ranges::none_of(text, is_letter) ||
          seen.insert(text).second)
        continue;
      throw InputError(
          fmt::format("line {}, {}, may be a comment or a label: put such labels in double quotes, or such "
                      "comments after '# '",
                      line.number, excerpt(text)));
    }
  }

  void note_lines_between_rows() {
    const auto note_skipped = [&](const Between& lines, std::string_view what) {
      if (lines.count == 0) return;
      const std::string text = fmt::format("skipped {} between rows, the first above line {}",
                                           counted(lines.count, what), lines.first_line);
      // Times would show whether samples were left out there.
      time_ ? recording_.notes.push_back(text) : add_caution(recording_, "joined-rows", text);
    };
    if (comments_.count > 1 && !table_.shape.lead) refuse_marked_labels();
    note_skipped(comments_, "comment");
    note_skipped(headers_, "repeated header");
    if (spacing_lines_ > 0)
      recording_.notes.push_back(
          fmt::format("skipped {} between rows", counted(spacing_lines_, "empty line")));
    if (gaps_.count == 0) return;
    add_caution(recording_, "empty-lines",
                gaps_.count == 1
                    ? fmt::format("line {} is empty, and is read as a missing sample", gaps_.first_line)
                    : fmt::format("line {} and {} more are empty, and are read as missing samples",
                                  gaps_.first_line, gaps_.count - 1));
  }

  void set_time_axis(std::size_t rows_read) {
    if (!options_.flatten) {
      time_->apply(recording_, grid_.take_times(collector_.range(), recording_.length()), grid_.is_unpacked);
      return;
    }
    time_->apply(recording_, grid_.take_times({}, std::min(rows_read + grid_.absent(), grid_.times.size())),
                 grid_.is_unpacked);
    recording_.times.clear();
    if (recording_.sampling_rate) {
      set_sampling_rate(recording_, *recording_.sampling_rate * static_cast<double>(chosen_.size()),
                        collector_.range(), recording_.start_time, recording_.time_name);
    } else {
      recording_.time_name.clear();
    }
  }

  const Table& table_;
  const ReadOptions& options_;
  Collector& collector_;
  Recording& recording_;
  RowReader rows_;
  std::vector<Cells> sample_;
  std::vector<Column> columns_;
  std::vector<std::size_t> chosen_;
  bool double_spaced_;
  bool has_axis_;
  std::optional<TimeColumn> time_;
  bool has_origin_ = false;
  std::vector<double> times_;  ///< of the rows, until the grid takes them
  Grid grid_;
  std::size_t rows_read_ = 0;
  std::size_t count_ = 0;  ///< samples passed so far, in the range or not
  Between comments_;
  Between headers_;
  Between gaps_;
  std::size_t spacing_lines_ = 0;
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
  if (value && collector.takes_labels() && cell.find_first_not_of("+-0123456789") == std::string_view::npos)
    return collector.add_whole_label(cell, *value);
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
