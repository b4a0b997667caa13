#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace clrecur::plot {

enum class Format { png, svg, pdf };

/// By the extension. Throws OptionError for any other.
Format format_of(const std::filesystem::path& path);

/// In pixels from the top left corner, in every format.
struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
};

/// 0xRRGGBB, in sRGB.
using Colour = std::uint32_t;
inline constexpr Colour black = 0x000000;
inline constexpr Colour guide_grey = 0x808080;

struct Pen {
  Colour colour = black;
  double width = 1;
  /// The length of dashes and of the gaps between them; 0 for a solid line.
  double dash = 0;
};

enum class Align { start, middle, end };

struct TextStyle {
  double size = 0;
  Align align = Align::start;
  /// Reads from the bottom to the top.
  bool upward = false;
  Colour colour = black;
};

/// Rows from the top.
struct Raster {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<Colour> pixels;
};

struct Sheet {
  /// Whole pixels.
  double width = 0;
  double height = 0;
  double dpi = 0;
  /// The font size in pixels, which is the unit of every layout.
  double em = 0;
};

/// A white sheet in one file format. Coordinates are finite, and texts have passed printable().
class Canvas {
 public:
  virtual ~Canvas() = default;

  virtual void stroke(std::span<const Point> line, const Pen& pen) = 0;
  virtual void fill(std::span<const Point> polygon, Colour colour) = 0;
  virtual void disc(Point centre, double radius, Colour colour) = 0;
  /// `anchor` is on the baseline.
  virtual void text(Point anchor, const std::string& text, const TextStyle& style) = 0;
  virtual void image(const Box& box, const Raster& raster) = 0;
  /// The file's bytes. Nothing can be drawn afterwards.
  virtual std::string finish() = 0;
};

std::unique_ptr<Canvas> svg_canvas(const Sheet& sheet, const std::string& font);

// These three are all that needs cairo.
std::unique_ptr<Canvas> cairo_canvas(Format format, const Sheet& sheet, const std::string& font);
double text_width(const std::string& text, const std::string& font, double size);
std::string encode_png(const Raster& raster);

}  // namespace clrecur::plot
