#include "io/text_metadata.hpp"

#include <fmt/core.h>

#include <array>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "io/sentinels.hpp"
#include "io/strings.hpp"
#include "io/trend.hpp"

namespace clrecur::io {
namespace {

/// A row, and its first number.
struct TopRow {
  Line line;
  double value = base::not_a_number;
  std::size_t decimals = 0;
  bool is_uniform = false;  ///< all its cells are equal
};

TopRow top_row(const Line& line, const TableShape& shape, const Collector& collector) {
  const Cells cells = cells_of(line.text, shape.delimiter);
  const CellStyle& style = shape.columns.front();
  const std::string_view cell = cells.front();
  const std::optional<double> value = style.parse(cell);
  if (!value || collector.is_missing_word(cell)) return {line};
  return {line, *value, cell.size() - std::min(cell.find(style.decimal), cell.size()),
          std::ranges::count(cells, cell) == std::ssize(cells)};
}

/// A time stamp, or a count or a rate far above all samples.
bool is_no_sample(const TopRow& row, const TopRow& below, const Trend& samples) {
  const double distance = (row.value - samples.highest) / (samples.highest - samples.lowest);
  if (!(row.value > 0 && row.value < 1e19) || is_all_nines(row.value)) return false;
  const bool looks_counted = row.value == std::floor(row.value) && row.decimals != below.decimals;
  return distance > (looks_counted && !samples.whole ? 5 : 1000) && (looks_counted || row.value >= 1e9);
}

/// Such as "1700000000.000" and "64.000", where that is no way to write a sample.
bool are_start_and_rate(const TopRow& start, const TopRow& rate, const TopRow& below, const Trend& samples) {
  return start.value >= 1e9 && start.value < 4e9 && rate.value >= 1 && rate.value < 1e7 &&
         rate.value == std::floor(rate.value) && start.is_uniform && rate.is_uniform && start.decimals > 0 &&
         rate.decimals == start.decimals && (rate.decimals != below.decimals || !samples.whole);
}

}  // namespace

std::optional<StartAndRate> take_metadata(LineReader& lines, const TableShape& shape,
                                          const std::vector<std::string_view>& sample, Collector& collector) {
  constexpr std::size_t fewest_samples = 8;
  std::array<TopRow, 4> top;
  LineReader ahead = lines;
  for (TopRow& row : top) {
    if (ahead.next(row.line)) row = top_row(row.line, shape, collector);
  }
  std::vector<double> values;
  for (const std::string_view line : sample) {
    if (line.data() >= ahead.rest().data()) values.push_back(top_row({line}, shape, collector).value);
  }
  const Trend samples(values);
  if (samples.count < fewest_samples || samples.lowest == samples.highest) return std::nullopt;

  if (is_no_sample(top[0], top[2], samples) && are_start_and_rate(top[0], top[1], top[2], samples)) {
    Line taken;
    lines.next(taken);
    lines.next(taken);
    add_caution(collector.recording(), "metadata",
                fmt::format("lines {} and {} are read as the start time and a sampling rate of {}; ",
                            top[0].line.number, taken.number, top[1].value) +
                    mention("header", "no") + " reads them as samples");
    return StartAndRate{top[0].value, top[1].value};
  }
  for (std::size_t k = collector.range().first; k + 1 < top.size(); ++k) {
    if (!is_no_sample(top[k], top.back(), samples)) continue;
    throw InputError(
        fmt::format("line {}, {}, lies far above the samples, as a start time, a rate or a count "
                    "does: leave such lines out with ",
                    top[k].line.number, excerpt(top[k].line.text)) +
        mention("skip_lines") + ", or read them as samples with " + mention("header", "no"));
  }
  return std::nullopt;
}

}  // namespace clrecur::io
