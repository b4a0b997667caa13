#include "plot/matrix_layout.hpp"

#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "plot/colour_bar.hpp"
#include "plot/draw_axis.hpp"
#include "plot/signal_panel.hpp"

namespace clrecur::plot {
namespace {

constexpr double signal_gap = 0.8;

/// The em around the plot area. They do not depend on the picture, whose size depends on them.
struct Surround {
  double top_signal = 0;
  double right_signal = 0;
  double left = side_axis_room;
  double top = 1.3;
  double right = 1.9;
  double bottom = bottom_axis_room;

  Surround(const MatrixOptions& options, bool colour_bar)
      : top_signal(signal_depth(options.signal)), right_signal(signal_depth(signal_along_j(options))) {
    left = signal_label_room(options.signal);
    if (top_signal > 0) top += signal_gap + top_signal;
    if (right_signal > 0) {
      right += signal_gap + right_signal;
      top = std::max(top, signal_label_room(signal_along_j(options)));
    }
    if (colour_bar) right += colour_bar_room - 0.3;
  }

  [[nodiscard]] Sheet sheet(const Figure& figure) const {
    constexpr double least_area = 16;
    return sheet_for(figure, {left + least_area + right, top + least_area + bottom, max_sheet_pixels});
  }

  [[nodiscard]] double area_side(const Figure& figure, const Sheet& on) const {
    return std::floor(std::min(on.width - (left + right) * on.em,
                               on.height - (title_height(figure) + top + bottom) * on.em));
  }
};

/// The block for the picture's longer side. Where no size is given, the resolution of a PNG may change.
std::size_t main_block(const Figure& figure, const Sheet& sheet, double side, double pixels) {
  const double exact = side / pixels;
  const double wanted = figure.dpi ? std::ceil(exact) : std::round(exact);
  const bool may_grow =
      !figure.width && !figure.height && 1.5 * sheet.width * wanted / exact <= max_sheet_pixels;
  return static_cast<std::size_t>(may_grow ? wanted : exact);
}

}  // namespace

std::size_t matrix_area_pixels(const Figure& figure, const MatrixOptions& options, bool colour_bar) {
  const Surround surround(options, colour_bar);
  return static_cast<std::size_t>(surround.area_side(figure, surround.sheet(figure)));
}

MatrixLayout lay_out_matrix(const Figure& figure, const MatrixOptions& options, bool colour_bar,
                            const Picture& picture) {
  const Surround around(options, colour_bar);
  Sheet sheet = around.sheet(figure);
  const double side = around.area_side(figure, sheet);
  const std::size_t longer = std::max(picture.rows, picture.columns);
  if (static_cast<double>(longer) > side) {
    throw OptionError(
        fmt::format("a picture of {} by {} pixels does not fit a plot area of {}: make the figure larger",
                    picture.rows, picture.columns, side));
  }

  // Blocks are square, unless that leaves one side too thin for its axis.
  const std::size_t block = main_block(figure, sheet, side, static_cast<double>(longer));
  const auto block_for = [&](std::size_t pixels) { return std::max(block, longer * block / 3 / pixels); };
  MatrixLayout layout{.block_width = block_for(picture.rows), .block_height = block_for(picture.columns)};
  auto width = static_cast<double>(picture.rows * layout.block_width);
  auto height = static_cast<double>(picture.columns * layout.block_height);

  // Whole blocks seldom fill the area. Vectors stretch them; a PNG of no given size scales all else instead.
  const double filled = std::max(width, height) / side;
  if (format_of(figure.path) != Format::png) {
    width = std::round(width / filled);
    height = std::round(height / filled);
  } else if (!figure.width && !figure.height) {
    sheet.dpi *= filled;
    sheet.em *= filled;
  }

  const double em = sheet.em;
  const double above = (title_height(figure) + around.top) * em;
  const double used_width = width + (around.left + around.right) * em;
  const double used_height = above + height + around.bottom * em;
  if (!figure.width) sheet.width = std::round(used_width);
  if (!figure.height) sheet.height = std::round(used_height);
  const double left = std::round((sheet.width - used_width) / 2 + around.left * em);
  const double top = std::round((sheet.height - used_height) / 2 + above);

  layout.sheet = sheet;
  const Box area = layout.area = {left, top, left + width, top + height};
  const double gap = signal_gap * em;
  layout.top_signal = snapped({left, top - gap - around.top_signal * em, area.right, top - gap});
  layout.right_signal =
      snapped({area.right + gap, top, area.right + gap + around.right_signal * em, area.bottom});
  layout.colour_bar_left = area.right + (around.right - colour_bar_room) * em;
  return layout;
}

}  // namespace clrecur::plot
