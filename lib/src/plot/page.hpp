#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clrecur/plot/figure.hpp"
#include "plot/canvas.hpp"

namespace clrecur::plot {

/// One line that cairo and XML accept, with an ellipsis for all past the first `most` characters.
std::string printable(std::string_view text, std::size_t most = 300);

inline constexpr double max_sheet_pixels = 10'000;

/// What a layout asks for, in em, without the title.
struct Room {
  double min_width = 0;
  double min_height = 0;
  double height = 0;
};

/// Validates the figure and settles its size. The text shrinks until the least room is there.
Sheet sheet_for(const Figure& figure, const Room& room);

/// The em that the title takes from the top of the sheet.
double title_height(const Figure& figure);

/// A figure while it is drawn. It takes any bytes as text.
class Page {
 public:
  /// Draws the title.
  Page(const Figure& figure, const Sheet& sheet);

  [[nodiscard]] double em() const { return sheet_.em; }
  /// The width of frames and ticks, in whole pixels so that they are sharp.
  [[nodiscard]] double hairline() const;
  /// All of the sheet below the title.
  [[nodiscard]] Box body() const;
  Canvas& canvas() { return *canvas_; }

  /// Where the style's size is 0, here and below, it is one em.
  [[nodiscard]] double width_of(std::string_view text, double size = 0) const;
  /// Centres digits and capitals on `anchor`, across the line. Text wider than `max_width` is made up to a
  /// quarter smaller, and then cut short.
  void write(Point anchor, std::string_view text, TextStyle style = {}, double max_width = max_sheet_pixels);
  void fill(const Box& box, Colour colour);
  /// Lies outside the box, so that it hides none of it.
  void frame(const Box& box);

  void save();

 private:
  [[nodiscard]] std::string shortened(const std::string& text, double size, double max_width) const;

  const Figure& figure_;
  Sheet sheet_;
  std::string font_;
  std::unique_ptr<Canvas> canvas_;
};

/// With each edge on the nearest pixel boundary.
Box snapped(const Box& box);

inline std::string either(const std::string& text, const std::string& fallback) {
  return text.empty() ? fallback : text;
}

}  // namespace clrecur::plot
