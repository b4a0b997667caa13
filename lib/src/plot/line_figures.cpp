#include <fmt/core.h>

#include <utility>

#include "clrecur/error.hpp"
#include "clrecur/plot/draw.hpp"
#include "plot/chart_grid.hpp"

namespace clrecur::plot {
namespace {

/// `shortest`, the least length that the measures count, is marked where it leaves some out.
Chart histogram_chart(const LineHistogram& histogram, std::string label, std::string_view option,
                      std::size_t shortest) {
  Curve curve{.mark = Mark::markers};
  for (const auto& [length, count] : histogram) {
    curve.points.push_back({static_cast<double>(length), static_cast<double>(count)});
  }
  Chart chart{{std::move(label), Scale::log}, {"Count", Scale::log}, {curve}};
  chart.empty_text = "none";
  if (shortest > 1 && !histogram.empty()) {
    chart.chosen_x = static_cast<double>(shortest);
    chart.chosen_name = fmt::format("{} {}", option, shortest);
  }
  return chart;
}

}  // namespace

void draw_histograms(const Figure& figure, const RqaResult& result) {
  const RqaSpec& spec = result.spec;
  if (spec.estimate) throw OptionError(mention("estimate") + " gives no histograms to draw");
  std::vector<Chart> charts{histogram_chart(result.diagonal, "Diagonal line length", "lmin", spec.lmin),
                            histogram_chart(result.vertical, "Vertical line length", "vmin", spec.vmin)};
  if (spec.recurrence_times) {
    charts.push_back(histogram_chart(result.recurrence_times, "Recurrence time", "wmin", spec.wmin));
  }
  draw_chart_grid(figure, std::move(charts));
}

void draw_profile(const Figure& figure, const RqaResult& result, std::optional<double> sampling_rate) {
  check_positive("sampling_rate", sampling_rate);
  if (!result.spec.profile && result.profile.empty()) {
    throw OptionError("there is no diagonal profile to draw: the analysis needs " + mention("profile"));
  }
  Curve curve;
  for (std::size_t k = 0; k < result.profile.size(); ++k) {
    const DiagonalCount& diagonal = result.profile[k];
    const double lag = static_cast<double>(diagonal.lag) / sampling_rate.value_or(1);
    const bool after_theiler_window = k > 0 && diagonal.lag - 1 != result.profile[k - 1].lag;
    if (after_theiler_window) curve.points.push_back({lag, base::not_a_number});
    curve.points.push_back({lag, diagonal.rate()});
  }
  const Quantity lag =
      sampling_rate ? Quantity{"Lag j − i (s)"} : Quantity{"Lag j − i (samples)", Scale::whole_numbers};
  const Quantity rate{"Recurrence rate", Scale::linear, {0, 0}};
  Chart chart{lag, rate, {curve}};
  if (!result.profile.empty() && result.profile.front().lag < 0 && result.profile.back().lag > 0)
    chart.chosen_x = 0;
  draw_chart_grid(figure, {chart});
}

}  // namespace clrecur::plot
