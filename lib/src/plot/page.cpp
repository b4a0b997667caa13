#include "plot/page.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/printable.hpp"
#include "clrecur/output_file.hpp"

namespace clrecur::plot {

std::string printable(std::string_view text, std::size_t most) { return base::printable(text, most, "…"); }

double title_height(const Figure& figure) { return figure.title.empty() ? 0 : 2.2; }

Sheet sheet_for(const Figure& figure, const Room& room) {
  validate(figure);
  constexpr double default_inches = 140 / 25.4;
  constexpr double screen_dpi = 96;
  const double default_width =
      std::clamp(std::round(figure.dpi.value_or(254) * default_inches), 300.0, max_sheet_pixels);

  Sheet sheet;
  sheet.width = figure.width ? static_cast<double>(*figure.width) : default_width;
  sheet.dpi = figure.dpi.value_or(std::max(screen_dpi, sheet.width / default_inches));
  const double max_height = figure.height ? static_cast<double>(*figure.height) : max_sheet_pixels;
  sheet.em = std::min({figure.font_size * sheet.dpi / 72, sheet.width / room.min_width,
                       max_height / (room.min_height + title_height(figure))});
  const double wanted_height = std::ceil((room.height + title_height(figure)) * sheet.em);
  sheet.height = figure.height ? max_height : std::min(max_height, wanted_height);
  return sheet;
}

Box snapped(const Box& box) {
  return {std::round(box.left), std::round(box.top), std::round(box.right), std::round(box.bottom)};
}

Page::Page(const Figure& figure, const Sheet& sheet)
    : figure_(figure), sheet_(sheet), font_(printable(either(figure.font, Figure{}.font))) {
  const Format format = format_of(figure.path);
  canvas_ = format == Format::svg ? svg_canvas(sheet, font_) : cairo_canvas(format, sheet, font_);
  write({sheet.width / 2, 1.4 * em()}, figure.title, {.size = 1.2 * em(), .align = Align::middle},
        sheet.width - 2 * em());
}

double Page::hairline() const { return std::max(1.0, std::round(em() / 15)); }

Box Page::body() const { return {0, title_height(figure_) * em(), sheet_.width, sheet_.height}; }

double Page::width_of(std::string_view text, double size) const {
  return text_width(printable(text), font_, size > 0 ? size : em());
}

std::string Page::shortened(const std::string& text, double size, double max_width) const {
  if (text_width(text, font_, size) <= max_width) return text;
  std::vector<std::size_t> cuts(text.size());
  std::iota(cuts.begin(), cuts.end(), 0);
  const auto too_wide = std::partition_point(cuts.begin(), cuts.end(), [&](std::size_t cut) {
    return text_width(printable(text, cut), font_, size) <= max_width;
  });
  return too_wide == cuts.begin() ? "" : printable(text, *(too_wide - 1));
}

void Page::write(Point anchor, std::string_view text, TextStyle style, double max_width) {
  if (style.size == 0) style.size = em();
  std::string line = printable(text);
  if (const double width = text_width(line, font_, style.size); width > max_width) {
    style.size *= std::max(0.75, 0.99 * max_width / width);
    line = shortened(line, style.size, max_width);
  }
  if (line.empty()) return;
  constexpr double half_capital = 0.36;
  (style.upward ? anchor.x : anchor.y) += half_capital * style.size;
  canvas_->text(anchor, line, style);
}

void Page::fill(const Box& box, Colour colour) {
  const std::array<Point, 4> corners{
      {{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}}};
  canvas_->fill(corners, colour);
}

void Page::frame(const Box& box) {
  const double line = hairline();
  fill({box.left - line, box.top - line, box.right + line, box.top}, black);
  fill({box.left - line, box.bottom, box.right + line, box.bottom + line}, black);
  fill({box.left - line, box.top - line, box.left, box.bottom + line}, black);
  fill({box.right, box.top - line, box.right + line, box.bottom + line}, black);
}

void Page::save() {
  const std::string bytes = canvas_->finish();
  OutputFile file(figure_.path);
  file.write(bytes);
  file.commit();
}

}  // namespace clrecur::plot
