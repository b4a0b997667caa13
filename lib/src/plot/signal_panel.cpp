#include "plot/signal_panel.hpp"

#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "plot/colours.hpp"
#include "plot/draw_axis.hpp"
#include "plot/line.hpp"

namespace clrecur::plot {
namespace {

std::size_t lane_count(const Signal& signal) { return std::min(signal.channels, curve_colours.size()); }

struct SampleRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

SampleRange samples_on(const Axis& time, const Signal& signal) {
  const std::size_t end = std::min(static_cast<std::size_t>(std::ceil(time.high)), samples_in(signal));
  return {std::min(static_cast<std::size_t>(std::ceil(time.low)), end), end};
}

std::string channel_name(const Signal& signal, std::size_t channel) {
  return either(channel < signal.names.size() ? signal.names[channel] : "",
                signal.channels == 1 ? "Signal" : fmt::format("{}", channel + 1));
}

Axis value_axis(const Signal& signal, std::size_t channel, const Axis& time) {
  const SampleRange range = samples_on(time, signal);
  Extent extent;
  for (std::size_t sample = range.first; sample < range.end; ++sample) {
    extent.include(signal.values[sample * signal.channels + channel]);
  }
  return axis_around(extent, Scale::linear, {.max_count = 3}, channel_name(signal, channel));
}

void draw_channel(Page& page, const Panel& panel, const Signal& signal, std::size_t channel) {
  const SampleRange range = samples_on(panel.x, signal);
  const std::size_t count = range.end - range.first;
  const PointAt at = [&](std::size_t k) {
    const std::size_t sample = range.first + k;
    return Point{static_cast<double>(sample), signal.values[sample * signal.channels + channel]};
  };
  draw_line(page, panel, count, at, {curve_colours[channel], std::max(1.0, 0.07 * page.em())});
  const double length = panel.turned ? panel.box.height() : panel.box.width();
  if ((panel.x.high - panel.x.low) * 0.7 * page.em() < length) {
    draw_markers(page, panel, count, at, 0.15 * page.em(), curve_colours[channel]);
  }
}

void draw_lanes(Page& page, const Box& box, const Signal& signal, const Axis& time, bool turned) {
  const double em = page.em();
  const double padding = 0.2 * em;
  const double depth =
      ((turned ? box.width() : box.height()) - 2 * padding) / static_cast<double>(lane_count(signal));
  for (std::size_t channel = 0; channel < lane_count(signal); ++channel) {
    const double from = (turned ? box.left : box.top) + padding + depth * static_cast<double>(channel);
    const Box lane =
        turned ? Box{from, box.top, from + depth, box.bottom} : Box{box.left, from, box.right, from + depth};
    const Panel panel{lane, time, value_axis(signal, channel, time), turned};
    draw_channel(page, panel, signal, channel);
    const Point anchor =
        turned ? Point{from + depth / 2, box.top - 0.5 * em} : Point{box.left - 0.5 * em, from + depth / 2};
    page.write(anchor, panel.y.label,
               {0.92 * em, turned ? Align::start : Align::end, turned, curve_colours[channel]},
               (side_axis_room - 0.8) * em);
  }
  if (lane_count(signal) < signal.channels) {
    const Point corner =
        turned ? Point{box.right + 0.65 * em, box.top} : Point{box.right, box.top - 0.55 * em};
    page.write(corner, fmt::format("{} of {} channels", lane_count(signal), signal.channels),
               {0.8 * em, Align::end, turned});
  }
}

}  // namespace

std::size_t samples_in(const Signal& signal) {
  if (signal.channels > 0 && signal.values.size() % signal.channels == 0)
    return signal.values.size() / signal.channels;
  throw InputError(fmt::format("a figure's signal has {} values, which do not fill {} channels",
                               signal.values.size(), signal.channels));
}

double signal_depth(const Signal& signal) {
  if (samples_in(signal) == 0) return 0;
  return std::clamp(2.1 * static_cast<double>(lane_count(signal)), 5.0, 10.0);
}

double signal_tick_width(const Page& page, const Signal& signal, const Axis& time) {
  return signal.channels == 1 ? tick_label_width(page, value_axis(signal, 0, time)) : 0;
}

void draw_signal(Page& page, const Box& box, const Signal& signal, const Axis& time, bool turned,
                 std::optional<double> tick_width) {
  if (signal.channels > 1) {
    draw_lanes(page, box, signal, time, turned);
  } else {
    const Panel panel{box, time, value_axis(signal, 0, time), turned};
    draw_channel(page, panel, signal, 0);
    turned ? draw_top_axis(page, box, panel.y) : draw_side_axis(page, box, panel.y, Side::left, tick_width);
  }
  page.frame(box);
  turned ? draw_side_ticks(page, box, time) : draw_bottom_ticks(page, box, time);
}

}  // namespace clrecur::plot
