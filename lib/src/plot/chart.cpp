#include "plot/chart.hpp"

#include <array>

namespace clrecur::plot {
namespace {

constexpr double marker_radius = 0.19;  // em

bool suits(Scale scale, double value) { return std::isfinite(value) && (scale != Scale::log || value > 0); }

bool has_points(const Chart& chart) {
  for (const Curve& curve : chart.curves) {
    for (const Point& point : curve.points) {
      if (suits(chart.x.scale, point.x) && suits(chart.y.scale, point.y)) return true;
    }
  }
  return false;
}

Axis axis_of(const Chart& chart, const Quantity& quantity, double Point::*coordinate,
             std::optional<double> line, std::size_t max_ticks) {
  Extent extent = quantity.extent;
  if (line) extent.include(*line);
  for (const Curve& curve : chart.curves) {
    for (const Point& point : curve.points) {
      if (suits(quantity.scale, point.*coordinate)) extent.include(point.*coordinate);
    }
  }
  // Seven characters hold a determinism of 0.99905.
  return axis_around(extent, quantity.scale, {.max_count = max_ticks, .max_characters = 7}, quantity.label);
}

Pen pen_of(const Page& page, Colour colour, Mark mark) {
  const double width = mark == Mark::bold_line ? 0.26 : mark == Mark::dashes ? 0.08 : 0.11;
  return {colour, std::max(1.0, width * page.em()), mark == Mark::dashes ? 0.3 * page.em() : 0};
}

void draw_ring(Page& page, Point centre, Colour colour) {
  page.canvas().disc(centre, 0.36 * page.em(), colour);
  page.canvas().disc(centre, 0.22 * page.em(), 0xffffff);
}

void draw_curve(Page& page, const Panel& panel, const Curve& curve) {
  const std::size_t count = curve.points.size();
  const PointAt at = [&](std::size_t k) { return curve.points[k]; };
  if (curve.mark == Mark::ring) {
    for (const Point& point : curve.points) {
      if (suits(Scale::linear, point.y)) draw_ring(page, panel.pixel(point), curve.colour);
    }
    return;
  }
  if (curve.mark != Mark::markers) draw_line(page, panel, count, at, pen_of(page, curve.colour, curve.mark));
  const bool few = static_cast<double>(count) * 0.7 * page.em() < panel.box.width();
  if (curve.mark == Mark::markers || (curve.mark == Mark::automatic && few)) {
    draw_markers(page, panel, count, at, marker_radius * page.em(), curve.colour);
  }
}

void draw_band(Page& page, const Panel& panel, std::span<const BandSection> band) {
  std::vector<Point> outline;
  std::vector<Point> top;
  const auto end_outline = [&] {
    if (top.size() == 1) {
      const double half = std::min({0.3 * page.em(), top[0].x - panel.box.left, panel.box.right - top[0].x});
      page.fill({top[0].x - half, top[0].y, top[0].x + half, outline[0].y}, band_colour);
    }
    outline.insert(outline.end(), top.rbegin(), top.rend());
    if (top.size() > 1) page.canvas().fill(outline, band_colour);
    outline.clear();
    top.clear();
  };
  for (const auto& [x, low, high] : band) {
    if (std::isnan(low) || std::isnan(high)) {
      end_outline();
      continue;
    }
    outline.push_back(panel.pixel({x, std::max(low, panel.y.low)}));
    top.push_back(panel.pixel({x, std::min(high, panel.y.high)}));
  }
  end_outline();
}

}  // namespace

Axis x_axis_of(const Chart& chart, double length_in_em) {
  return axis_of(chart, chart.x, &Point::x, chart.chosen_x, ticks_across(length_in_em));
}

Axis y_axis_of(const Chart& chart, double length_in_em) {
  Quantity y = chart.y;
  for (const BandSection& section : chart.band) {
    y.extent.include(section.low);
    y.extent.include(section.high);
  }
  return axis_of(chart, y, &Point::y, chart.guide_y, ticks_upward(length_in_em));
}

void draw_chart(Page& page, const Panel& panel, const Chart& chart) {
  const Box& box = panel.box;
  page.frame(box);
  if (!has_points(chart)) {
    page.write({box.left + box.width() / 2, box.top + box.height() / 2}, chart.empty_text,
               {.align = Align::middle, .colour = guide_grey}, box.width());
    return;
  }
  draw_band(page, panel, chart.band);
  if (chart.guide_y) {
    const double y = std::round(panel.pixel({panel.x.low, *chart.guide_y}).y - page.hairline() / 2);
    page.fill({box.left, y, box.right, y + page.hairline()}, 0xc8c8c8);
  }
  if (chart.chosen_x) {
    const double x = panel.pixel({*chart.chosen_x, panel.y.low}).x;
    page.canvas().stroke(std::array<Point, 2>{{{x, box.bottom}, {x, box.top}}},
                         pen_of(page, chosen_colour, Mark::dashes));
  }
  for (const Curve& curve : chart.curves) draw_curve(page, panel, curve);
}

void draw_key(Page& page, Point left, double length, const Curve& curve) {
  const Point middle{left.x + length / 2, left.y};
  if (curve.mark == Mark::shading)
    return page.fill({left.x, left.y - 0.4 * page.em(), left.x + length, left.y + 0.4 * page.em()},
                     curve.colour);
  if (curve.mark == Mark::ring) return draw_ring(page, middle, curve.colour);
  if (curve.mark == Mark::markers) return page.canvas().disc(middle, marker_radius * page.em(), curve.colour);
  page.canvas().stroke(std::array<Point, 2>{left, {left.x + length, left.y}},
                       pen_of(page, curve.colour, curve.mark));
}

}  // namespace clrecur::plot
