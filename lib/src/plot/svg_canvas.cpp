// cairo's own SVG turns text into outlines, which nobody can edit or search, and
// numbers its elements by what the process drew before.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "plot/canvas.hpp"

namespace clrecur::plot {
namespace {

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t k = 0; k < 3; ++k) group = group << 8 | (k < count ? bytes[at + k] & 0xffU : 0);
    for (std::size_t k = 0; k < 4; ++k) text += k <= count ? digits[group >> (18 - 6 * k) & 63] : '=';
  }
  return text;
}

std::string css_font_family(std::string font) {
  if (font == "serif" || font == "monospace") return font;
  if (font == "sans-serif") return "'DejaVu Sans', Helvetica, Arial, sans-serif";
  std::erase_if(font, [](char c) { return c == '\'' || c == '\\'; });
  return fmt::format("'{}', sans-serif", xml_escaped(font));
}

std::string svg_points(std::span<const Point> points) {
  std::string text;
  for (const Point& point : points)
    text += fmt::format("{}{:.1f},{:.1f}", text.empty() ? "" : " ", point.x, point.y);
  return text;
}

class SvgCanvas final : public Canvas {
 public:
  SvgCanvas(const Sheet& sheet, const std::string& font)
      : svg_(fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" version="1.1"
 width="{0:.2f}pt" height="{1:.2f}pt" viewBox="0 0 {2} {3}" font-family="{4}" stroke-linejoin="round">
<rect width="{2}" height="{3}" fill="#ffffff"/>
)",
                         sheet.width * 72 / sheet.dpi, sheet.height * 72 / sheet.dpi, sheet.width,
                         sheet.height, css_font_family(font))) {}

  void stroke(std::span<const Point> line, const Pen& pen) override {
    const std::string ends =
        pen.dash > 0 ? fmt::format(R"(stroke-dasharray="{:.1f}")", pen.dash) : R"(stroke-linecap="round")";
    add(fmt::format(R"(<polyline fill="none" stroke="#{:06x}" stroke-width="{:.2f}" {} points="{}"/>)",
                    pen.colour, pen.width, ends, svg_points(line)));
  }

  void fill(std::span<const Point> polygon, Colour colour) override {
    add(fmt::format(R"(<polygon fill="#{:06x}" points="{}"/>)", colour, svg_points(polygon)));
  }

  void disc(Point centre, double radius, Colour colour) override {
    add(fmt::format(R"(<circle fill="#{:06x}" cx="{:.1f}" cy="{:.1f}" r="{:.2f}"/>)", colour, centre.x,
                    centre.y, radius));
  }

  void text(Point anchor, const std::string& text, const TextStyle& style) override {
    constexpr std::array anchors{"start", "middle", "end"};
    const std::string turn =
        style.upward ? fmt::format(R"svg( transform="rotate(-90 {:.1f} {:.1f})")svg", anchor.x, anchor.y)
                     : "";
    add(fmt::format(
        R"(<text x="{:.1f}" y="{:.1f}" font-size="{:.2f}" text-anchor="{}" fill="#{:06x}"{}>{}</text>)",
        anchor.x, anchor.y, style.size, anchors[static_cast<std::size_t>(style.align)], style.colour, turn,
        xml_escaped(text)));
  }

  // The raster is about as fine as the sheet, so a viewer's smoothing cannot blur cells, and it averages
  // where it shrinks the figure. Asking for "pixelated" would make it skip pixels there.
  void image(const Box& box, const Raster& raster) override {
    add(fmt::format(R"(<image x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none" )"
                    R"(xlink:href="data:image/png;base64,{}"/>)",
                    box.left, box.top, box.width(), box.height(), base64(encode_png(raster))));
  }

  std::string finish() override { return svg_ + "</svg>\n"; }

 private:
  void add(const std::string& element) { svg_.append(element).push_back('\n'); }

  std::string svg_;
};

}  // namespace

std::unique_ptr<Canvas> svg_canvas(const Sheet& sheet, const std::string& font) {
  return std::make_unique<SvgCanvas>(sheet, font);
}

}  // namespace clrecur::plot
