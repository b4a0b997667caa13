#include "io/text_shape.hpp"

#include <cstdint>
#include <map>
#include <set>

#include "clrecur/error.hpp"
#include "io/cell.hpp"
#include "io/strings.hpp"
#include "io/text_dialect.hpp"

namespace clrecur::io {
namespace {

/// Counts of the sampled cells of a column.
struct Tally {
  std::uint32_t numbers = 0;
  std::uint32_t dates = 0;
  std::uint32_t words = 0;
  std::uint32_t point_only = 0;  ///< "1.5" and "1,234.5"
  std::uint32_t comma_only = 0;  ///< "1,5" and "1.234,5"
  std::uint32_t grouped_with_point = 0;
  std::uint32_t grouped_with_comma = 0;

  void add(std::string_view cell) {
    const auto point = parse_number(cell, '.');
    const auto comma = parse_number(cell, ',');
    ++(point || comma ? numbers : is_date(cell) ? dates : words);
    if (point && !comma) ++point_only;
    if (comma && !point) ++comma_only;
    if (point && point->grouped) ++grouped_with_point;
    if (comma && comma->grouped) ++grouped_with_comma;
  }
};

CellStyle style_of(const Tally& own, const Tally& all, std::optional<char> decimal) {
  CellStyle style;
  if (own.numbers + own.dates + own.words > 0) {
    style.kind = own.words > own.numbers + own.dates ? CellKind::word
                 : own.dates > own.numbers           ? CellKind::date
                                                     : CellKind::number;
  }
  if (decimal) {
    style.decimal = *decimal;
    style.grouped = style.given = true;
    return style;
  }
  const Tally& evidence = own.point_only + own.comma_only > 0 ? own : all;
  const bool undecided = evidence.point_only + evidence.comma_only == 0;
  const bool comma = evidence.comma_only > evidence.point_only;
  style.decimal = comma ? ',' : '.';
  style.comma_unclear = undecided;
  // A column that is grouped throughout, or a lone "1,234" among decimals, may as well be in the other style.
  const std::uint32_t grouped = comma ? own.grouped_with_comma : own.grouped_with_point;
  style.grouped = grouped > 0 && (comma ? all.grouped_with_comma : all.grouped_with_point) > 1 &&
                  (&evidence == &own || grouped < own.numbers);
  return style;
}

/// The commonest number of cells, where lines that start with a value count most.
std::size_t usual_width(const std::vector<std::string_view>& sample, char delimiter, bool labels) {
  std::map<std::size_t, std::size_t> weights;
  Cells cells;
  for (const std::string_view line : sample) {
    split_cells(line, delimiter, cells);
    if (labels || is_value(cells.front())) {
      weights[cells.size()] += 4;
    } else if (std::any_of(cells.begin(), cells.end(), is_value)) {
      weights[cells.size()] += 1;
    }
  }
  std::size_t width = 0;
  std::size_t heaviest = 0;
  for (const auto& [candidate, weight] : weights) {
    if (weight < heaviest) continue;
    width = candidate;
    heaviest = weight;
  }
  return width;
}

/// Whether most lines of labels have a number or a date of their own, as a time or an index gives them.
bool has_keys(const std::vector<std::string_view>& sample, char delimiter) {
  std::set<std::string_view> keys;
  for (const std::string_view line : sample) {
    const Cells cells = cells_of(line, delimiter);
    const auto key = std::ranges::find_if(cells, is_value);
    if (cells.size() > 1 && key != cells.end()) keys.insert(*key);
  }
  return keys.size() * 3 > sample.size() * 2;
}

}  // namespace

std::optional<double> CellStyle::parse_spelled(std::string_view cell) const {
  const auto number = parse_number(cell, decimal);
  if (!number || (number->grouped && (!grouped || (comma_unclear && contains(cell, ',')))))
    return std::nullopt;
  return number->value;
}

bool TableShape::fits(const Cells& cells) const {
  for (std::size_t c = width(); c < cells.size(); ++c) {
    if (!cells[c].empty()) return false;
  }
  for (std::size_t c = cells.size(); c < width(); ++c) {
    if (columns[c].kind != CellKind::empty) return false;
  }
  return true;
}

TableShape detect_shape(const std::vector<std::string_view>& sample, char delimiter,
                        const ReadOptions& options, const Collector& collector) {
  if (sample.empty()) throw InputError("the file holds no samples");
  std::vector<Tally> tallies(usual_width(sample, delimiter, options.categorical));
  if (tallies.empty()) {
    throw InputError("found no numbers; the text starts with " + excerpt(sample.front()) +
                     ". For words or labels, pass " + mention("categorical"));
  }
  const bool only_labels = options.categorical && !has_keys(sample, delimiter);
  Tally all;
  Cells cells;
  for (std::size_t k = 0; k < sample.size(); ++k) {
    split_cells(sample[k], delimiter, cells);
    const bool has_value = std::any_of(cells.begin(), cells.end(), is_value);
    // A line with no value is a header or prose; among labels, only the first line may be.
    if (cells.size() != tallies.size() || (!has_value && (!only_labels || (k == 0 && sample.size() > 1))))
      continue;
    for (std::size_t c = 0; c < cells.size(); ++c) {
      if (collector.is_missing_word(cells[c]) && !is_number(cells[c])) continue;
      tallies[c].add(cells[c]);
      all.add(cells[c]);
    }
  }

  const std::optional<char> decimal = parse_decimal(options.decimal);
  TableShape shape{.delimiter = delimiter, .overall = style_of(all, all, decimal)};
  for (const Tally& tally : tallies) {
    const CellStyle style = style_of(tally, all, decimal);
    const bool typed = style.kind == CellKind::number || style.kind == CellKind::date;
    // Labels such as sleep stages mix numbers with words.
    const bool may_be_labels = options.categorical && (tally.words > 0 || tallies.size() == 1);
    if (!shape.lead && typed && !may_be_labels) shape.lead = shape.columns.size();
    shape.columns.push_back(style);
  }
  if (!shape.lead && !options.categorical) {
    throw InputError("no column holds mostly numbers; a line reads " + excerpt(sample[sample.size() / 2]) +
                     ". See " + mention("delimiter") + " and " + mention("categorical"));
  }
  return shape;
}

}  // namespace clrecur::io
