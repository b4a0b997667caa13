#include <fmt/core.h>

#include <algorithm>

#include "ldpc/matrix.hpp"
#include "ldpc/number_lines.hpp"

namespace clrecur::ldpc {
namespace {

// "-1" or "-" is a block of zeros, and "3+17" a sum of circulants.
std::vector<std::uint32_t> shifts_of(const NumberLines& lines, std::string_view word, std::uint32_t size) {
  std::vector<std::uint32_t> shifts;
  if (word == "-" || word == "-1") return shifts;
  for (std::size_t at = 0; at <= word.size();) {
    const std::string_view term = word.substr(at, word.find_first_of("+&", at + 1) - at);
    const std::int64_t given = lines.number(term);
    if (given < 0) lines.fail(fmt::format("a shift is {}, but only -1 may be negative", given));
    const auto shift = static_cast<std::uint32_t>(given % size);
    if (std::ranges::count(shifts, shift) > 0) lines.fail(fmt::format("a sum has the shift {} twice", shift));
    shifts.push_back(shift);
    if (shifts.size() > max_weight) break;
    at += term.size() + 1;
  }
  return shifts;
}

void add_block_row(const NumberLines& lines, const std::vector<std::string_view>& words, std::size_t columns,
                   std::uint32_t size, Lists& checks) {
  const std::size_t first = checks.size();
  const std::string what = fmt::format("block row {}", first / size + 1);
  if (words.empty()) lines.fail("the file ends before " + what);
  lines.require_count(words.size(), columns, what);
  if (first + size > max_checks) lines.fail(fmt::format("a code may have {} checks at most", max_checks));
  checks.resize(first + size);
  for (std::uint32_t column = 0; column < columns; ++column) {
    for (const std::uint32_t shift : shifts_of(lines, words[column], size)) {
      if (checks[first].size() == max_weight)
        lines.fail(fmt::format("the row has more than {} circulants", max_weight));
      for (std::uint32_t place = 0; place < size; ++place)
        checks[first + place].push_back(column * size + (place + shift) % size);
    }
  }
}

std::vector<std::uint32_t> read_punctured(NumberLines& lines, std::size_t columns, std::uint32_t size) {
  const Numbers mask = lines.next();
  if (mask.empty()) return {};
  lines.require_count(mask.size(), columns, "the puncturing mask");
  std::vector<std::uint32_t> punctured;
  for (std::uint32_t column = 0; column < columns; ++column) {
    if (lines.in_range(mask[column], 0, 1, "an entry of the puncturing mask") == 1) continue;
    for (std::uint32_t bit = 0; bit < size; ++bit) punctured.push_back(column * size + bit);
  }
  if (punctured.size() == columns * size) lines.fail("the puncturing mask sends no bit");
  if (!lines.next().empty()) lines.fail("numbers follow the puncturing mask");
  return punctured;
}

}  // namespace

Code parse_quasi_cyclic(NumberLines lines) {
  const Numbers header = lines.next();
  const std::size_t header_line = lines.line();
  const std::uint32_t size = lines.in_range(header[2], 1, max_length, "the block size");
  const std::size_t columns = lines.in_range(header[0], 1, max_length / size, "the number of block columns");
  const std::size_t rows = lines.in_range(header[1], 1, max_checks / size, "the number of block rows");
  Lists checks;
  for (std::size_t row = 0; row < rows; ++row)
    add_block_row(lines, lines.next_words(), columns, size, checks);
  return code_at_line(header_line, columns * size, checks, read_punctured(lines, columns, size));
}

Code parse_bare_shifts(NumberLines lines, const TableSizes& sizes) {
  std::vector<std::string_view> words = lines.next_words();
  const std::size_t first_line = lines.line();
  const std::size_t columns = words.size();
  if (!sizes.lifting && !sizes.length) {
    throw InputError(fmt::format("line {}: a table of shifts without a header needs ", first_line) +
                     mention("lifting") + " or " + mention("length"));
  }
  const std::size_t size = sizes.lifting ? *sizes.lifting : *sizes.length / columns;
  if (size == 0 || size > max_length / columns || sizes.length.value_or(size * columns) != size * columns) {
    lines.fail(
        fmt::format("{} blocks of {} bits do not make a code of {} bits", columns, size,
                    sizes.length ? std::to_string(*sizes.length) : fmt::format("up to {}", max_length)));
  }
  Lists checks;
  for (; !words.empty(); words = lines.next_words())
    add_block_row(lines, words, columns, static_cast<std::uint32_t>(size), checks);
  return code_at_line(first_line, columns * size, checks);
}

}  // namespace clrecur::ldpc
