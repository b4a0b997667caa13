#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/rqa_result.hpp"
#include "recurrence/terms/histogram.hpp"

namespace clrecur {
namespace {

using base::ratio;
using recurrence::lines_in;
using recurrence::longest_in;
using recurrence::points_on;

double mean_length(const LineHistogram& histogram, std::uint64_t least_length) {
  return ratio(points_on(histogram, least_length), lines_in(histogram, least_length));
}

// Thousands of windows bring millions of small counts.
double log_of_count(std::uint64_t count) {
  static const auto small_logs = [] {
    std::array<double, 1024> logs{};
    for (std::size_t small = 1; small < logs.size(); ++small)
      logs[small] = std::log(static_cast<double>(small));
    return logs;
  }();
  return count < small_logs.size() ? small_logs[count] : std::log(static_cast<double>(count));
}

double length_entropy(const LineHistogram& histogram, std::uint64_t least_length) {
  const std::uint64_t lines = lines_in(histogram, least_length);
  const double log_of_lines = log_of_count(lines);
  double sum = 0;
  for (const auto& [length, count] : histogram) {
    if (length >= least_length) sum += static_cast<double>(count) * (log_of_lines - log_of_count(count));
  }
  return ratio(sum, lines);
}

std::uint64_t pairs_among(std::uint64_t count) { return count * (count - 1) / 2; }

constexpr std::string_view no_cells = "no cell is counted";
constexpr std::string_view no_recurrence = "no cell recurs";
constexpr std::string_view no_diagonal = "no diagonal line outside the Theiler window";
constexpr std::string_view short_diagonals = "no diagonal line is as long as lmin";
constexpr std::string_view short_verticals = "no vertical line is as long as vmin";

struct MeasureList {
  std::vector<Measure> all;

  void add(std::string_view name, std::string_view description, double value, std::string_view reason) {
    all.push_back({name, description, value, false, std::isnan(value) ? reason : ""});
  }
  template <class Count>
  void add_count(std::string_view name, std::string_view description, Count value,
                 std::string_view reason = "") {
    add(name, description, static_cast<double>(value), reason);
    all.back().is_count = true;
  }
};

double share_on_lines(const LineHistogram& histogram, std::uint64_t least_length) {
  return ratio(points_on(histogram, least_length), points_on(histogram));
}

void add_line_measures(MeasureList& list, const RqaResult& result) {
  list.add("DET", "determinism", result.determinism(), no_diagonal);
  list.add("L", "mean diagonal line", result.mean_diagonal(), short_diagonals);
  list.add_count("Lmax", "longest diagonal line", result.longest_diagonal);
  list.add("DIV", "divergence", result.divergence(), no_diagonal);
  list.add("ENTR", "entropy of diagonal lines", result.diagonal_entropy(), short_diagonals);
  list.add("LAM", "laminarity", result.laminarity(), no_recurrence);
  list.add("TT", "trapping time", result.trapping_time(), short_verticals);
  list.add_count("Vmax", "longest vertical line", result.longest_vertical());
  list.add("Ventr", "entropy of vertical lines", result.vertical_entropy(), short_verticals);
  if (!result.spec.recurrence_times) return;
  constexpr std::string_view no_times = "no recurrence time is as long as wmin";
  list.add("W", "mean recurrence time", result.mean_recurrence_time(), no_times);
  list.add_count("Wmax", "longest recurrence time", result.longest_recurrence_time());
  list.add("Wentr", "entropy of recurrence times", result.recurrence_time_entropy(), no_times);
}

const EstimatedMeasure& estimate_of(const RqaResult& result, std::string_view name) {
  static constexpr EstimatedMeasure absent{"", base::not_a_number, no_cells};
  const auto found = std::ranges::find(result.estimates, name, &EstimatedMeasure::name);
  return found == result.estimates.end() ? absent : *found;
}

// `counted` is the value that the histograms give.
double counted_or_estimated(const RqaResult& result, std::string_view name, double counted) {
  return result.spec.estimate ? estimate_of(result, name).value : counted;
}

// No sample tells the longest line.
void keep_estimates(MeasureList& list, const RqaResult& result) {
  std::erase_if(list.all, [](const Measure& measure) { return measure.is_count || measure.name == "DIV"; });
  for (Measure& measure : list.all)
    measure.undefined_reason = estimate_of(result, measure.name).undefined_reason;
}

void add_triangle_measures(MeasureList& list, const RqaResult& result) {
  constexpr std::string_view names[2][7] = {
      {"RR_upper", "DET_upper", "L_upper", "Lmax_upper", "ENTR_upper", "LAM_upper", "TT_upper"},
      {"RR_lower", "DET_lower", "L_lower", "Lmax_lower", "ENTR_lower", "LAM_lower", "TT_lower"}};
  const RqaSpec& spec = result.spec;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& [recurrent, counted, diagonal, vertical] = result.shapes.triangles[side];
    const std::string_view where = side == 0 ? "of the cells with j > i" : "of the cells with j < i";
    list.add(names[side][0], where, ratio(recurrent, counted), no_cells);
    list.add(names[side][1], where, share_on_lines(diagonal, spec.lmin), no_diagonal);
    list.add(names[side][2], where, mean_length(diagonal, spec.lmin), short_diagonals);
    list.add_count(names[side][3], where, longest_in(diagonal));
    list.add(names[side][4], where, length_entropy(diagonal, spec.lmin), short_diagonals);
    list.add(names[side][5], where, share_on_lines(vertical, spec.vmin), no_recurrence);
    list.add(names[side][6], where, mean_length(vertical, spec.vmin), short_verticals);
  }
  const double mean_lag = ratio(result.shapes.upper_lag_sum, result.shapes.triangles[0].recurrent_cells);
  list.add("CORM", "centre of recurrence mass", ratio(100 * mean_lag, result.column_vectors - 1),
           "no cell with j > i recurs");
}

void add_further_measures(MeasureList& list, const RqaResult& result) {
  const RqaSpec& spec = result.spec;
  const Shapes& shapes = result.shapes;
  if (spec.line_counts) {
    const auto lengths = std::ranges::count_if(
        result.diagonal, [&](const LineCount& lines) { return lines.length >= spec.lmin; });
    list.add_count("NRLINE", "number of diagonal lines", lines_in(result.diagonal, spec.lmin));
    list.add("rENTR", "relative entropy of diagonal lines",
             ratio(result.diagonal_entropy(), log_of_count(static_cast<std::uint64_t>(lengths))),
             "the diagonal lines have fewer than two lengths");
  }
  if (spec.k2) {
    constexpr std::string_view no_range = "the diagonal lines are too few or too short for a straight range";
    const K2Curve curve = result.k2_curve();
    const auto end = [&](std::size_t k) { return k == 0 ? base::not_a_number : static_cast<double>(k); };
    list.add("K2", "correlation entropy, per sample", curve.k2, no_range);
    list.add_count("K2from", "first length of its fit", end(curve.from), no_range);
    list.add_count("K2to", "last length of its fit", end(curve.to), no_range);
  }
  if (spec.horizontal) {
    constexpr std::string_view too_short = "no horizontal line is as long as vmin";
    list.add("LAMh", "horizontal laminarity", share_on_lines(shapes.horizontal, spec.vmin), no_recurrence);
    list.add("TTh", "horizontal trapping time", mean_length(shapes.horizontal, spec.vmin), too_short);
    list.add_count("Hmax", "longest horizontal line", longest_in(shapes.horizontal));
    list.add("Hentr", "entropy of horizontal lines", length_entropy(shapes.horizontal, spec.vmin), too_short);
  }
  if (spec.triangles) add_triangle_measures(list, result);
  if (spec.rectangles)
    list.add("catH", "entropy of the rectangles' areas", length_entropy(shapes.rectangles, 2),
             "no rectangle has two cells");
  if (spec.microstates)
    list.add("Mentr", "entropy of microstates", shapes.microstate_entropy, "no block has only valid vectors");
}

}  // namespace

double Network::mean_degree() const {
  return ratio(std::accumulate(degree.begin(), degree.end(), std::uint64_t{0}), nodes);
}

double Network::local_clustering(std::size_t vector) const {
  return degree.at(vector) < 2 ? 0 : ratio(triangles.at(vector), pairs_among(degree[vector]));
}

double Network::clustering() const {
  double sum = 0;
  for (std::size_t vector = 0; vector < degree.size(); ++vector) sum += local_clustering(vector);
  return ratio(sum, nodes);
}

double Network::transitivity() const {
  std::uint64_t triples = 0;
  for (const std::uint64_t links : degree) triples += pairs_among(links);
  return ratio(std::accumulate(triangles.begin(), triangles.end(), std::uint64_t{0}), triples);
}

double RqaResult::recurrence_rate() const { return ratio(recurrent_cells, counted_cells); }
double RqaResult::determinism() const {
  return counted_or_estimated(*this, "DET", share_on_lines(diagonal, spec.lmin));
}
double RqaResult::mean_diagonal() const {
  return counted_or_estimated(*this, "L", mean_length(diagonal, spec.lmin));
}
double RqaResult::divergence() const { return ratio(1, longest_diagonal); }
double RqaResult::diagonal_entropy() const {
  return counted_or_estimated(*this, "ENTR", length_entropy(diagonal, spec.lmin));
}
double RqaResult::laminarity() const {
  return counted_or_estimated(*this, "LAM", share_on_lines(vertical, spec.vmin));
}
double RqaResult::trapping_time() const {
  return counted_or_estimated(*this, "TT", mean_length(vertical, spec.vmin));
}
std::uint64_t RqaResult::longest_vertical() const { return longest_in(vertical); }
double RqaResult::vertical_entropy() const {
  return counted_or_estimated(*this, "Ventr", length_entropy(vertical, spec.vmin));
}
double RqaResult::mean_recurrence_time() const { return mean_length(recurrence_times, spec.wmin); }
std::uint64_t RqaResult::longest_recurrence_time() const { return longest_in(recurrence_times); }
double RqaResult::recurrence_time_entropy() const { return length_entropy(recurrence_times, spec.wmin); }

std::vector<Measure> RqaResult::measures() const {
  MeasureList list;
  list.all.reserve(17);
  list.add("RR", "recurrence rate", recurrence_rate(), no_cells);
  if (has_lines) add_line_measures(list, *this);
  if (spec.estimate) keep_estimates(list, *this);
  if (trend)
    list.add("TREND", "trend of the rate with the lag", *trend, "fewer than two diagonals are counted");
  if (network) {
    constexpr std::string_view no_nodes = "no vector is valid";
    list.add("degree", "mean degree of the network", network->mean_degree(), no_nodes);
    list.add("clustering", "mean local clustering", network->clustering(), no_nodes);
    list.add("transitivity", "transitivity of the network", network->transitivity(),
             "no vector has two neighbours");
  }
  if (has_lines) add_further_measures(list, *this);
  if (spec.peak) {
    constexpr std::string_view no_lags = "no diagonal is counted";
    list.add("RRpeak", "highest rate of the lag profile", peak ? peak->rate() : base::not_a_number, no_lags);
    const bool has_lag = peak && peak->recurrent_cells > 0;
    list.add_count("peak_lag", "its lag j - i", has_lag ? static_cast<double>(peak->lag) : base::not_a_number,
                   peak ? no_recurrence : no_lags);
  }
  for (Measure& measure : has_plot ? std::span<Measure>() : list.all) {
    measure.value = base::not_a_number;
    measure.undefined_reason = "ties leave no plot with this rate";
  }
  return std::move(list.all);
}

std::vector<Measure> measures_of(const RqaSpec& spec) {
  RqaResult blank{.spec = spec};
  blank.has_lines = !spec.profile_only;
  if (spec.trend) blank.trend = 0;
  if (spec.network) blank.network.emplace();
  return blank.measures();
}

RqaSpec with_measure(RqaSpec spec, std::string_view name, const Message& option) {
  const auto has_it = [&] { return std::ranges::count(measures_of(spec), name, &Measure::name) > 0; };
  RqaSpec all;
  bool is_found = has_it();
  const auto try_with = [&](auto& member, auto value) {
    if (is_found) return;
    const auto before = std::exchange(member, value);
    is_found = has_it();
    if (!is_found) member = before;
  };
  for (bool RqaSpec::*adds :
       {&RqaSpec::recurrence_times, &RqaSpec::trend, &RqaSpec::network, &RqaSpec::line_counts, &RqaSpec::k2,
        &RqaSpec::horizontal, &RqaSpec::triangles, &RqaSpec::rectangles, &RqaSpec::peak}) {
    try_with(spec.*adds, true);
    all.*adds = true;
  }
  try_with(spec.microstates, all.microstates = 3);
  if (is_found) return spec;
  std::string names;
  for (const Measure& measure : measures_of(all))
    names.append(names.empty() ? "" : ", ").append(measure.name);
  throw OptionError(option + fmt::format(" is '{}', but the measures of a plot are {}", name, names));
}

}  // namespace clrecur
