#pragma once

#include <cstddef>
#include <functional>

#include "plot/axis.hpp"
#include "plot/page.hpp"

namespace clrecur::plot {

/// A box with the axes that place values in it.
struct Panel {
  Box box;
  Axis x;
  Axis y;
  /// Whether x runs upward and y to the right.
  bool turned = false;

  /// Not finite for a value that has no place on its axis.
  [[nodiscard]] Point pixel(Point value) const {
    const double along = x.place(value.x);
    const double across = y.place(value.y);
    return {box.left + (turned ? across : along) * box.width(),
            box.bottom - (turned ? along : across) * box.height()};
  }
};

/// The values of point k. They lie within the axes, or are not finite; x never falls.
using PointAt = std::function<Point(std::size_t k)>;

/// A line with gaps, in which a point between two gaps is a dot. Of the points in one pixel's width it keeps
/// the first, the lowest, the highest and the last, which cover the same pixels as all of them.
void draw_line(Page& page, const Panel& panel, std::size_t count, const PointAt& at, const Pen& pen);

/// Leaves out a marker that the one before would hide.
void draw_markers(Page& page, const Panel& panel, std::size_t count, const PointAt& at, double radius,
                  Colour colour);

}  // namespace clrecur::plot
