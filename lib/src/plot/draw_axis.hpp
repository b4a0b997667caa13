#pragma once

#include <optional>

#include "plot/axis.hpp"
#include "plot/page.hpp"

namespace clrecur::plot {

// The most em that an axis takes beside its box, with the sheet's margin.
inline constexpr double bottom_axis_room = 3.9;
inline constexpr double side_axis_room = 6.7;

enum class Side { left, right };

/// Ticks, their labels and the axis label. A tick label that would touch the one before is left out.
void draw_bottom_axis(Page& page, const Box& box, const Axis& axis);

/// For a narrow box: tick labels that would touch are turned upward. It takes up to side_axis_room.
void draw_top_axis(Page& page, const Box& box, const Axis& axis);

/// As draw_bottom_axis(). Stacked boxes line their labels up by passing the greatest of their
/// tick_label_width().
void draw_side_axis(Page& page, const Box& box, const Axis& axis, Side side = Side::left,
                    std::optional<double> tick_width = std::nullopt);

/// Ticks alone, for a box that shares its axis with a neighbour.
void draw_bottom_ticks(Page& page, const Box& box, const Axis& axis);
void draw_side_ticks(Page& page, const Box& box, const Axis& axis, Side side = Side::left);

/// Of the widest one, in pixels.
double tick_label_width(const Page& page, const Axis& axis);

}  // namespace clrecur::plot
