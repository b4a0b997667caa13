#include <utility>

#include "clrecur/plot/draw.hpp"
#include "plot/chart_grid.hpp"
#include "plot/draw_axis.hpp"
#include "plot/measure_charts.hpp"
#include "plot/signal_panel.hpp"

namespace clrecur::plot {
namespace {

constexpr double stack_gap = 1.2;  // em, with room for a note on the ticks

}  // namespace

void draw_window_charts(const Figure& figure, const MeasureCharts& drawn, std::size_t samples,
                        const Signal& signal) {
  const auto& [charts, legend] = drawn;
  const auto count = static_cast<double>(charts.size());
  const double signal_room = signal.values.empty() ? 0 : signal_depth(signal) + stack_gap;
  const double fixed = legend.height() + signal_room + count * stack_gap + bottom_axis_room;
  Page page(figure, sheet_for(figure, {30, fixed + 3 * count, fixed + std::max(5 * count, 12.0)}));

  const double em = page.em();
  const Box body = page.body();
  const double left = std::max(side_axis_room + 0.4, signal_label_room(signal)) *
                      em;  // a measure's ticks have one more digit
  const double right = body.right - 1.9 * em;
  const double depth = (body.height() / em - fixed) / count;
  double top = body.top + legend.height() * em;
  const auto next_box = [&](double height) {
    top += (stack_gap + height) * em;
    return snapped({left, top - height * em, right, top});
  };

  Axis time = sample_axis(signal.time, 0, samples, ticks_across((right - left) / em));
  time.label = either(figure.x_label, time.label);
  std::vector<Axis> y_axes;
  double tick_width = signal_tick_width(page, signal, time);
  for (const Chart& chart : charts) {
    y_axes.push_back(y_axis_of(chart, depth));
    tick_width = std::max(tick_width, tick_label_width(page, y_axes.back()));
  }
  y_axes.front().label = either(figure.y_label, y_axes.front().label);

  legend.draw(page, {left, body.top, right, body.bottom});
  if (!signal.values.empty())
    draw_signal(page, next_box(signal_depth(signal)), signal, time, false, tick_width);
  for (std::size_t k = 0; k < charts.size(); ++k) {
    const Panel panel{next_box(depth), time, y_axes[k]};
    draw_chart(page, panel, charts[k]);
    draw_side_axis(page, panel.box, panel.y, Side::left, tick_width);
    (k + 1 < charts.size() ? draw_bottom_ticks : draw_bottom_axis)(page, panel.box, time);
  }
  page.save();
}

void draw_windows(const Figure& figure, std::span<const RqaResult> results, const WindowOptions& options) {
  draw_window_charts(figure, measure_charts(results, window_parameter(), options.measures, options.series),
                     samples_covered(results, options.signal), options.signal);
}

void draw_sweep(const Figure& figure, std::span<const RqaResult> results, const SweepOptions& options) {
  MeasureCharts drawn =
      measure_charts(results, swept_parameter(results, options.parameter), options.measures, options.series);
  draw_chart_grid(figure, std::move(drawn.charts), drawn.legend);
}

}  // namespace clrecur::plot
