#pragma once

#include <vector>

#include "plot/chart.hpp"
#include "plot/legend.hpp"

namespace clrecur::plot {

/// Writes a figure of one or more charts, lettered, and two to a row if there is room. Without a common
/// legend, each chart has its own. The figure's axis labels replace the first chart's, wherever those recur.
void draw_chart_grid(const Figure& figure, std::vector<Chart> charts, const Legend& legend = {});

}  // namespace clrecur::plot
