#include <fmt/core.h>

#include <utility>

#include "clrecur/names.hpp"
#include "clrecur/plot/draw.hpp"
#include "clrecur/significance.hpp"
#include "plot/chart_grid.hpp"
#include "plot/measure_charts.hpp"

namespace clrecur::plot {
namespace {

/// The tops of the bars, from left to right.
std::vector<Point> null_histogram(const MeasureTest& test) {
  Extent extent;
  for (const double value : test.null_values) extent.include(value);
  if (extent.empty()) return {};
  const double wanted =
      std::clamp(std::round(std::sqrt(static_cast<double>(test.null_values.size()))), 5.0, 40.0);
  double width = (extent.high - extent.low) / wanted;
  auto bins = static_cast<std::size_t>(width > 0 ? wanted : 1);
  if (test.is_count) {
    // Bars that hold different numbers of whole values would make a comb.
    width = std::max(1.0, std::ceil(width));
    bins = static_cast<std::size_t>((extent.high - extent.low) / width) + 1;
    extent.low -= 0.5;
  }
  std::vector<double> counts(bins);
  for (const double value : test.null_values) {
    if (std::isfinite(value))
      counts[width > 0 ? std::min(static_cast<std::size_t>((value - extent.low) / width), bins - 1) : 0] += 1;
  }
  std::vector<Point> tops;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    for (const std::size_t edge : {bin, bin + 1})
      tops.push_back({extent.low + static_cast<double>(edge) * width, counts[bin]});
  }
  return tops;
}

Chart null_chart(const MeasureTest& test) {
  Chart chart{{std::string(test.name), test.is_count ? Scale::whole_numbers : Scale::linear},
              {"Surrogates", Scale::whole_numbers, {0, 0}}};
  std::vector<Point> outline = null_histogram(test);
  for (const Point& top : outline) chart.band.push_back({top.x, 0, top.y});
  if (!outline.empty()) {
    outline.insert(outline.begin(), {outline.front().x, 0});
    outline.push_back({outline.back().x, 0});
  }
  chart.curves.push_back({.points = std::move(outline), .mark = Mark::line});
  if (!std::isnan(test.value)) chart.chosen_x = test.value;
  chart.heading = std::isnan(test.p) ? "p undefined" : fmt::format("p = {:.3g}", test.p);
  if (!std::isnan(test.p_corrected)) chart.heading += fmt::format(" ({:.3g} corrected)", test.p_corrected);
  if (!std::isnan(test.z)) chart.heading += fmt::format(", z = {:.2f}", test.z);
  return chart;
}

std::string surrogates_text(const SignificanceSpec& spec) {
  return fmt::format("{} {}, seed {}", spec.count, to_name(spec.surrogates.method), spec.surrogates.seed);
}

/// Where none is named, the usual measures that have a test, and before them the peak of a lag profile.
std::vector<std::string> tests_to_draw(std::span<const SignificanceResult> results,
                                       const std::vector<std::string>& named) {
  if (!named.empty()) return measures_to_draw(named);
  std::vector<std::string> names = measures_to_draw({});
  if (results.front().measures.back().name == peak_name) names.emplace(names.begin(), peak_name);
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::all_of(
        results, [&](const SignificanceResult& result) { return std::isnan(result.measure(name).p); });
  });
  return measures_to_draw(names);
}

const MeasureTest& test_named(const SignificanceResult& result, std::string_view name) {
  return result.measure(measure_named({result.measures.begin(), result.measures.end()}, name).name);
}

void draw_lag_test(const Figure& figure, const SignificanceResult& result) {
  const MeasureTest& peak = result.measures.back();
  Chart chart{{"Lag j − i (samples)", Scale::whole_numbers}, {"Recurrence rate", Scale::linear, {0, 0}}};
  Curve rates;
  Curve limit{.colour = chosen_colour, .mark = Mark::dashes};
  for (const DiagonalCount& diagonal : result.observed.profile) {
    const auto lag = static_cast<double>(diagonal.lag);
    rates.points.push_back({lag, diagonal.rate()});
    limit.points.push_back({lag, peak.high_corrected});
    chart.band.push_back({lag, result.profile_band->low, result.profile_band->high});
  }
  chart.curves = {rates, limit};
  chart.heading = fmt::format("Peak at lag {}, p = {:.3g}", peak.lag.value_or(0), peak.p);
  const double percent = 100 * (1 - result.spec.alpha);
  draw_chart_grid(figure, {chart},
                  {{{{}, "Signal"},
                    {{}, fmt::format("{:.6g}% band of shifts", percent), band_colour, Mark::shading},
                    {{}, "Limit for all lags together", chosen_colour, Mark::dashes}}});
}

}  // namespace

void draw_significance(const Figure& figure, const SignificanceResult& result,
                       const std::vector<std::string>& measures) {
  if (result.profile_band) return draw_lag_test(figure, result);
  std::vector<Chart> charts;
  for (const std::string& name : tests_to_draw({&result, 1}, measures))
    charts.push_back(null_chart(test_named(result, name)));
  const Legend legend{
      {{{}, "Signal", chosen_colour, Mark::dashes}, {{}, "Surrogates", band_colour, Mark::shading}},
      fmt::format("Surrogates: {}; alternative: {}", surrogates_text(result.spec),
                  to_name(result.spec.alternative))};
  draw_chart_grid(figure, std::move(charts), legend);
}

void draw_significance_windows(const Figure& figure, std::span<const SignificanceResult> results,
                               const WindowOptions& options) {
  std::vector<RqaResult> observed;
  observed.reserve(results.size());
  for (const SignificanceResult& result : results) observed.push_back(result.observed);
  check_drawable(observed, window_parameter());
  MeasureCharts drawn;
  for (const std::string& name : tests_to_draw(results, options.measures)) {
    Chart& chart =
        drawn.charts.emplace_back(empty_chart(test_named(results.front(), name), window_parameter()));
    Curve& values = chart.curves.emplace_back();
    for (const SignificanceResult& result : results) {
      const MeasureTest& test = result.measure(chart.y.label);
      const double middle = *window_parameter().of(result.observed);
      values.points.push_back({middle, test.value});
      chart.band.push_back({middle, test.low_corrected, test.high_corrected});
    }
  }
  const SignificanceSpec& spec = results.front().spec;
  drawn.legend = {
      {{{}, "Signal"},
       {{}, fmt::format("{:.6g}% simultaneous band", 100 * (1 - spec.alpha)), band_colour, Mark::shading}},
      "Surrogates: " + surrogates_text(spec)};
  draw_window_charts(figure, drawn, samples_covered<RqaResult>(observed, options.signal), options.signal);
}

}  // namespace clrecur::plot
