#include <fmt/core.h>

#include <utility>

#include "clrecur/embedding.hpp"
#include "clrecur/plot/draw.hpp"
#include "plot/chart_grid.hpp"

namespace clrecur::plot {
namespace {

/// Rings the point of the chart's first curve that a method picked. If it picked none, the heading says
/// `none`.
void ring_estimate(Chart& chart, const Estimate& estimate, std::string_view name, std::string_view none,
                   Colour colour = curve_colours[1]) {
  if (!estimate.value) {
    if (chart.heading.empty()) chart.heading = none;
    return;
  }
  Curve ring{{}, fmt::format("{} {}", name, *estimate.value), colour, Mark::ring};
  for (const Point& point : chart.curves.front().points) {
    if (point.x == static_cast<double>(*estimate.value)) ring.points.push_back(point);
  }
  chart.curves.push_back(ring);
}

Chart lag_chart(const DelayResult& result, const std::vector<double>& values, std::string label) {
  Curve curve;
  for (std::size_t lag = 0; lag < values.size(); ++lag)
    curve.points.push_back({static_cast<double>(lag), values[lag]});
  Chart chart{{"Lag (samples)", Scale::whole_numbers}, {std::move(label), Scale::linear, {0, 0}}, {curve}};
  chart.chosen_x = static_cast<double>(result.delay);
  chart.chosen_name = fmt::format("delay {}", result.delay);
  return chart;
}

std::vector<Chart> delay_charts(const DelayResult& result) {
  Chart information = lag_chart(result, result.mutual_information, "Mutual information (nats)");
  ring_estimate(information, result.delay_by_mutual_information, "minimum or knee at", "no minimum");
  Chart correlation = lag_chart(result, result.autocorrelation, "Autocorrelation");
  correlation.guide_y = 0;
  ring_estimate(correlation, result.delay_by_autocorrelation, "1/e at", "stays above 1/e");
  ring_estimate(correlation, result.delay_by_zero_crossing, "0 at", "", curve_colours[2]);
  return {information, correlation};
}

/// A curve for each dimension, bold over its scaling region.
Chart correlation_sum_chart(const EmbedResult& result) {
  Chart chart{{"Radius r", Scale::log}, {"Correlation sum C(r)", Scale::log}};
  const ColourMap map = uniform_map();
  for (std::size_t k = 0; k < result.curves.size(); ++k) {
    const DimCurves& dim = result.curves[k];
    // The map's yellow end is too faint for a line.
    const Colour colour = map(0.9 * static_cast<double>(k) / static_cast<double>(result.curves.size()));
    const bool named = k == 0 || k + 1 == result.curves.size();
    Curve whole{{}, named ? fmt::format("dim {}", dim.dim) : "", colour, Mark::line};
    Curve scaling{{}, "", colour, Mark::bold_line};
    for (std::size_t r = 0; r < std::min(result.radii.size(), dim.correlation_sum.size()); ++r) {
      const Point point{result.radii[r], dim.correlation_sum[r]};
      if (point.y > 0) whole.points.push_back(point);
      if (dim.scaling && point.x >= dim.scaling->min_radius && point.x <= dim.scaling->max_radius) {
        scaling.points.push_back(point);
      }
    }
    chart.curves.insert(chart.curves.end(), {whole, scaling});
  }
  return chart;
}

Curve dim_curve(const EmbedResult& result, double (*value)(const DimCurves&)) {
  Curve curve;
  for (const DimCurves& dim : result.curves)
    curve.points.push_back({static_cast<double>(dim.dim), value(dim)});
  return curve;
}

Chart dim_chart(const EmbedResult& result, std::string label, Curve curve) {
  Chart chart{{"Embedding dimension", Scale::whole_numbers},
              {std::move(label), Scale::linear, {0, 0}},
              {std::move(curve)}};
  if (const std::optional<std::size_t> dim = result.dim ? result.dim : result.suggested_dim.value) {
    chart.chosen_x = static_cast<double>(*dim);
    chart.chosen_name = fmt::format("{}dim {}", result.dim ? "" : "suggested ", *dim);
  }
  return chart;
}

Chart correlation_dimension_chart(const EmbedResult& result) {
  Chart chart = dim_chart(result, "Correlation dimension", dim_curve(result, [](const DimCurves& dim) {
                            return dim.scaling ? dim.scaling->correlation_dimension : base::not_a_number;
                          }));
  chart.empty_text = "no scaling region";
  chart.guide_y = result.correlation_dimension;
  const std::string level = result.correlation_dimension
                                ? fmt::format("{:.2f} from dim", *result.correlation_dimension)
                                : "level from";
  ring_estimate(chart, result.dim_by_correlation, level, "no saturation");
  return chart;
}

Chart false_neighbours_chart(const EmbedResult& result) {
  Chart chart = dim_chart(result, "False neighbours (%)",
                          dim_curve(result, [](const DimCurves& dim) { return 100 * dim.false_neighbours; }));
  ring_estimate(chart, result.dim_by_false_neighbours, "vanish at", "never vanish");
  return chart;
}

Chart cao_chart(const EmbedResult& result) {
  Chart chart = dim_chart(result, "Cao's E1 and E2",
                          dim_curve(result, [](const DimCurves& dim) { return dim.cao_e1; }));
  chart.curves.push_back(dim_curve(result, [](const DimCurves& dim) { return dim.cao_e2; }));
  chart.curves[0].name = "E1";
  chart.curves[1].name = "E2";
  chart.curves[1].colour = curve_colours[2];
  chart.guide_y = 1;
  ring_estimate(chart, result.dim_by_cao, "level at", "no plateau");
  return chart;
}

}  // namespace

void draw_delay(const Figure& figure, const DelayResult& result) {
  draw_chart_grid(figure, delay_charts(result));
}

void draw_embedding(const Figure& figure, const EmbedResult& result) {
  const auto computed = [&](DimMethod method) {
    return result.spec.all_methods || result.spec.dim_method == method;
  };
  std::vector<Chart> charts = delay_charts(result);
  if (computed(DimMethod::correlation)) {
    charts.push_back(correlation_sum_chart(result));
    charts.push_back(correlation_dimension_chart(result));
  }
  if (computed(DimMethod::false_neighbours)) charts.push_back(false_neighbours_chart(result));
  if (computed(DimMethod::cao)) charts.push_back(cao_chart(result));
  draw_chart_grid(figure, std::move(charts));
}

}  // namespace clrecur::plot
