#include <fmt/core.h>

#include <algorithm>

#include "clrecur/error.hpp"
#include "clrecur/plot/draw.hpp"
#include "plot/chart.hpp"
#include "plot/draw_axis.hpp"
#include "plot/signal_panel.hpp"

namespace clrecur::plot {
namespace {

// A bar for each run of a state. Of the runs within one pixel's width, each state gets one bar.
void draw_state_bars(Page& page, const Panel& panel, std::span<const std::uint32_t> states, std::size_t count,
                     const StateOptions& options) {
  const auto edge = [&](std::size_t index) {
    const double middle =
        static_cast<double>(index * options.step) + static_cast<double>(options.window - 1) / 2;
    const double x = panel.pixel({middle - static_cast<double>(options.step) / 2, 0}).x;
    return std::round(std::clamp(x, panel.box.left, panel.box.right));
  };
  std::vector<double> drawn_to(count, -1);
  for (std::size_t first = 0, end = 0; first < states.size(); first = end) {
    const std::uint32_t state = states[first];
    while (end < states.size() && states[end] == state) ++end;
    const double left = std::min(edge(first), panel.box.right - 1);
    const double right = std::max(edge(end), left + 1);
    if (right <= drawn_to[state]) continue;
    drawn_to[state] = right;
    const double top = std::round(panel.pixel({0, state + 0.4}).y);
    const double bottom = std::max(std::round(panel.pixel({0, state - 0.4}).y), top + 1);
    page.fill({left, top, right, bottom}, curve_colours[state % curve_colours.size()]);
  }
}

}  // namespace

void draw_states(const Figure& figure, std::span<const std::uint32_t> states, const StateOptions& options) {
  constexpr std::size_t most_states = 1 << 16;
  constexpr double gap = 1.2;  // em
  if (states.empty()) throw InputError("there are no states to draw");
  if (options.window == 0 || options.step == 0)
    throw OptionError(mention("window") + " and " + mention("step") + " must be at least 1");
  const std::size_t count = std::size_t{*std::max_element(states.begin(), states.end())} + 1;
  if (count > most_states)
    throw InputError(fmt::format("at most {} states can be drawn, not {}", most_states, count));

  const Signal& signal = options.signal;
  const double depth = std::clamp(1.6 * static_cast<double>(count), 4.0, 14.0);
  const double signal_room = signal.values.empty() ? 0 : signal_depth(signal);
  const double fixed = 2 * gap + bottom_axis_room + depth;
  Page page(figure, sheet_for(figure, {30, fixed + signal_room, fixed + 1.8 * signal_room}));

  const double em = page.em();
  const Box body = page.body();
  const double bottom = body.bottom - bottom_axis_room * em;
  const Box box = snapped({signal_label_room(signal) * em,
                           signal.values.empty() ? body.top + gap * em : bottom - depth * em,
                           body.right - 1.9 * em, bottom});
  const std::size_t samples =
      std::max(samples_in(signal), (states.size() - 1) * options.step + options.window);
  Axis time = sample_axis(signal.time, 0, samples, ticks_across(box.width() / em));
  time.label = either(figure.x_label, time.label);
  const auto last = static_cast<double>(count - 1);
  Axis lanes = y_axis_of(
      {.y = {either(figure.y_label, "State"), Scale::whole_numbers, {0, std::max(last, 1.0)}}}, 2 * depth);
  lanes.low = -0.6;
  lanes.high = std::max(last, 1.0) + 0.6;
  const double tick_width = std::max(tick_label_width(page, lanes), signal_tick_width(page, signal, time));
  if (!signal.values.empty()) {
    draw_signal(page, snapped({box.left, body.top + gap * em, box.right, box.top - gap * em}), signal, time,
                false, tick_width);
  }
  draw_state_bars(page, {box, time, lanes}, states, count, options);
  page.frame(box);
  draw_side_axis(page, box, lanes, Side::left, tick_width);
  draw_bottom_axis(page, box, time);
  page.save();
}

}  // namespace clrecur::plot
