#pragma once

#include <string>

#include "plot/colours.hpp"
#include "plot/page.hpp"

namespace clrecur::plot {

/// Colours for the values from `bottom` to `top`.
struct ColourScale {
  ColourMap map;
  double top = 1;
  std::string label;
  /// Whether some value is above `top`, which the bar shows by a pointed end.
  bool exceeded = false;
  bool has_missing = false;
  double bottom = 0;
  std::string missing_label = "missing";
};

/// In em: from the bar's left edge to the edge of the sheet.
inline constexpr double colour_bar_room = 6.7;

/// A square of a colour that begins at `left`, and a text that tells its meaning.
void draw_colour_key(Page& page, Point left, Colour colour, std::string_view text);

/// A bar that begins at `left`, with its axis on the right and the key for missing values below.
void draw_colour_bar(Page& page, double left, double top, double bottom, const ColourScale& scale);

}  // namespace clrecur::plot
