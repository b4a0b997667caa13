#include "clrecur/plot/error_rates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plot/chart_grid.hpp"

namespace clrecur::plot {
namespace {

constexpr std::size_t max_rate_headings = 4;

struct RateMembers {
  double ldpc::Point::*value;
  double ldpc::Point::*low;
  double ldpc::Point::*high;
};

void add_rate_curve(Chart& chart, const std::vector<ldpc::Point>& points, RateMembers rate, Colour colour) {
  Curve line{.colour = colour};
  Curve intervals{.colour = colour, .mark = Mark::line};
  for (const ldpc::Point& point : points) {
    chart.x.extent.include(point.level());
    if (point.frame_errors == 0) continue;
    line.points.push_back({point.level(), point.*rate.value});
    if (point.*rate.low == 0) continue;
    for (const double end : {point.*rate.low, point.*rate.high, base::not_a_number}) {
      intervals.points.push_back({point.level(), end});
    }
  }
  chart.curves.push_back(std::move(intervals));
  chart.curves.push_back(std::move(line));
}

/// The place of `text` among `known`, to which it is added if it is new.
std::size_t place_among(std::vector<std::string>& known, const std::string& text, std::size_t limit,
                        std::string_view what) {
  const auto place = static_cast<std::size_t>(std::find(known.begin(), known.end(), text) - known.begin());
  if (place == limit)
    throw OptionError(fmt::format("a figure of error rates holds {} {} at most", limit, what));
  if (place == known.size()) known.push_back(text);
  return place;
}

}  // namespace

void draw_error_rates(const Figure& figure, std::span<const ErrorRates> curves) {
  if (curves.empty()) throw OptionError("there are no error rates to draw");
  constexpr const char* axis_labels[] = {"Eb/N0 (dB)", "Es/N0 (dB)", "Probability that a bit is hit"};
  std::vector<std::string> names;
  std::vector<std::string> headings;
  std::vector<Chart> charts;
  for (const ErrorRates& curve : curves) {
    const Colour colour = curve_colours[place_among(names, curve.name, curve_colours.size(), "names")];
    const std::size_t first = 2 * place_among(headings, curve.heading, max_rate_headings, "headings");
    if (first == charts.size()) {
      for (const char* label : {"Bit error rate", "Frame error rate"}) {
        charts.push_back(
            {.x = {axis_labels[curve.points.empty() ? 0
                                                    : static_cast<std::size_t>(curve.points.front().axis)]},
             .y = {label, Scale::log},
             .heading = curve.heading,
             .empty_text = "no errors"});
      }
    }
    using ldpc::Point;
    std::vector<Point> points = curve.points;
    std::sort(points.begin(), points.end(),
              [](const Point& a, const Point& b) { return a.level() < b.level(); });
    add_rate_curve(charts[first], points, {&Point::ber, &Point::ber_low, &Point::ber_high}, colour);
    add_rate_curve(charts[first + 1], points, {&Point::fer, &Point::fer_low, &Point::fer_high}, colour);
  }
  Legend legend;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!names[index].empty())
      legend.entries.push_back({.name = names[index], .colour = curve_colours[index]});
  }
  draw_chart_grid(figure, std::move(charts), legend);
}

}  // namespace clrecur::plot
