#include "plot/colour_bar.hpp"

#include <array>

#include "plot/draw_axis.hpp"

namespace clrecur::plot {
namespace {

Raster gradient(const Box& box, const ColourMap& map) {
  Raster raster{static_cast<std::size_t>(box.width()), static_cast<std::size_t>(box.height())};
  for (std::size_t row = 0; row < raster.height; ++row) {
    raster.pixels.insert(raster.pixels.end(), raster.width,
                         map(1 - (static_cast<double>(row) + 0.5) / box.height()));
  }
  return raster;
}

void draw_pointed_end(Page& page, const Box& bar, Colour colour) {
  const double inset = page.hairline() / 2;
  const std::array<Point, 3> corners{{{bar.left - inset, bar.top - inset},
                                      {bar.left + bar.width() / 2, bar.top - 0.9 * page.em()},
                                      {bar.right + inset, bar.top - inset}}};
  page.canvas().fill(corners, colour);
  page.canvas().stroke(corners, {black, page.hairline()});
}

}  // namespace

void draw_colour_key(Page& page, Point left, Colour colour, std::string_view text) {
  const double em = page.em();
  const Box key = snapped({left.x, left.y - em / 2, left.x + em, left.y + em / 2});
  page.fill(key, colour);
  page.frame(key);
  page.write({key.right + 0.65 * em, left.y}, text, {0.92 * em});
}

void draw_colour_bar(Page& page, double left, double top, double bottom, const ColourScale& scale) {
  const double em = page.em();
  const Box bar = snapped({left, scale.exceeded ? top + em : top, left + em, bottom});
  page.canvas().image(bar, gradient(bar, scale.map));
  if (scale.exceeded) draw_pointed_end(page, bar, scale.map(1));
  page.frame(bar);

  const Ticks ticks = linear_ticks(scale.bottom, scale.top,
                                   {.max_count = ticks_upward(bar.height() / em), .max_characters = 5});
  draw_side_axis(page, bar, {scale.bottom, scale.top, false, ticks, scale.label}, Side::right);

  if (scale.has_missing)
    draw_colour_key(page, {left, bottom + 1.7 * em}, scale.map.missing, scale.missing_label);
}

}  // namespace clrecur::plot
