#include <fmt/core.h>

#include <algorithm>

#include "clrecur/output_file.hpp"
#include "ldpc/code.hpp"
#include "ldpc/number_lines.hpp"

namespace clrecur::ldpc {
namespace {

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

Code parse_alist(NumberLines lines) {
  const Numbers header = lines.next();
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
  return code_at_line(header_line, columns.count, rows.lists);
}

void Code::write_alist(const std::filesystem::path& path) const {
  if (!punctured().empty()) throw InputError("an alist file cannot say which bits are punctured");
  if (data_->has_repeats() || !std::is_sorted(sent().begin(), sent().end()))
    throw InputError("an alist file cannot say that bits are repeated or sent in another order");
  const Matrix& rows = data_->matrix;
  const Matrix columns = rows.transposed();
  OutputFile file(path);
  file.write(
      fmt::format("{} {}\n{} {}\n", length(), checks(), columns.largest_weight(), rows.largest_weight()));
  file.write(alist_weights(columns) + alist_weights(rows) + alist_lists(columns) + alist_lists(rows));
  file.commit();
}

}  // namespace clrecur::ldpc
