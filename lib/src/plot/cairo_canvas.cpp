#include "clrecur/error.hpp"
#include "plot/canvas.hpp"

#ifdef CLRECUR_WITH_CAIRO

#include <cairo-pdf.h>
#include <cairo.h>

#include <cstring>
#include <numbers>

#include "base/png_writer.hpp"

namespace clrecur::plot {
namespace {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;
using Painter = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

void check_cairo(cairo_status_t status) {
  if (status == CAIRO_STATUS_SUCCESS) return;
  throw Error(std::string("cannot draw the figure: ") + cairo_status_to_string(status));
}

Surface own(cairo_surface_t* created) {
  Surface surface(created, cairo_surface_destroy);
  check_cairo(cairo_surface_status(created));
  return surface;
}

Surface blank_image(int width, int height) {
  return own(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height));
}

Surface image_of(const Raster& raster) {
  Surface surface = blank_image(static_cast<int>(raster.width), static_cast<int>(raster.height));
  unsigned char* data = cairo_image_surface_get_data(surface.get());
  const auto stride = static_cast<std::size_t>(cairo_image_surface_get_stride(surface.get()));
  for (std::size_t row = 0; row < raster.height; ++row) {
    std::memcpy(data + row * stride, &raster.pixels[row * raster.width], raster.width * sizeof(Colour));
  }
  cairo_surface_mark_dirty(surface.get());
  return surface;
}

cairo_status_t append_bytes(void* bytes, const unsigned char* data, unsigned length) noexcept {
  try {
    static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(data), length);
    return CAIRO_STATUS_SUCCESS;
  } catch (const std::exception&) {
    return CAIRO_STATUS_NO_MEMORY;
  }
}

/// cairo's own writer cannot state a resolution.
std::string png_of(const Surface& image, std::optional<double> dpi = {}) {
  cairo_surface_flush(image.get());
  const auto width = static_cast<std::size_t>(cairo_image_surface_get_width(image.get()));
  const auto height = static_cast<std::size_t>(cairo_image_surface_get_height(image.get()));
  const auto stride = static_cast<std::size_t>(cairo_image_surface_get_stride(image.get()));
  std::string bytes;
  base::PngWriter png([&](std::string_view piece) { bytes += piece; });
  png.start_colours(width, height, dpi);
  for (std::size_t row = 0; row < height; ++row)
    png.write_row(cairo_image_surface_get_data(image.get()) + row * stride);
  png.finish();
  return bytes;
}

/// Without hinting, text is as wide in every format, whatever the desktop's settings.
Painter painter_on(const Surface& surface, const std::string& font) {
  Painter painter(cairo_create(surface.get()), cairo_destroy);
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_set_font_options(painter.get(), options);
  cairo_font_options_destroy(options);
  cairo_select_font_face(painter.get(), font.c_str(), CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
  return painter;
}

double advance_of(cairo_t* painter, const std::string& text, double size) {
  cairo_text_extents_t extents{};
  cairo_set_font_size(painter, size);
  cairo_text_extents(painter, text.c_str(), &extents);
  return extents.x_advance;
}

class CairoCanvas final : public Canvas {
 public:
  CairoCanvas(Format format, const Sheet& sheet, const std::string& font)
      : is_pdf_(format == Format::pdf),
        dpi_(sheet.dpi),
        surface_(is_pdf_ ? pdf_page(sheet)
                         : blank_image(static_cast<int>(sheet.width), static_cast<int>(sheet.height))),
        painter_(painter_on(surface_, font)) {
    if (is_pdf_) cairo_scale(cr(), 72 / dpi_, 72 / dpi_);
    cairo_set_line_join(cr(), CAIRO_LINE_JOIN_ROUND);
    use(0xffffff);
    cairo_paint(cr());
  }

  void stroke(std::span<const Point> line, const Pen& pen) override {
    trace(line, pen.colour);
    cairo_set_line_width(cr(), pen.width);
    cairo_set_line_cap(cr(), pen.dash > 0 ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
    cairo_set_dash(cr(), &pen.dash, pen.dash > 0 ? 1 : 0, 0);
    cairo_stroke(cr());
  }

  void fill(std::span<const Point> polygon, Colour colour) override {
    trace(polygon, colour);
    cairo_fill(cr());
  }

  void disc(Point centre, double radius, Colour colour) override {
    use(colour);
    cairo_arc(cr(), centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
    cairo_fill(cr());
  }

  void text(Point anchor, const std::string& text, const TextStyle& style) override {
    cairo_save(cr());
    use(style.colour);
    cairo_translate(cr(), anchor.x, anchor.y);
    if (style.upward) cairo_rotate(cr(), -std::numbers::pi / 2);
    const double share = style.align == Align::start ? 0 : style.align == Align::middle ? 0.5 : 1;
    cairo_move_to(cr(), -share * advance_of(cr(), text, style.size), 0);
    cairo_show_text(cr(), text.c_str());
    cairo_new_path(cr());
    cairo_restore(cr());
  }

  void image(const Box& box, const Raster& raster) override {
    const Surface source = image_of(raster);
    const auto width = static_cast<double>(raster.width);
    const auto height = static_cast<double>(raster.height);
    cairo_save(cr());
    cairo_translate(cr(), box.left, box.top);
    cairo_scale(cr(), box.width() / width, box.height() / height);
    cairo_set_source_surface(cr(), source.get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cr()), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr(), 0, 0, width, height);
    cairo_fill(cr());
    cairo_restore(cr());
  }

  std::string finish() override {
    check_cairo(cairo_status(cr()));
    if (!is_pdf_) return png_of(surface_, dpi_);
    cairo_surface_finish(surface_.get());
    check_cairo(cairo_surface_status(surface_.get()));
    return pdf_;
  }

 private:
  cairo_t* cr() { return painter_.get(); }

  Surface pdf_page(const Sheet& sheet) {
    const double points = 72 / sheet.dpi;
    Surface page = own(cairo_pdf_surface_create_for_stream(append_bytes, &pdf_, sheet.width * points,
                                                           sheet.height * points));
    // With no date in it, the same figure is the same file.
    cairo_pdf_surface_set_metadata(page.get(), CAIRO_PDF_METADATA_CREATE_DATE, "");
    return page;
  }

  void use(Colour colour) {
    cairo_set_source_rgb(cr(), (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
  }

  void trace(std::span<const Point> points, Colour colour) {
    use(colour);
    for (const Point& point : points) cairo_line_to(cr(), point.x, point.y);
  }

  bool is_pdf_;
  double dpi_;
  std::string pdf_;  // outlives the surface, which writes to it until it is destroyed
  Surface surface_;
  Painter painter_;
};

}  // namespace

std::unique_ptr<Canvas> cairo_canvas(Format format, const Sheet& sheet, const std::string& font) {
  return std::make_unique<CairoCanvas>(format, sheet, font);
}

double text_width(const std::string& text, const std::string& font, double size) {
  return advance_of(painter_on(blank_image(1, 1), font).get(), text, size);
}

std::string encode_png(const Raster& raster) { return png_of(image_of(raster)); }

}  // namespace clrecur::plot

#else

namespace clrecur::plot {

// validate() refuses every figure before it gets here.
std::unique_ptr<Canvas> cairo_canvas(Format, const Sheet&, const std::string&) { throw Error("no cairo"); }
double text_width(const std::string&, const std::string&, double) { throw Error("no cairo"); }
std::string encode_png(const Raster&) { throw Error("no cairo"); }

}  // namespace clrecur::plot

#endif
