#include "io/text_lines.hpp"

#include "io/cell.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool ends_cell(char c) { return contains(",;\t\r\n", c); }

/// The quote that closes the one at `open`; a doubled quote does not.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t close = text.find('"', open + 1);
  while (close != nowhere && close + 1 < text.size() && text[close + 1] == '"')
    close = text.find('"', close + 2);
  return close;
}

/// Where to go on from the quote at `open`. It hides line ends only if both quotes are at a cell's edges and
/// near each other, so that a stray quote cannot swallow rows.
std::size_t skip_quoted(std::string_view text, std::size_t open) {
  constexpr std::size_t longest_cell = 1000;
  if (open > 0 && !ends_cell(text[open - 1])) return open;
  const std::size_t close = closing_quote(text.substr(0, open + longest_cell), open);
  if (close == nowhere || (close + 1 < text.size() && !ends_cell(text[close + 1]))) return open;
  const std::string_view inside = text.substr(open, close - open);
  return std::none_of(inside.begin(), inside.end(), is_line_end) || !contains(",;\t", text[close - 1]) ? close
                                                                                                       : open;
}

/// Takes the first cell of `line`, which starts with no blank, and leaves its delimiter.
std::string_view take_cell(std::string_view& line, char delimiter) {
  const auto is_delimiter = [&](char c) { return delimiter == ' ' ? is_blank(c) : c == delimiter; };
  if (line.starts_with('"')) {
    const std::size_t close = closing_quote(line, 0);
    std::size_t end = close == nowhere ? 0 : close + 1;
    while (end < line.size() && is_blank(line[end]) && !is_delimiter(line[end])) ++end;
    if (close != nowhere && (end == line.size() || is_delimiter(line[end]))) {
      const std::string_view cell = line.substr(1, close - 1);
      line.remove_prefix(end);
      return trim(cell);
    }
  }
  std::size_t end = 0;
  while (end < line.size() && !is_delimiter(line[end])) ++end;
  const std::string_view cell = line.substr(0, end);
  line.remove_prefix(end);
  return trim(cell);
}

std::string_view without_trailing_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  if (mark == nowhere || mark == 0 || !is_blank(line[mark - 1]) || !is_comment(line.substr(mark)))
    return line;
  const std::string_view before = trim(line.substr(0, mark));
  const bool after_number = starts_like_number(before) && is_digit(before.back()) && !contains(before, '"');
  return after_number ? before : line;
}

}  // namespace

bool LineReader::next(Line& line) {
  if (rest_.empty()) return false;
  line.number = number_++;
  std::size_t end = 0;
  for (; end < rest_.size() && !is_line_end(rest_[end]); ++end) {
    if (rest_[end] != '"') continue;
    const std::size_t close = skip_quoted(rest_, end);
    number_ += static_cast<std::size_t>(std::count(rest_.begin() + end, rest_.begin() + close, '\n'));
    end = close;
  }
  line.text = rest_.substr(0, end);
  rest_.remove_prefix(end);
  // Python's csv module ends lines with "\r\r\n" on Windows, unless told otherwise.
  if (!consume(rest_, "\n") && !consume(rest_, "\r\n") && !consume(rest_, "\r\r\n")) consume(rest_, "\r");
  return true;
}

bool is_comment(std::string_view line) {
  line = trim(line);
  if (line.empty() || is_digit(line.front()) || line.front() == '-') return false;
  if (!line.starts_with('#')) return line.starts_with('%') || line.starts_with("//");
  // A spreadsheet's "#N/A" is a missing sample.
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t |"));
  return !is_missing_mark(cell);
}

std::vector<std::string_view> sample_lines(std::string_view text) {
  constexpr std::size_t runs = 16;
  constexpr std::size_t run_lines = 32;
  constexpr std::size_t run_bytes = std::size_t{1} << 16U;
  std::vector<std::string_view> sample;
  LineReader reader(text);
  Line line;
  for (std::size_t run = 0; run < runs; ++run) {
    const std::string_view from = text.substr(text.size() / runs * run);
    if (from.size() < reader.rest().size()) {
      reader = LineReader(from);
      reader.next(line);  // what is left of a line
    }
    for (std::size_t lines = 0, bytes = 0; lines < run_lines && bytes < run_bytes && reader.next(line);) {
      if (trim(line.text).empty() || is_comment(line.text)) continue;
      sample.push_back(line.text);
      ++lines;
      bytes += line.text.size();
    }
  }
  return sample;
}

void split_cells(std::string_view line, char delimiter, Cells& cells) {
  cells.clear();
  line = without_trailing_comment(line);
  if (delimiter == ' ') line = trim(line);
  while (true) {
    while (!line.empty() && is_blank(line.front()) && (delimiter != '\t' || line.front() == ' ')) {
      line.remove_prefix(1);
    }
    cells.push_back(take_cell(line, delimiter));
    if (line.empty()) return;
    line.remove_prefix(1);
  }
}

Cells cells_of(std::string_view line, char delimiter) {
  Cells cells;
  split_cells(line, delimiter, cells);
  return cells;
}

std::string cell_text(std::string_view cell) {
  std::string text;
  while (!cell.empty()) {
    text += cell.front();
    cell.remove_prefix(cell.starts_with("\"\"") ? 2 : 1);
  }
  return printable(text);
}

}  // namespace clrecur::io
