#include "drawn.hpp"

#ifdef CLRECUR_WITH_CAIRO
#include <cairo.h>
#endif

#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <sstream>

#ifndef _WIN32
/// fontconfig holds its settings by offsets, which LeakSanitizer cannot follow.
extern "C" CLRECUR_API const char* __lsan_default_suppressions() { return "leak:libfontconfig\n"; }
#endif

namespace clrecur::test {
namespace {

std::vector<std::string> svg_elements(const std::string& source, const std::string& name) {
  std::vector<std::string> elements;
  for (std::size_t at = 0; (at = source.find("<" + name + " ", at)) != std::string::npos; ++at) {
    elements.push_back(source.substr(at, source.find('\n', at) - at));
  }
  return elements;
}

/// Fails the test unless the attribute holds nothing but numbers.
std::vector<double> svg_numbers(const std::string& element, const std::string& attribute) {
  const std::size_t from = element.find(" " + attribute + "=\"") + attribute.size() + 3;
  std::string list = element.substr(from, element.find('"', from) - from);
  std::replace(list.begin(), list.end(), ',', ' ');
  std::istringstream stream(list);
  std::vector<double> numbers;
  for (double number = 0; stream >> number;) numbers.push_back(number);
  if (!stream.eof() || numbers.empty()) FAIL("not numbers: " << list);
  return numbers;
}

std::vector<plot::Point> svg_vertices(const std::string& element) {
  const std::vector<double> numbers = svg_numbers(element, "points");
  std::vector<plot::Point> points;
  for (std::size_t k = 0; k + 1 < numbers.size(); k += 2) points.push_back({numbers[k], numbers[k + 1]});
  return points;
}

}  // namespace

std::string bytes_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Image read_png([[maybe_unused]] const std::filesystem::path& path) {
  Image image;
#ifdef CLRECUR_WITH_CAIRO
  cairo_surface_t* surface = cairo_image_surface_create_from_png(path.string().c_str());
  REQUIRE(cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS);
  image.width = static_cast<std::size_t>(cairo_image_surface_get_width(surface));
  image.height = static_cast<std::size_t>(cairo_image_surface_get_height(surface));
  image.pixels.resize(image.width * image.height);
  std::memcpy(image.pixels.data(), cairo_image_surface_get_data(surface), 4 * image.pixels.size());
  cairo_surface_destroy(surface);
  for (plot::Colour& pixel : image.pixels) pixel &= 0xffffff;
#endif
  return image;
}

plot::Box Image::box_of(plot::Colour colour) const {
  plot::Box box;
  for (std::size_t k = 0; k < pixels.size(); ++k) {
    if (pixels[k] != colour) continue;
    const std::size_t row = k / width;
    const auto x = static_cast<double>(k % width);
    const auto y = static_cast<double>(row);
    if (box.width() == 0) box = {x, y, x + 1, y + 1};
    box = {std::min(box.left, x), box.top, std::max(box.right, x + 1), y + 1};
  }
  return box;
}

std::size_t Image::count(plot::Colour colour, const plot::Box& box) const {
  std::size_t found = 0;
  for (auto y = static_cast<std::size_t>(box.top); y < static_cast<std::size_t>(box.bottom); ++y) {
    const plot::Colour* row = &pixels.at(y * width);
    found += static_cast<std::size_t>(std::count(row + static_cast<std::size_t>(box.left),
                                                 row + static_cast<std::size_t>(box.right), colour));
  }
  return found;
}

Svg::Svg(const std::filesystem::path& path) : source(bytes_of(path)) {
  for (const std::string& element : svg_elements(source, "text")) {
    const std::size_t from = element.find('>') + 1;
    texts.push_back({element.substr(from, element.rfind("</text>") - from),
                     {svg_numbers(element, "x")[0], svg_numbers(element, "y")[0]}});
  }
}

plot::Point Svg::place_of(const std::string& text) const {
  const auto found =
      std::find_if(texts.rbegin(), texts.rend(), [&](const SvgText& one) { return one.text == text; });
  if (found == texts.rend()) FAIL("the figure does not say " << text);
  return found->place;
}

std::vector<std::vector<plot::Point>> Svg::lines(plot::Colour colour) const {
  std::vector<std::vector<plot::Point>> found;
  for (const std::string& element : svg_elements(source, "polyline")) {
    if (element.find(fmt::format("#{:06x}", colour)) != std::string::npos)
      found.push_back(svg_vertices(element));
  }
  return found;
}

bool Svg::stays_on_sheet() const {
  std::vector<plot::Point> points;
  points.reserve(texts.size());
  for (const SvgText& text : texts) points.push_back(text.place);
  for (const std::string& element : svg_elements(source, "circle")) {
    points.push_back({svg_numbers(element, "cx")[0], svg_numbers(element, "cy")[0]});
  }
  for (const char* name : {"polyline", "polygon"}) {
    for (const std::string& element : svg_elements(source, name)) {
      for (const plot::Point& point : svg_vertices(element)) points.push_back(point);
    }
  }
  const std::vector<double> sheet = svg_numbers(source.substr(source.find("<svg")), "viewBox");
  return std::all_of(points.begin(), points.end(), [&](const plot::Point& point) {
    return point.x >= 0 && point.x <= sheet[2] && point.y >= 0 && point.y <= sheet[3];
  });
}

}  // namespace clrecur::test
