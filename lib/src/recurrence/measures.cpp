#include <array>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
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
double RqaResult::determinism() const { return ratio(points_on(diagonal, spec.lmin), points_on(diagonal)); }
double RqaResult::mean_diagonal() const { return mean_length(diagonal, spec.lmin); }
double RqaResult::divergence() const { return ratio(1, longest_diagonal); }
double RqaResult::diagonal_entropy() const { return length_entropy(diagonal, spec.lmin); }
double RqaResult::laminarity() const { return ratio(points_on(vertical, spec.vmin), points_on(vertical)); }
double RqaResult::trapping_time() const { return mean_length(vertical, spec.vmin); }
std::uint64_t RqaResult::longest_vertical() const { return longest_in(vertical); }
double RqaResult::vertical_entropy() const { return length_entropy(vertical, spec.vmin); }
double RqaResult::mean_recurrence_time() const { return mean_length(recurrence_times, spec.wmin); }
std::uint64_t RqaResult::longest_recurrence_time() const { return longest_in(recurrence_times); }
double RqaResult::recurrence_time_entropy() const { return length_entropy(recurrence_times, spec.wmin); }

std::vector<Measure> RqaResult::measures() const {
  constexpr std::string_view no_diagonal = "no diagonal line outside the Theiler window";
  constexpr std::string_view short_diagonals = "no diagonal line is as long as lmin";
  constexpr std::string_view short_verticals = "no vertical line is as long as vmin";
  constexpr std::string_view no_times = "no recurrence time is as long as wmin";
  constexpr std::string_view no_nodes = "no vector is valid";

  std::vector<Measure> list;
  list.reserve(17);
  const auto add = [&](std::string_view name, std::string_view description, double value,
                       std::string_view reason) {
    list.push_back({name, description, value, false, std::isnan(value) ? reason : ""});
  };
  const auto add_count = [&](std::string_view name, std::string_view description, std::uint64_t value) {
    list.push_back({name, description, static_cast<double>(value), true, ""});
  };
  add("RR", "recurrence rate", recurrence_rate(), "no cell is counted");
  if (!has_lines) return list;
  add("DET", "determinism", determinism(), no_diagonal);
  add("L", "mean diagonal line", mean_diagonal(), short_diagonals);
  add_count("Lmax", "longest diagonal line", longest_diagonal);
  add("DIV", "divergence", divergence(), no_diagonal);
  add("ENTR", "entropy of diagonal lines", diagonal_entropy(), short_diagonals);
  add("LAM", "laminarity", laminarity(), "no cell recurs");
  add("TT", "trapping time", trapping_time(), short_verticals);
  add_count("Vmax", "longest vertical line", longest_vertical());
  add("Ventr", "entropy of vertical lines", vertical_entropy(), short_verticals);
  if (spec.recurrence_times) {
    add("W", "mean recurrence time", mean_recurrence_time(), no_times);
    add_count("Wmax", "longest recurrence time", longest_recurrence_time());
    add("Wentr", "entropy of recurrence times", recurrence_time_entropy(), no_times);
  }
  if (trend) add("TREND", "trend of the rate with the lag", *trend, "fewer than two diagonals are counted");
  if (network) {
    add("degree", "mean degree of the network", network->mean_degree(), no_nodes);
    add("clustering", "mean local clustering", network->clustering(), no_nodes);
    add("transitivity", "transitivity of the network", network->transitivity(),
        "no vector has two neighbours");
  }
  if (has_plot) return list;
  for (Measure& measure : list) {
    measure.value = base::not_a_number;
    measure.undefined_reason = "ties leave no plot with this rate";
  }
  return list;
}

}  // namespace clrecur
