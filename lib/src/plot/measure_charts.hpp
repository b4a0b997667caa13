#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/rqa_result.hpp"
#include "plot/chart.hpp"
#include "plot/legend.hpp"
#include "plot/signal_panel.hpp"

namespace clrecur::plot {

/// Something by which the results of one call differ.
struct Parameter {
  std::string_view name;
  std::string_view label;
  Scale scale;
  std::optional<double> (*of)(const RqaResult&);
};

/// The middle of a result's window, in samples.
const Parameter& window_parameter();

/// The one of that name, or for an empty name the one that takes the most values.
const Parameter& swept_parameter(std::span<const RqaResult> results, std::string_view name);

/// `names`, or the usual ones if there are none. Throws OptionError for too many.
std::vector<std::string> measures_to_draw(std::vector<std::string> names);

/// In any case. Throws OptionError if there is none.
const Measure& measure_named(const std::vector<Measure>& measures, std::string_view name);

Chart empty_chart(const Measure& measure, const Parameter& along);

/// Throws InputError unless there are results, and each has a place `along` that axis.
void check_drawable(std::span<const RqaResult> results, const Parameter& along);

struct MeasureCharts {
  std::vector<Chart> charts;
  Legend legend;
};

/// A chart for each named measure against `along`, with a curve for each combination of the other parameters
/// and for each of `series`, which is as in WindowOptions.
MeasureCharts measure_charts(std::span<const RqaResult> results, const Parameter& along,
                             std::vector<std::string> names, std::span<const std::string> series);

/// The samples from the first on that the windows and the signal cover.
template <class Result>
std::size_t samples_covered(std::span<const Result> results, const Signal& signal) {
  std::size_t samples = std::max<std::size_t>(samples_in(signal), 1);
  for (const Result& result : results) samples = std::max(samples, result.start.value_or(0) + result.samples);
  return samples;
}

/// Writes a figure of the charts of windows, stacked under the signal.
void draw_window_charts(const Figure& figure, const MeasureCharts& drawn, std::size_t samples,
                        const Signal& signal);

}  // namespace clrecur::plot
