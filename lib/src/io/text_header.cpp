#include "io/text_header.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <set>

#include "clrecur/error.hpp"
#include "io/cell.hpp"
#include "io/strings.hpp"
#include "io/text_rows.hpp"

namespace clrecur::io {
namespace {

bool is_ruler(std::string_view line) {
  return line.size() > 1 && line.find_first_not_of("#-=_*+|:~` \t") == std::string_view::npos;
}

bool is_unit(std::string_view cell) {
  return cell.starts_with('(') || cell.starts_with('[') || cell.starts_with("\u00B0") ||
         cell.starts_with("\u00B5") ||
         is_one_of(cell, {"-",   "s",    "ms",    "sec",  "min",  "mv",    "uv",      "hz",   "mm",
                          "cm",  "m/s",  "kg",    "%",    "pa",   "hpa",   "kpa",     "bpm",  "db",
                          "deg", "degc", "deg c", "mmhg", "a.u.", "volts", "seconds", "unit", "units"});
}

/// What is above the first row.
struct Preamble {
  std::vector<Line> lines;
  std::optional<Line> last_comment;
};

/// Whether the columns of numbers and dates hold nothing but `filler`.
bool has_no_samples(const Cells& cells, const TableShape& shape, std::string_view filler = {}) {
  for (std::size_t c = 0; c < std::min(cells.size(), shape.width()); ++c) {
    if (shape.columns[c].kind != CellKind::word && !cells[c].empty() && cells[c] != filler) return false;
  }
  return shape.lead.has_value();
}

/// Whether at most half of the columns of numbers and dates hold anything.
bool is_sparse(const Cells& cells, const TableShape& shape) {
  std::ptrdiff_t balance = 0;
  for (std::size_t c = 0; c < std::min(cells.size(), shape.width()); ++c) {
    if (shape.columns[c].kind != CellKind::word) balance += cells[c].empty() ? 1 : -1;
  }
  return shape.lead && balance >= 0;
}

std::size_t count_values(const Cells& cells) {
  return static_cast<std::size_t>(std::ranges::count_if(cells, is_value));
}

/// Spreadsheets pad a title or a rate with empty cells, so that it passes for a row until the header shows up
/// below it.
bool header_follows(LineReader lines, const TableShape& shape, const Collector& collector) {
  constexpr int lines_searched = 32;
  Line line;
  for (int k = 0; k < lines_searched && lines.next(line); ++k) {
    const Cells cells = cells_of(line.text, shape.delimiter);
    if (is_comment(line.text) || has_no_samples(cells, shape)) continue;
    return !is_row(cells, shape, collector) && count_values(cells) * 2 < cells.size();
  }
  return false;
}

Preamble read_preamble(LineReader& lines, const TableShape& shape, const Collector& collector) {
  Preamble preamble;
  LineReader ahead = lines;
  bool after_names = false;
  for (Line line; ahead.next(line); lines = ahead) {
    if (is_comment(line.text)) {
      if (trim(line.text).size() > 1 && !is_ruler(trim(line.text).substr(1))) preamble.last_comment = line;
      continue;
    }
    const Cells cells = cells_of(line.text, shape.delimiter);
    if (all_empty(cells) && (shape.width() > 1 || trim(line.text).empty())) continue;
    const bool row = is_row(cells, shape, collector);
    const bool padded = row && is_sparse(cells, shape) && header_follows(ahead, shape, collector);
    // A row of units, with a dash for each.
    const bool no_units =
        row && after_names && has_no_samples(cells, shape, "-") && !has_no_samples(cells, shape) &&
        std::all_of(cells.begin(), cells.end(), [](std::string_view c) { return c.size() < 2; });
    if (row && !padded && !no_units) return preamble;
    after_names = !row;
    if (!all_empty(cells)) preamble.lines.push_back(line);
  }
  throw InputError("the file holds no samples");
}

/// Whether the cells count up by 1, as pandas' "0,1,2" and a row of years do. The first may be empty.
bool counts_up(const Cells& cells) {
  const std::size_t first = cells.front().empty() ? 1 : 0;
  const auto start = cells.size() > 1 ? parse_count(cells[first]) : std::nullopt;
  for (std::size_t c = first; start && c < cells.size(); ++c) {
    if (parse_count(cells[c]) != *start + (c - first)) return false;
  }
  return start.has_value();
}

/// Whether a row of labels names the columns: the user chooses one of them, it is the only word among
/// numbers, or it is a name that R or pandas gives, and unlike the labels.
bool names_labels(const Cells& cells, const TableShape& shape, const std::vector<std::string_view>& sample,
                  const ReadOptions& options) {
  const std::string_view list = trim(options.column);
  const std::string_view item = trim(list.substr(0, list.find_first_of(",:")));
  const auto is_chosen = [&](std::string_view cell) { return same_word(cell, item); };
  if (!item.empty() && !parse_count(item) && std::ranges::any_of(cells, is_chosen)) return true;
  const std::string_view name = cells.front();
  if (std::ranges::find(options.categories, name) != options.categories.end()) return false;
  const auto has_word = [&](std::string_view line) {
    const std::string_view label = cells_of(line, shape.delimiter).front();
    return !is_number(label) && !is_missing_mark(label, true);
  };
  if (has_word(name) && sample.size() > 8 && std::ranges::count_if(sample, has_word) == 1) return true;
  if (name != "x" && name != "V1" && name != "0" && !is_one_of(name, {"word", "token", "label", "category"}))
    return false;
  const auto is_alike = [&](std::string_view line) {
    const std::string_view label = cells_of(line, shape.delimiter).front();
    return label == name ||
           (name == "0" ? is_number(label)
                        : (name.size() < 3 && label.size() == 1) || (name == "V1" && label == "V2"));
  };
  return std::ranges::count_if(sample, is_alike) == 1;
}

/// pandas heads a lone column with "0", and many a signal starts at 0. That is a sample if the next two go on
/// from it, and the header if it is unlike all samples in its spelling or its size.
std::optional<bool> is_zero_header(const TableShape& shape, const std::vector<std::string_view>& sample) {
  constexpr std::size_t fewest_samples = 8;
  std::vector<double> values;
  bool pads_with_zeros = false;
  for (const std::string_view line : std::span(sample).subspan(1)) {
    const std::string_view cell = trim(line);
    const std::optional<double> value = shape.columns.front().parse(cell);
    if (!value) continue;
    if (!contains(cell, '.') && !contains(cell, 'e')) return false;
    values.push_back(*value);
    pads_with_zeros = pads_with_zeros || (cell.ends_with('0') && !contains(cell, 'e'));
  }
  if (values.size() < fewest_samples || std::abs(values[1] - 2 * values[0]) <= 0.5 * std::abs(values[0]))
    return false;
  const auto [lowest, highest] = std::ranges::minmax(values);
  if (pads_with_zeros || std::max(lowest, -highest) > (highest - lowest) / 2) return true;
  return std::nullopt;
}

/// Whether the first row, which would pass for data, is the header.
bool first_row_is_header(LineReader lines, const TableShape& shape,
                         const std::vector<std::string_view>& sample, const ReadOptions& options,
                         Recording& recording) {
  if (options.header == Header::yes) return true;
  Line first;
  Line second;
  if (!lines.next(first) || !lines.next(second)) return false;
  const Cells cells = cells_of(first.text, shape.delimiter);
  if (!shape.lead) return names_labels(cells, shape, sample, options);
  const Cells below = cells_of(second.text, shape.delimiter);
  // R and pandas give no name to the row numbers beside words.
  if (shape.lead == 0 && shape.width() > 1 && has_no_samples(cells, shape) && is_value(below.front()))
    return true;
  if (first.text == "0" && shape.width() == 1) {
    const std::optional<bool> is_header = is_zero_header(shape, sample);
    if (is_header.value_or(false)) {
      add_caution(
          recording, "possible-header",
          "the first line, 0, is unlike the samples and is read as pandas' header; if it is a sample, pass " +
              mention("header", "no"));
    }
    if (is_header) return *is_header;
  } else {
    if (!counts_up(cells)) return false;
    if (cells.front().empty()) return !below.front().empty() && (cells[1] == "0" || cells.size() > 3);
    const auto has_fraction = [](std::string_view cell) {
      return contains(cell, '.') || contains(cell, ',');
    };
    if (std::none_of(below.begin(), below.end(), has_fraction)) return false;
    if (cells.size() > 3 && std::all_of(below.begin() + 1, below.end(), has_fraction)) return true;
  }
  add_caution(recording, "possible-header",
              fmt::format("line {}, {}, is read as samples; if it names the columns, pass ", first.number,
                          excerpt(first.text)) +
                  mention("header", "yes"));
  return false;
}

/// The cells of a line that has one for each column, or else nothing.
std::optional<Cells> header_cells(const Line& line, const Line& first_row, const TableShape& shape) {
  if (is_ruler(line.text)) return std::nullopt;
  Cells cells = cells_of(line.text, shape.delimiter);
  for (std::string_view& cell : cells) {
    if (cell.size() > 1 && cell.front() == '\'' && cell.back() == '\'')
      cell = trim(cell.substr(1, cell.size() - 2));
  }
  // R's write.table gives no name to its first column, the row names.
  if (cells.size() + 1 == shape.width() && line.number + 1 == first_row.number) {
    const bool quoted = line.text.starts_with('"') && first_row.text.starts_with('"');
    const bool beside_words = shape.columns.back().kind == CellKind::word && first_row.text.starts_with("1 ");
    if (quoted || beside_words) cells.insert(cells.begin(), "");
  }
  if (!shape.fits(cells)) return std::nullopt;
  cells.resize(shape.width());
  return cells;
}

std::vector<std::string> texts_of(const Cells& cells, bool units) {
  std::vector<std::string> texts;
  for (std::string_view cell : cells) {
    const bool bracketed = cell.size() > 1 && contains("([", cell.front()) && contains(")]", cell.back());
    if (units ? cell == "-" : cell.ends_with('=')) cell = {};
    texts.push_back(cell_text(units && bracketed ? cell.substr(1, cell.size() - 2) : cell));
  }
  return texts;
}

/// In a lone column, "about 1.5" or "12x" under the one word `above` is no second header.
bool is_damaged_sample(std::string_view cell, std::string_view above) {
  const Cells words = cells_of(cell, ' ');
  return !contains(above, ' ') && std::any_of(words.begin(), words.end(), starts_like_number);
}

struct HeaderRow {
  Line line;
  Cells cells;
  /// How many columns of numbers and dates it tells apart with words.
  std::size_t names = 0;
  bool has_units = false;

  [[nodiscard]] std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, std::string_view()));
  }
  /// Such as "Range=", which starts a row of settings.
  [[nodiscard]] bool has_key() const { return cells.front().ends_with('=') || cells.front().ends_with(':'); }
};

std::size_t count_names(const Cells& cells, const TableShape& shape) {
  std::set<std::string_view> names;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const std::string_view cell = cells[c];
    const bool is_word = !is_missing_mark(cell) && !starts_like_number(cell) && !cell.ends_with('=');
    if (is_word && shape.columns[c].kind != CellKind::word) names.insert(cell);
  }
  return names.size();
}

/// The lines with a cell for each column in the last block of lines above the table, from the top.
std::vector<HeaderRow> header_rows(const std::vector<Line>& above, const Line& first_row,
                                   const TableShape& shape) {
  constexpr std::size_t lines_searched = 4;
  constexpr std::size_t most_lines = 16;
  std::vector<HeaderRow> rows;
  for (std::size_t back = 1; back <= std::min(above.size(), rows.empty() ? lines_searched : most_lines);
       ++back) {
    const std::size_t k = above.size() - back;
    if (!rows.empty() && above[k].number + 1 != above[k + 1].number) break;
    if (const auto cells = header_cells(above[k], first_row, shape)) {
      rows.insert(rows.begin(), {above[k], *cells, count_names(*cells, shape)});
    }
  }
  for (std::size_t k = 1; k < rows.size(); ++k) {
    rows[k].has_units =
        rows[k].filled() <= rows[k - 1].filled() && std::ranges::any_of(rows[k].cells, is_unit);
    if (rows[k].has_units) rows[k].names = 0;
  }
  return rows;
}

/// A damaged first row must not pass for one more row of the header.
void reject_damaged_row(const std::vector<HeaderRow>& rows, const TableShape& shape) {
  if (rows.size() < 2) return;
  const HeaderRow& last = rows.back();
  const HeaderRow& above = rows[rows.size() - 2];
  if (above.line.number + 1 != last.line.number || (last.has_key() && above.has_key())) return;
  if ((count_values(last.cells) > 0 && count_names(last.cells, shape) < 2) ||
      (last.cells.size() == 1 && is_damaged_sample(last.cells[0], above.cells[0]))) {
    reject_line(last.line, shape);
  }
}

/// Below the names, units need not be known ones.
bool holds_units(const HeaderRow& row) {
  const auto is_short_word = [](std::string_view cell) {
    return cell.size() <= 6 && !starts_like_number(cell);
  };
  return row.has_units ||
         (row.filled() * 2 > row.cells.size() && std::ranges::all_of(row.cells, is_short_word));
}

/// Names the columns from the last row that tells nearly the most of them apart, and removes the lines that
/// it uses from those `above` the table.
TableHeader take_names(std::vector<Line>& above, const Line& first_row, const TableShape& shape,
                       std::vector<std::string>& notes) {
  const std::vector<HeaderRow> rows = header_rows(above, first_row, shape);
  if (rows.empty()) return {};
  reject_damaged_row(rows, shape);
  const std::size_t most = std::ranges::max(rows, {}, &HeaderRow::names).names;
  std::size_t best = rows.size() - 1;
  while (rows[best].names * 3 < most * 2 || (rows[best].has_units && best > 0)) --best;

  TableHeader header;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const auto& [line, cells, names, has_units] = rows[k];
    if (k == best) {
      header.names = texts_of(cells, false);
      if (count_values(cells) > 0 || (cells.size() == 1 && std::ranges::any_of(cells[0], is_digit))) {
        notes.push_back(fmt::format("line {}, {}, is read as the header", line.number, excerpt(line.text)));
      }
    } else if (k > best && header.units.empty() && holds_units(rows[k])) {
      header.units = texts_of(cells, true);
      notes.push_back(fmt::format("line {} is read as units", line.number));
    } else {
      header.other_names.push_back(texts_of(cells, false));
      continue;
    }
    std::erase_if(above, [&](const Line& other) { return other.number == rows[k].line.number; });
  }
  return header;
}

/// numpy.savetxt writes the header as a comment.
std::vector<std::string> names_in_comment(const Line& comment, const Line& first_row,
                                          const TableShape& shape) {
  if (comment.number + 1 != first_row.number) return {};
  std::string_view text = trim(comment.text);
  // A lone "#" heads a column of row numbers.
  if (text.size() < 2 || text[1] != shape.delimiter || is_blank(text[1])) {
    text.remove_prefix(std::min(text.find_first_not_of("#%/ "), text.size()));
  }
  const auto cells = header_cells({text, comment.number}, first_row, shape);
  if (!cells || std::any_of(cells->begin(), cells->end(), is_value)) return {};
  if (cells->size() == 1 && contains(cells->front(), ' ')) return {};
  return texts_of(*cells, false);
}

/// Above a lone column, "" is a missing sample if it follows a name, and an empty row if it follows a title.
void skip_spacing(LineReader& lines, const Line& above, Recording& recording) {
  LineReader ahead = lines;
  Line line;
  const bool is_title =
      contains(trim(above.text), ' ') && above.text.find_first_of("([") == std::string_view::npos;
  if (!is_title || !ahead.next(line) || line.text != "\"\"") return;
  lines = ahead;
  add_caution(recording, "empty-lines",
              fmt::format("line {} is read as an empty row below a title; ", line.number) +
                  mention("header", "yes") + " reads it as a missing sample");
}

}  // namespace

TableHeader read_header(LineReader& lines, const TableShape& shape,
                        const std::vector<std::string_view>& sample, const ReadOptions& options,
                        Collector& collector) {
  std::vector<std::string>& notes = collector.recording().notes;
  Preamble preamble = read_preamble(lines, shape, collector);
  if (shape.width() == 1 && !preamble.lines.empty() && options.header != Header::yes)
    skip_spacing(lines, preamble.lines.back(), collector.recording());
  Line first_row;
  LineReader(lines).next(first_row);

  constexpr std::size_t most_repeated = 16;
  std::vector<std::string_view> repeated;
  for (const Line& line : std::span(preamble.lines).last(std::min(preamble.lines.size(), most_repeated))) {
    repeated.push_back(trim(line.text));
  }

  TableHeader header;
  if (options.header != Header::no) {
    header = take_names(preamble.lines, first_row, shape, notes);
    if (header.names.empty() && preamble.last_comment) {
      header.names = names_in_comment(*preamble.last_comment, first_row, shape);
    }
    if (header.names.empty() && first_row_is_header(lines, shape, sample, options, collector.recording())) {
      lines.next(first_row);
      if (cells_of(first_row.text, shape.delimiter).front().empty()) repeated.push_back(trim(first_row.text));
      Cells cells = cells_of(first_row.text, shape.delimiter);
      cells.resize(shape.width());
      header.names = texts_of(cells, false);
      if (options.header != Header::yes &&
          (shape.lead ? first_row.text != "0" : trim(options.column).empty())) {
        notes.push_back(fmt::format("line {}, {}, is read as the header; --header no reads it as samples",
                                    first_row.number, excerpt(first_row.text)));
      }
    }
  }

  header.lines = std::move(repeated);

  SkippedLines skipped;
  for (const Line& line : preamble.lines) {
    if (!header.names.empty() && is_ruler(line.text)) continue;
    skipped.add(line, cells_of(line.text, shape.delimiter), shape);
    if (header.names.empty() && options.header != Header::no && !is_ruler(line.text)) {
      header.no_names = fmt::format("line {} does not fit the {} of the rows below it", line.number,
                                    counted(shape.width(), "column"));
    }
  }
  skipped.report(notes);
  return header;
}

}  // namespace clrecur::io
