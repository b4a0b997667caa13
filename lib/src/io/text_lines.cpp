#include "io/text_lines.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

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

/// The first delimiter, or byte up to '#', among which are blanks, line ends and quotes.
const char* find_stop(const char* next, const char* end, char delimiter) {
  if constexpr (std::endian::native == std::endian::little) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    for (std::uint64_t word = 0; end - next >= 8; next += 8) {
      std::memcpy(&word, next, 8);
      const std::uint64_t differences = word ^ (ones * static_cast<unsigned char>(delimiter));
      const std::uint64_t stops =
          (((word - ones * '$') & ~word) | ((differences - ones) & ~differences)) & (ones << 7U);
      if (stops != 0) return next + std::countr_zero(stops) / 8;
    }
  }
  while (next != end && *next != delimiter && static_cast<unsigned char>(*next) > '#') ++next;
  return next;
}

/// Splits the first line of `text` in one pass, and gives its size. Gives `nowhere` if it has a '#' or any
/// but the plainest quotes.
std::size_t split_plain_line(std::string_view text, char delimiter, Cells& cells) {
  const char* const end = text.data() + text.size();
  const auto parts = [&](const char* at) {
    return at == end || *at == delimiter || is_line_end(*at) || (delimiter == ' ' && *at == '\t');
  };
  cells.clear();
  for (const char *start = text.data(), *stop = start;; ++stop) {
    stop = find_stop(stop, end, delimiter);
    std::size_t quotes = 0;
    if (!parts(stop)) {
      if (*stop != '"' && *stop != '#') continue;
      if (*stop == '#' || stop != start) return nowhere;
      stop = find_stop(stop + 1, end, '"');
      while (stop != end && *stop == ' ') stop = find_stop(stop + 1, end, '"');
      if (stop == end || *stop != '"' || !parts(stop + 1)) return nowhere;
      ++stop;
      quotes = 1;
    }
    if (stop != start || delimiter != ' ') {
      const std::string_view cell = trim({start + quotes, stop - quotes});
      cells.emplace_back(cell.data(), cell.size());
    }
    if (stop == end || is_line_end(*stop))
      return cells.empty() ? nowhere : static_cast<std::size_t>(stop - text.data());
    start = stop + 1;
  }
}

}  // namespace

void LineReader::take_line(Line& line, std::size_t size) {
  line.text = {rest_.data(), size};
  rest_.remove_prefix(size);
  // Python's csv module ends lines with "\r\r\n" on Windows, unless told otherwise.
  if (!consume(rest_, "\n") && !consume(rest_, "\r\n") && !consume(rest_, "\r\r\n")) consume(rest_, "\r");
}

bool LineReader::next(Line& line, char delimiter, Cells& cells) {
  if (rest_.empty()) return false;
  if (const std::size_t size = split_plain_line(rest_, delimiter, cells); size != nowhere) {
    line.number = number_++;
    take_line(line, size);
  } else {
    next(line);
    split_cells(line.text, delimiter, cells);
  }
  return true;
}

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
  take_line(line, end);
  return true;
}

bool is_comment(std::string_view line) {
  line = trim(line);
  if (line.empty() || is_digit(line.front()) || line.front() == '-') return false;
  if (!line.starts_with('#')) return line.starts_with('%') || line.starts_with("//");
  // A spreadsheet's "#N/A" is a missing sample, but "#NOTE" and "#####" may be comments.
  const std::string_view cell = line.substr(0, line.find_first_of(",;\t |"));
  return !is_missing_mark(cell) || (cell.find_first_of("!?/") == nowhere && cell != "#NV");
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
