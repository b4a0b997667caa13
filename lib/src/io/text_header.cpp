#include "io/text_header.hpp"

#include <fmt/core.h>

#include <optional>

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
         is_one_of(cell, {"-",   "s",    "ms",   "sec",  "min",   "mv",      "uv",   "hz",   "mm",
                          "cm",  "m/s",  "kg",   "%",    "pa",    "hpa",     "kpa",  "bpm",  "db",
                          "deg", "degc", "mmhg", "a.u.", "volts", "seconds", "unit", "units"});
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

/// Spreadsheets pad a title with empty cells, so that it passes for a row until the header shows up below it.
bool header_follows(LineReader lines, const TableShape& shape, const Collector& collector) {
  constexpr int lines_searched = 32;
  Line line;
  for (int k = 0; k < lines_searched && lines.next(line); ++k) {
    const Cells cells = cells_of(line.text, shape.delimiter);
    if (is_comment(line.text) || has_no_samples(cells, shape)) continue;
    return !is_row(cells, shape, collector) && std::none_of(cells.begin(), cells.end(), is_value);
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
    const bool padded = row && has_no_samples(cells, shape) && header_follows(ahead, shape, collector);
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

/// Whether the first row, which would pass for data, is the header.
bool first_row_is_header(LineReader lines, const TableShape& shape, const ReadOptions& options,
                         std::vector<std::string>& notes) {
  if (options.header == Header::yes) return true;
  Line first;
  Line second;
  if (!lines.next(first) || !lines.next(second)) return false;
  const Cells cells = cells_of(first.text, shape.delimiter);
  if (!shape.lead) {
    const std::string_view list = trim(options.column);
    const std::string_view item = trim(list.substr(0, list.find_first_of(",:")));
    return !item.empty() && !parse_count(item) &&
           std::any_of(cells.begin(), cells.end(),
                       [&](std::string_view cell) { return same_word(cell, item); });
  }
  if (!counts_up(cells)) return false;
  const Cells below = cells_of(second.text, shape.delimiter);
  if (cells.front().empty()) return !below.front().empty() && (cells[1] == "0" || cells.size() > 3);
  const auto has_fraction = [](std::string_view cell) { return contains(cell, '.') || contains(cell, ','); };
  if (std::none_of(below.begin(), below.end(), has_fraction)) return false;
  if (cells.size() > 3 && std::all_of(below.begin() + 1, below.end(), has_fraction)) return true;
  notes.push_back(fmt::format("line {}, {}, is read as samples; if it names the columns, pass --header yes",
                              first.number, excerpt(first.text)));
  return false;
}

/// The cells of a line that has one for each column, or else nothing.
std::optional<Cells> header_cells(const Line& line, const Line& first_row, const TableShape& shape) {
  if (is_ruler(line.text)) return std::nullopt;
  Cells cells = cells_of(line.text, shape.delimiter);
  // R's write.table gives no name to its first column, the quoted row names.
  if (cells.size() + 1 == shape.width() && line.text.starts_with('"') &&
      first_row.text.starts_with("\"1\"")) {
    cells.insert(cells.begin(), "index");
  }
  if (!shape.fits(cells)) return std::nullopt;
  cells.resize(shape.width());
  return cells;
}

std::vector<std::string> texts_of(const Cells& cells, bool units) {
  std::vector<std::string> texts;
  for (std::string_view cell : cells) {
    const bool bracketed = cell.size() > 1 && contains("([", cell.front()) && contains(")]", cell.back());
    if (units && cell == "-") cell = {};
    texts.push_back(cell_text(units && bracketed ? cell.substr(1, cell.size() - 2) : cell));
  }
  return texts;
}

/// In a lone column, "about 1.5" or "12x" under the one word `above` is no second header.
bool is_damaged_sample(std::string_view cell, std::string_view above) {
  const Cells words = cells_of(cell, ' ');
  return !contains(above, ' ') && std::any_of(words.begin(), words.end(), starts_like_number);
}

/// Names the columns from the last lines above the table, and removes the lines that it uses.
TableHeader take_names(std::vector<Line>& above, const Line& first_row, const TableShape& shape,
                       std::vector<std::string>& notes) {
  constexpr std::size_t lines_searched = 4;
  std::vector<std::pair<Line, Cells>> found;
  for (std::size_t k = above.size() - std::min(above.size(), lines_searched); k < above.size(); ++k) {
    if (auto cells = header_cells(above[k], first_row, shape))
      found.emplace_back(above[k], std::move(*cells));
  }
  TableHeader header;
  if (found.empty()) return header;
  const auto use = [&](bool units) {
    const Line line = found.back().first;
    std::erase_if(above, [&](const Line& other) { return other.number == line.number; });
    return texts_of(found.back().second, units);
  };
  const Cells last = found.back().second;
  const auto values = static_cast<std::size_t>(std::count_if(last.begin(), last.end(), is_value));
  const bool adjacent =
      found.size() > 1 && found[found.size() - 2].first.number + 1 == found.back().first.number;
  if (adjacent &&
      (values > 0 || (last.size() == 1 && is_damaged_sample(last[0], found[found.size() - 2].second[0])))) {
    reject_line(found.back().first, shape);
  }
  if (adjacent && std::any_of(last.begin(), last.end(), is_unit)) {
    header.units = use(true);
    notes.push_back(fmt::format("line {} is read as units", found.back().first.number));
    found.pop_back();
  }
  header.names = use(false);
  if (values > 0 || (last.size() == 1 && std::any_of(last[0].begin(), last[0].end(), is_digit))) {
    notes.push_back(fmt::format("line {}, {}, is read as the header", found.back().first.number,
                                excerpt(found.back().first.text)));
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

}  // namespace

TableHeader read_header(LineReader& lines, const TableShape& shape, const ReadOptions& options,
                        Collector& collector) {
  std::vector<std::string>& notes = collector.recording().notes;
  Preamble preamble = read_preamble(lines, shape, collector);
  Line first_row;
  LineReader(lines).next(first_row);

  TableHeader header;
  if (options.header != Header::no) {
    header = take_names(preamble.lines, first_row, shape, notes);
    if (header.names.empty() && preamble.last_comment) {
      header.names = names_in_comment(*preamble.last_comment, first_row, shape);
    }
    if (header.names.empty() && first_row_is_header(lines, shape, options, notes)) {
      lines.next(first_row);
      Cells cells = cells_of(first_row.text, shape.delimiter);
      cells.resize(shape.width());
      header.names = texts_of(cells, false);
      if (options.header != Header::yes && shape.lead) {
        notes.push_back(fmt::format("line {}, {}, is read as the header; --header no reads it as samples",
                                    first_row.number, excerpt(first_row.text)));
      }
    }
  }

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
