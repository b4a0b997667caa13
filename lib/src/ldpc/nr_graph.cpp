// The base graphs of 5G NR (3GPP TS 38.212, 5.3.2), with their lifting and their rate matching.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "ldpc/matrix.hpp"
#include "ldpc/number_lines.hpp"

namespace clrecur::ldpc {
namespace {

struct GraphEntry {
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  std::array<std::uint32_t, 8> shifts{};  // for each set of lifting sizes
};

struct GraphKind {
  int number;
  std::size_t rows;
  std::size_t information_columns;
  std::size_t entries;
};

constexpr GraphKind graph_kinds[] = {{1, 46, 22, 316}, {2, 42, 10, 197}};
constexpr std::size_t largest_lifting = 384;
// The later rows each add a parity bit that is in no other check.
constexpr std::size_t core_rows = 4;

void skip_headings(NumberLines& lines) {
  for (NumberLines ahead = lines;; lines = ahead) {
    const std::vector<std::string_view> words = ahead.next_words();
    const bool names_sets = words.size() == 8 && words.front() == "0" && words.back() == "7";
    if (words.empty() || (!names_sets && words.front().find_first_of("0123456789") == 0)) return;
  }
}

std::vector<GraphEntry> read_entries(NumberLines& lines) {
  skip_headings(lines);
  std::vector<GraphEntry> entries;
  for (Numbers numbers; !(numbers = lines.next()).empty();) {
    const std::string_view text = lines.text();
    const std::size_t delimiter = text.find_first_of(",;");
    const bool has_row = delimiter == std::string_view::npos ? numbers.size() != 9
                                                             : text.find_first_of("0123456789") < delimiter;
    if (!has_row && !entries.empty()) numbers.insert(numbers.begin(), entries.back().row);
    lines.require_count(numbers.size(), 10, "a row, a column and the shifts of 8 sets");
    GraphEntry entry{lines.in_range(numbers[0], 0, 45, "a row"),
                     lines.in_range(numbers[1], 0, 67, "a column")};
    for (std::size_t set = 0; set < 8; ++set)
      entry.shifts[set] = lines.in_range(numbers[2 + set], 0, largest_lifting - 1, "a shift");
    if (!entries.empty() &&
        std::tie(entry.row, entry.column) <= std::tie(entries.back().row, entries.back().column))
      lines.fail(fmt::format("row {} and column {} do not come after those of the line before", entry.row,
                             entry.column));
    entries.push_back(entry);
  }
  return entries;
}

const GraphKind& kind_of(const std::vector<GraphEntry>& entries, const NumberLines& lines) {
  for (const GraphKind& kind : graph_kinds) {
    const auto fits = [&](const GraphEntry& entry) {
      return entry.column <= kind.information_columns + std::max<std::size_t>(entry.row, core_rows - 1);
    };
    if (entries.size() == kind.entries && entries.back().row + 1 == kind.rows &&
        std::all_of(entries.begin(), entries.end(), fits))
      return kind;
  }
  lines.fail(fmt::format("these {} entries are neither base graph 1, with 316, nor base graph 2, with 197",
                         entries.size()));
}

// The least size that holds the information, and its set.
std::pair<std::size_t, std::size_t> lifting_for(const GraphKind& kind, std::size_t dimension) {
  std::size_t columns = kind.information_columns;
  if (kind.number == 2 && dimension <= 640) columns = dimension > 560 ? 9 : dimension > 192 ? 8 : 6;
  constexpr std::size_t bases[] = {2, 3, 5, 7, 9, 11, 13, 15};
  std::pair<std::size_t, std::size_t> best{SIZE_MAX, 0};
  for (std::size_t set = 0; set < 8; ++set) {
    std::size_t size = bases[set];
    while (size * columns < dimension) size *= 2;
    best = std::min(best, {size, set});
  }
  return best;
}

}  // namespace

// Filler bits are known zeros, and so leave the code. So do the parity bits that are never sent, with their
// checks.
Code parse_base_graph(NumberLines lines, const TableSizes& sizes) {
  const std::vector<GraphEntry> entries = read_entries(lines);
  const GraphKind& kind = kind_of(entries, lines);
  const std::string graph = fmt::format("base graph {} of 5G needs ", kind.number);
  if (!sizes.dimension || !sizes.length)
    throw InputError(graph + mention("dimension") + " and " + mention("length"));
  const std::size_t dimension = *sizes.dimension;
  if (const std::size_t most = kind.information_columns * largest_lifting; dimension < 1 || dimension > most)
    throw InputError(graph + "a " + mention("dimension") +
                     fmt::format(" from 1 to {}, not {}", most, dimension));
  if (*sizes.length < 1 || *sizes.length > max_sent)
    throw InputError(graph + "a " + mention("length") +
                     fmt::format(" from 1 to {}, not {}", max_sent, *sizes.length));
  const auto [size, set] = lifting_for(kind, dimension);
  if (sizes.lifting.value_or(size) != size)
    throw InputError(graph + "a " + mention("lifting") + fmt::format(" of {} for this dimension", size));

  const std::size_t fillers = kind.information_columns * size - dimension;
  const std::size_t first_sent = std::min(2 * size, dimension);
  const std::size_t buffer = dimension + kind.rows * size - first_sent;
  std::vector<std::uint32_t> sent(*sizes.length);
  for (std::size_t place = 0; place < sent.size(); ++place)
    sent[place] = static_cast<std::uint32_t>(first_sent + place % buffer);
  const std::size_t length =
      std::max(first_sent + std::min(sent.size(), buffer), dimension + core_rows * size);
  Lists checks(length - dimension);
  for (const GraphEntry& entry : entries) {
    for (std::size_t place = 0; place < size && entry.row * size + place < checks.size(); ++place) {
      const std::size_t bit = entry.column * size + (place + entry.shifts[set]) % size;
      if (bit < dimension || bit >= dimension + fillers)
        checks[entry.row * size + place].push_back(
            static_cast<std::uint32_t>(bit < dimension ? bit : bit - fillers));
    }
  }
  const Code code = code_at_line(lines.line(), length, checks);
  if (code.dimension() != dimension || code.information_bits().back() != dimension - 1)
    lines.fail("the shifts of the parity columns are not those of the standard");
  return code.with_sent(sent);
}

}  // namespace clrecur::ldpc
