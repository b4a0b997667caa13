#include "plot/chart_grid.hpp"

#include <fmt/core.h>

#include "plot/draw_axis.hpp"

namespace clrecur::plot {
namespace {

// In em.
constexpr double least_cell_width = 24;
constexpr double heading_room = 2.3;
constexpr double room_right_of_chart = 1.6;

/// Two columns on a narrow sheet would shrink the text too far, so there the charts are stacked.
std::size_t grid_columns(const Figure& figure, std::size_t charts) {
  const Sheet sheet = sheet_for(figure, {least_cell_width, 1, 1});
  const bool narrow = !figure.height && sheet.width < 1.7 * least_cell_width * sheet.em;
  return charts == 1 || (narrow && charts <= 6) ? 1 : 2;
}

void relabel(std::vector<Chart>& charts, Quantity Chart::*quantity, const std::string& label) {
  const std::string replaced = (charts.front().*quantity).label;
  for (Chart& chart : charts) {
    if ((chart.*quantity).label == replaced) (chart.*quantity).label = either(label, replaced);
  }
}

void draw_heading(Page& page, const Panel& panel, const Chart& chart, const std::string& letter, double left,
                  bool own_legend) {
  const double em = page.em();
  // A note on the ticks may stand right above the frame.
  const double y = panel.box.top - (panel.y.ticks.note.empty() ? 0.95 : 1.55) * em;
  std::vector<Curve> entries;
  for (const Curve& curve : chart.curves) {
    if (own_legend) entries.push_back({{}, curve.name, curve.colour, curve.mark});
  }
  if (chart.chosen_x) entries.push_back({{}, chart.chosen_name, chosen_colour, Mark::dashes});
  const double end = draw_legend_row(page, {panel.box.right, y}, panel.box.right - left - 2 * em, entries);
  page.write({left, y}, letter + chart.heading, {}, std::max(end - left, 2.2 * em));
}

}  // namespace

void draw_chart_grid(const Figure& figure, std::vector<Chart> charts, const Legend& legend) {
  relabel(charts, &Chart::x, figure.x_label);
  relabel(charts, &Chart::y, figure.y_label);
  const std::size_t columns = grid_columns(figure, charts.size());
  const bool alone = charts.size() == 1;
  const auto across = static_cast<double>(columns);
  const auto down = static_cast<double>(base::divide_up(charts.size(), columns));
  const double row_height = alone ? 26 : down == 1 ? 21 : 18.5;
  Page page(figure, sheet_for(figure, {least_cell_width * across, 13 * down + legend.height(),
                                       row_height * down + legend.height()}));

  const double em = page.em();
  Box body = page.body();
  legend.draw(page, {4 * em, body.top, body.right - em, body.bottom});
  body.top += legend.height() * em;
  const double cell_width = body.width() / across;
  const double cell_height = body.height() / down;

  std::vector<Axis> y_axes;
  double tick_width = 0;
  for (const Chart& chart : charts) {
    y_axes.push_back(y_axis_of(chart, cell_height / em - heading_room - bottom_axis_room));
    tick_width = std::max(tick_width, tick_label_width(page, y_axes.back()));
  }

  for (std::size_t k = 0; k < charts.size(); ++k) {
    const std::size_t row = k / columns;
    const double left = cell_width * static_cast<double>(k % columns);
    const double top = body.top + cell_height * static_cast<double>(row);
    const Box box =
        snapped({left + 2.8 * em + tick_width, top + heading_room * em,
                 left + cell_width - room_right_of_chart * em, top + cell_height - bottom_axis_room * em});
    const Panel panel{box, x_axis_of(charts[k], box.width() / em), y_axes[k]};
    draw_chart(page, panel, charts[k]);
    draw_bottom_axis(page, box, panel.x);
    draw_side_axis(page, box, panel.y, Side::left, tick_width);
    const std::string letter = alone ? "" : fmt::format("({}) ", static_cast<char>('a' + k));
    draw_heading(page, panel, charts[k], letter, alone ? box.left : left + 0.6 * em, legend.entries.empty());
  }
  page.save();
}

}  // namespace clrecur::plot
