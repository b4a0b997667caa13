#include "plot/signal_panel.hpp"

#include <fmt/core.h>

#include <numeric>
#include <utility>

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

constexpr std::size_t most_categories = 16;

/// The categories that occur, each with a lane and a colour. The rarest of many share the last.
struct CategoryLanes {
  explicit CategoryLanes(const Signal& signal) : lane_of(signal.categories.size()) {
    std::vector<std::size_t> counts(lane_of.size());
    for (const double code : signal.values) {
      if (is_code(code)) ++counts[static_cast<std::size_t>(code)];
    }
    std::vector<std::size_t> shown(counts.size());
    std::iota(shown.begin(), shown.end(), 0);
    std::erase_if(shown, [&](std::size_t code) { return counts[code] == 0; });
    const bool has_others = shown.size() > most_categories;
    std::ranges::stable_sort(shown, std::greater(), [&](std::size_t code) { return counts[code]; });
    if (has_others) shown.resize(most_categories - 1);
    // In this order, the series of a joint plot give one label one colour.
    std::ranges::sort(shown, {},
                      [&](std::size_t code) -> const std::string& { return signal.categories[code]; });
    std::ranges::fill(lane_of, shown.size());
    for (const std::size_t code : shown) {
      lane_of[code] = labels.size();
      labels.push_back(signal.categories[code]);
    }
    if (has_others || labels.empty()) labels.emplace_back("(others)");
  }

  [[nodiscard]] bool is_code(double value) const {
    return value >= 0 && value < static_cast<double>(lane_of.size());
  }

  std::vector<std::size_t> lane_of;
  std::vector<std::string> labels;
};

Colour lane_colour(std::size_t lane) { return curve_colours[lane % curve_colours.size()]; }

/// One of `count` equal parts of a box, across its time axis.
Box lane_in(const Page& page, const Box& box, std::size_t lane, std::size_t count, bool turned) {
  const double padding = 0.2 * page.em();
  const double depth = ((turned ? box.width() : box.height()) - 2 * padding) / static_cast<double>(count);
  const double from = (turned ? box.left : box.top) + padding + depth * static_cast<double>(lane);
  return turned ? Box{from, box.top, from + depth, box.bottom} : Box{box.left, from, box.right, from + depth};
}

void write_lane_label(Page& page, const Box& lane, bool turned, const std::string& label, Colour colour,
                      double room) {
  const double em = page.em();
  const Point anchor = turned ? Point{lane.left + lane.width() / 2, lane.top - 0.5 * em}
                              : Point{lane.left - 0.5 * em, lane.top + lane.height() / 2};
  page.write(anchor, label, {0.92 * em, turned ? Align::start : Align::end, turned, colour},
             (room - 0.8) * em);
}

// One channel has a lane for each category, and several have one each. Where many samples share a pixel, a
// category is as strong there as it is frequent.
void draw_categories(Page& page, const Box& box, const Signal& signal, const Axis& time, bool turned) {
  const CategoryLanes lanes(signal);
  const std::size_t kinds = lanes.labels.size();
  const bool is_alone = signal.channels == 1;
  const std::size_t count = is_alone ? kinds : lane_count(signal);
  const auto length = static_cast<std::size_t>(turned ? box.height() : box.width());
  std::vector<std::vector<Colour>> strips(count, std::vector<Colour>(length, 0xffffff));
  const auto sample_at = [&](std::size_t pixel) {
    return static_cast<std::size_t>(time.low + 0.5 + (time.high - time.low) * base::ratio(pixel, length));
  };
  for (std::size_t pixel = 0; pixel < length; ++pixel) {
    const std::size_t first = sample_at(pixel);
    const std::size_t end = std::min(std::max(sample_at(pixel + 1), first + 1), samples_in(signal));
    for (std::size_t channel = 0; first < end && channel < lane_count(signal); ++channel) {
      std::vector<std::size_t> seen(kinds);
      for (std::size_t sample = first; sample < end; ++sample) {
        const double code = signal.values[sample * signal.channels + channel];
        if (lanes.is_code(code)) ++seen[lanes.lane_of[static_cast<std::size_t>(code)]];
      }
      const auto commonest = static_cast<std::size_t>(std::ranges::max_element(seen) - seen.begin());
      if (!is_alone && seen[commonest] > 0) strips[channel][pixel] = lane_colour(commonest);
      for (std::size_t kind = 0; is_alone && kind < kinds; ++kind)
        strips[kind][pixel] = mixed(0xffffff, lane_colour(kind), base::ratio(seen[kind], end - first));
    }
  }
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Box own = snapped(lane_in(page, box, lane, count, turned));
    if (turned) std::ranges::reverse(strips[lane]);
    Raster raster{static_cast<std::size_t>(own.width()), static_cast<std::size_t>(own.height())};
    for (std::size_t place = 0; place < raster.width * raster.height; ++place)
      raster.pixels.push_back(strips[lane][turned ? place / raster.width : place % raster.width]);
    if (!raster.pixels.empty()) page.canvas().image(own, raster);
    write_lane_label(page, own, turned, is_alone ? lanes.labels[lane] : channel_name(signal, lane),
                     is_alone ? lane_colour(lane) : black, signal_label_room(signal));
  }
  double left = box.left;
  for (std::size_t kind = 0; !is_alone && !turned && kind < kinds && left < box.right; ++kind) {
    const TextStyle style{.size = 0.8 * page.em(), .colour = lane_colour(kind)};
    page.write({left, box.top - 0.55 * page.em()}, lanes.labels[kind], style, box.right - left);
    left += page.width_of(lanes.labels[kind], style.size) + 0.7 * page.em();
  }
}

// A name that is too long for the short side of the box runs along its long one.
void draw_lone_channel(Page& page, const Box& box, const Signal& signal, const Axis& time, bool turned,
                       std::optional<double> tick_width) {
  const double em = page.em();
  Panel panel{box, time, value_axis(signal, 0, time), turned};
  draw_channel(page, panel, signal, 0);
  if (page.width_of(panel.y.label) > (turned ? box.width() : box.height()) + em) {
    const Point centre = turned ? Point{box.right + 0.75 * em, box.top + box.height() / 2}
                                : Point{box.left + box.width() / 2, box.top - 0.62 * em};
    page.write(centre, std::exchange(panel.y.label, ""), {0.92 * em, Align::middle, turned},
               turned ? box.height() : box.width());
  }
  turned ? draw_top_axis(page, box, panel.y) : draw_side_axis(page, box, panel.y, Side::left, tick_width);
}

void draw_lanes(Page& page, const Box& box, const Signal& signal, const Axis& time, bool turned) {
  const double em = page.em();
  for (std::size_t channel = 0; channel < lane_count(signal); ++channel) {
    const Panel panel{lane_in(page, box, channel, lane_count(signal), turned), time,
                      value_axis(signal, channel, time), turned};
    draw_channel(page, panel, signal, channel);
    write_lane_label(page, panel.box, turned, panel.y.label, curve_colours[channel],
                     signal_label_room(signal));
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
  if (!signal.categories.empty() && signal.channels == 1)
    return std::max(3.0, 0.4 + 1.05 * static_cast<double>(CategoryLanes(signal).labels.size()));
  return std::clamp(2.1 * static_cast<double>(lane_count(signal)), 5.0, 10.0);
}

// A sheet is laid out before text can be measured on it, and a label may shrink by a quarter.
double label_room(std::span<const std::string> labels) {
  double room = side_axis_room;
  for (const std::string& label : labels) {
    const auto letters =
        std::ranges::count_if(label, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
    room = std::max(room, 0.9 + 0.53 * static_cast<double>(std::min<std::ptrdiff_t>(letters, 32)));
  }
  return room;
}

double signal_label_room(const Signal& signal) {
  if (signal.values.empty() || (signal.channels == 1 && signal.categories.empty())) return side_axis_room;
  if (signal.channels == 1) return label_room(CategoryLanes(signal).labels);
  return label_room(std::span(signal.names).first(std::min(signal.names.size(), lane_count(signal))));
}

double signal_tick_width(const Page& page, const Signal& signal, const Axis& time) {
  return signal.channels == 1 && signal.categories.empty()
             ? tick_label_width(page, value_axis(signal, 0, time))
             : 0;
}

void draw_signal(Page& page, const Box& box, const Signal& signal, const Axis& time, bool turned,
                 std::optional<double> tick_width) {
  if (!signal.categories.empty()) {
    draw_categories(page, box, signal, time, turned);
  } else if (signal.channels > 1) {
    draw_lanes(page, box, signal, time, turned);
  } else {
    draw_lone_channel(page, box, signal, time, turned, tick_width);
  }
  page.frame(box);
  turned ? draw_side_ticks(page, box, time) : draw_bottom_ticks(page, box, time);
}

}  // namespace clrecur::plot
