#pragma once

#include <span>
#include <string>
#include <vector>

#include "plot/chart.hpp"

namespace clrecur::plot {

/// What the curves of all panels stand for, in rows above them.
struct Legend {
  std::vector<Curve> entries;
  /// Follows the entries.
  std::string remark;

  /// In em. It depends on no font, since a sheet is sized before text can be measured on it.
  [[nodiscard]] double height() const;
  /// Takes height() from the top of `box`.
  void draw(Page& page, const Box& box) const;
};

/// Draws the named curves in one row that ends at `right`, no wider than `max_width`. Returns where it
/// begins.
double draw_legend_row(Page& page, Point right, double max_width, std::span<const Curve> entries);

}  // namespace clrecur::plot
