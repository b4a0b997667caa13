#include <fmt/core.h>

#include <algorithm>

#include "clrecur/entropy.hpp"
#include "clrecur/plot/draw.hpp"
#include "plot/chart_grid.hpp"
#include "plot/measure_charts.hpp"

namespace clrecur::plot {

void draw_entropy(const Figure& figure, std::span<const EntropyResult> results,
                  const WindowOptions& options) {
  if (results.empty()) throw InputError("there are no results to draw");
  const bool has_windows = results.front().start.has_value();
  MeasureCharts drawn;
  for (const Measure& measure : results.front().measures()) {
    if (!has_windows && measure.name == "CI") continue;
    drawn.charts.push_back({{"Scale (samples)", Scale::whole_numbers}, {std::string(measure.name)}});
  }
  std::size_t curves = 0;
  for (std::size_t k = 0; k < results.size(); ++k) {
    const EntropyResult& result = results[k];
    // The windows of a series follow each other.
    const bool begins = k == 0 || !has_windows || result.start <= results[k - 1].start;
    curves += begins ? 1 : 0;
    if (curves > curve_colours.size()) continue;
    if (begins) {
      const Colour colour = curve_colours[curves - 1];
      for (Chart& chart : drawn.charts) chart.curves.push_back({.colour = colour});
      drawn.legend.entries.push_back(
          {{}, k < options.series.size() ? options.series[k] : fmt::format("series {}", curves), colour});
    }
    if (!has_windows) {
      for (const ScaleEntropy& own : result.scales) {
        drawn.charts[0].curves.back().points.push_back({static_cast<double>(own.scale), own.sample});
        drawn.charts[1].curves.back().points.push_back({static_cast<double>(own.scale), own.approximate});
      }
      continue;
    }
    const double middle =
        static_cast<double>(result.start.value_or(0)) + (static_cast<double>(result.samples) - 1) / 2;
    const std::vector<Measure> measures = result.measures();
    for (std::size_t place = 0; place < std::min(measures.size(), drawn.charts.size()); ++place)
      drawn.charts[place].curves.back().points.push_back({middle, measures[place].value});
  }
  if (curves == 1) drawn.legend.entries.clear();
  if (curves > curve_colours.size())
    drawn.legend.remark = fmt::format("{} of {} curves", curve_colours.size(), curves);
  if (has_windows)
    return draw_window_charts(figure, drawn, samples_covered(results, options.signal), options.signal);
  draw_chart_grid(figure, std::move(drawn.charts), drawn.legend);
}

}  // namespace clrecur::plot
