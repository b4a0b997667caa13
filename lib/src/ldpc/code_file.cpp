#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <string>
#include <system_error>

#include "clrecur/output_file.hpp"
#include "ldpc/code.hpp"

namespace clrecur::ldpc {
namespace {

using Numbers = std::vector<std::int64_t>;
using Lists = std::vector<std::vector<std::uint32_t>>;

constexpr std::size_t max_file_bytes = std::size_t{128} << 20;

/// A word of the file, short and harmless enough for a message.
std::string quoted_word(std::string_view word) {
  std::string shown(word.substr(0, 20));
  for (char& c : shown) {
    if (c < ' ' || c > '~') c = '?';
  }
  return fmt::format("'{}{}'", shown, word.size() > shown.size() ? "..." : "");
}

/// The lines of a text that hold more than blanks and a comment, as whole numbers.
class NumberLines {
 public:
  explicit NumberLines(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
      fail_at(1, "the file is UTF-16 text: save it as ASCII or UTF-8");
    }
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }

  [[nodiscard]] std::size_t line() const { return line_; }
  [[noreturn]] void fail(const std::string& message) const { fail_at(line_, message); }
  [[noreturn]] static void fail_at(std::size_t line, const std::string& message) {
    throw InputError(fmt::format("line {}: {}", std::max<std::size_t>(line, 1), message));
  }

  /// Empty at the end.
  Numbers next() {
    Numbers numbers;
    while (numbers.empty() && !rest_.empty()) {
      ++line_;
      const std::string_view text = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(text.size());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
      numbers = split(text.substr(0, text.find('#')));
    }
    return numbers;
  }

  Numbers expect(const std::string& what) {
    Numbers numbers = next();
    if (numbers.empty()) fail(fmt::format("the file ends before {}", what));
    return numbers;
  }

  Numbers expect(std::size_t count, const std::string& what) {
    Numbers numbers = expect(what);
    require_count(numbers, count, what);
    return numbers;
  }

  void require_count(const Numbers& numbers, std::size_t count, std::string_view what) const {
    if (numbers.size() == count) return;
    fail(fmt::format("expected {} numbers for {}, found {}", count, what, numbers.size()));
  }

  std::uint32_t in_range(std::int64_t value, std::int64_t low, std::size_t high,
                         std::string_view what) const {
    if (value < low || value > static_cast<std::int64_t>(high)) {
      fail(fmt::format("{} must be from {} to {}, not {}", what, low, high, value));
    }
    return static_cast<std::uint32_t>(value);
  }

 private:
  [[nodiscard]] Numbers split(std::string_view text) const {
    constexpr std::string_view blanks = " \t\f\v";
    Numbers numbers;
    for (std::size_t at = text.find_first_not_of(blanks); at != std::string_view::npos;) {
      const std::string_view word = text.substr(at, text.find_first_of(blanks, at) - at);
      const auto [end, error] =
          std::from_chars(word.data(), word.data() + word.size(), numbers.emplace_back());
      if (error == std::errc::result_out_of_range) fail(fmt::format("{} is too large", quoted_word(word)));
      if (end != word.data() + word.size()) fail(fmt::format("{} is not a whole number", quoted_word(word)));
      if (numbers.size() > std::max(max_length, max_checks)) fail("the line holds too many numbers");
      at = text.find_first_not_of(blanks, at + word.size());
    }
    return numbers;
  }

  std::string_view rest_;
  std::size_t line_ = 0;
};

/// The columns or the rows of an alist file.
struct AlistSide {
  std::string_view name;
  std::size_t count = 0;
  Numbers weights;
  std::size_t weights_line = 0;
  Lists lists;
  std::vector<std::size_t> list_lines;

  void read_weights(NumberLines& lines, std::size_t largest) {
    weights = lines.expect(count, fmt::format("the {} weights", name));
    weights_line = lines.line();
    const std::string what = fmt::format("a {} weight", name);
    for (const std::int64_t weight : weights) lines.in_range(weight, 0, largest, what);
  }

  void read_lists(NumberLines& lines, const AlistSide& other) {
    const std::string what = fmt::format("a {} index", other.name);
    for (std::size_t index = 0; index < count; ++index) {
      std::vector<std::uint32_t>& list = lists.emplace_back();
      for (const std::int64_t entry : read_entries(lines, index)) {
        if (entry != 0) list.push_back(lines.in_range(entry, 1, other.count, what) - 1);
      }
      list_lines.push_back(lines.line());
      if (static_cast<std::int64_t>(list.size()) != weights[index]) {
        lines.fail(fmt::format("{} {} lists {} of the {}s, but line {} gives it the weight {}", name,
                               index + 1, list.size(), other.name, weights_line, weights[index]));
      }
      std::sort(list.begin(), list.end());
      const auto repeated = std::adjacent_find(list.begin(), list.end());
      if (repeated != list.end()) {
        lines.fail(fmt::format("{} {} lists {} {} twice", name, index + 1, other.name, *repeated + 1));
      }
    }
  }

  /// An empty list is a line of zeros, or in a file without padding a blank line.
  Numbers read_entries(NumberLines& lines, std::size_t index) const {
    if (weights[index] > 0) return lines.expect(fmt::format("the list of {} {}", name, index + 1));
    NumberLines ahead = lines;
    const Numbers entries = ahead.next();
    if (std::all_of(entries.begin(), entries.end(), [](std::int64_t entry) { return entry == 0; })) {
      lines = ahead;
    }
    return {};
  }

  void require_listed_by(const AlistSide& other) const {
    for (std::uint32_t index = 0; index < count; ++index) {
      for (const std::uint32_t entry : lists[index]) {
        if (std::binary_search(other.lists[entry].begin(), other.lists[entry].end(), index)) continue;
        NumberLines::fail_at(list_lines[index],
                             fmt::format("{0} {1} lists {2} {3}, but {2} {3} on line {4} does not list it",
                                         name, index + 1, other.name, entry + 1, other.list_lines[entry]));
      }
    }
  }
};

/// What is wrong with a matrix as a whole is blamed on its header.
Code code_from_header(std::size_t line, std::size_t length, const Lists& checks,
                      const std::vector<std::uint32_t>& punctured = {}) {
  try {
    return {length, checks, punctured};
  } catch (const InputError& error) {
    NumberLines::fail_at(line, error.what());
  }
}

Code parse_alist(NumberLines& lines, const Numbers& header) {
  const std::size_t header_line = lines.line();
  AlistSide columns{"column", lines.in_range(header[0], 2, max_length, "the number of columns")};
  AlistSide rows{"row", lines.in_range(header[1], 1, max_checks, "the number of rows")};
  const Numbers largest = lines.expect(2, "the largest weights");
  const std::size_t column_weight = lines.in_range(largest[0], 1, max_weight, "the largest column weight");
  const std::size_t row_weight = lines.in_range(largest[1], 1, max_weight, "the largest row weight");
  columns.read_weights(lines, column_weight);
  rows.read_weights(lines, row_weight);
  columns.read_lists(lines, rows);
  rows.read_lists(lines, columns);
  if (!lines.next().empty()) lines.fail(fmt::format("numbers follow the last of the {} rows", rows.count));
  rows.require_listed_by(columns);
  columns.require_listed_by(rows);
  return code_from_header(header_line, columns.count, rows.lists);
}

std::vector<std::uint32_t> read_punctured(NumberLines& lines, std::size_t columns, std::uint32_t size) {
  const Numbers mask = lines.next();
  if (mask.empty()) return {};
  lines.require_count(mask, columns, "the puncturing mask");
  std::vector<std::uint32_t> punctured;
  for (std::uint32_t column = 0; column < columns; ++column) {
    if (lines.in_range(mask[column], 0, 1, "an entry of the puncturing mask") == 1) continue;
    for (std::uint32_t bit = 0; bit < size; ++bit) punctured.push_back(column * size + bit);
  }
  if (punctured.size() == columns * size) lines.fail("the puncturing mask sends no bit");
  if (!lines.next().empty()) lines.fail("numbers follow the puncturing mask");
  return punctured;
}

Code parse_quasi_cyclic(NumberLines& lines, const Numbers& header) {
  const std::size_t header_line = lines.line();
  const std::uint32_t size = lines.in_range(header[2], 1, max_length, "the block size");
  const std::size_t columns = lines.in_range(header[0], 1, max_length / size, "the number of block columns");
  const std::size_t rows = lines.in_range(header[1], 1, max_checks / size, "the number of block rows");
  Lists checks(rows * size);
  for (std::size_t row = 0; row < rows; ++row) {
    const Numbers shifts = lines.expect(columns, fmt::format("block row {}", row + 1));
    for (std::uint32_t column = 0; column < columns; ++column) {
      if (shifts[column] == -1) continue;
      const std::uint32_t shift = lines.in_range(shifts[column], -1, size - 1, "a shift");
      if (checks[row * size].size() == max_weight) {
        lines.fail(fmt::format("the row has more than {} blocks that are not zero", max_weight));
      }
      for (std::uint32_t place = 0; place < size; ++place) {
        checks[row * size + place].push_back(column * size + (place + shift) % size);
      }
    }
  }
  return code_from_header(header_line, columns * size, checks, read_punctured(lines, columns, size));
}

std::string read_code_text(const std::filesystem::path& path) {
  const auto fail = [&] {
    throw FileError(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.string().c_str(), "rb"),
                                                             std::fclose);
  if (!file) fail();
  std::string text;
  std::vector<char> piece(1 << 16);
  while (const std::size_t bytes = std::fread(piece.data(), 1, piece.size(), file.get())) {
    text.append(piece.data(), bytes);
    if (text.size() > max_file_bytes) {
      throw InputError(fmt::format("a code file may have {} MiB at most", max_file_bytes >> 20));
    }
  }
  if (std::ferror(file.get()) != 0) fail();
  return text;
}

std::string alist_weights(const Matrix& matrix) {
  std::string text;
  for (std::size_t row = 0; row < matrix.rows(); ++row) text += fmt::format("{} ", matrix.row(row).size());
  text.back() = '\n';
  return text;
}

std::string alist_lists(const Matrix& matrix) {
  const std::size_t width = matrix.largest_weight();
  std::string text;
  for (std::size_t index = 0; index < matrix.rows(); ++index) {
    const std::span<const std::uint32_t> row = matrix.row(index);
    for (std::size_t place = 0; place < width; ++place) {
      text += fmt::format("{} ", place < row.size() ? row[place] + 1 : 0);
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace

Code parse_code(std::string_view text) {
  NumberLines lines(text);
  const Numbers header = lines.expect("its header");
  if (header.size() == 2) return parse_alist(lines, header);
  if (header.size() == 3) return parse_quasi_cyclic(lines, header);
  lines.fail(fmt::format("expected 'columns rows' (alist) or 'columns rows Z' (QC), found {} number{}",
                         header.size(), header.size() == 1 ? "" : "s"));
}

Code Code::read(const std::filesystem::path& path) {
  try {
    return parse_code(read_code_text(path));
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.message());
  }
}

void Code::write_alist(const std::filesystem::path& path) const {
  if (!punctured().empty()) throw InputError("an alist file cannot say which bits are punctured");
  const Matrix& rows = data_->matrix;
  const Matrix columns = rows.transposed();
  OutputFile file(path);
  file.write(
      fmt::format("{} {}\n{} {}\n", length(), checks(), columns.largest_weight(), rows.largest_weight()));
  file.write(alist_weights(columns) + alist_weights(rows) + alist_lists(columns) + alist_lists(rows));
  file.commit();
}

}  // namespace clrecur::ldpc
