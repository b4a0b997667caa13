#include "plot/colours.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clrecur::plot {
namespace {

Colour srgb_byte(double light) {
  light = std::clamp(light, 0.0, 1.0);
  const double encoded = light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
  return static_cast<Colour>(std::lround(255 * encoded));
}

/// From Björn Ottosson's Oklab space, in which equal distances look equal.
Colour from_oklab(double lightness, double a, double b) {
  const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  return srgb_byte(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
         srgb_byte(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
         srgb_byte(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

}  // namespace

Colour ColourMap::operator()(double place) const {
  if (std::isnan(place)) return missing;
  return levels[static_cast<std::size_t>(std::lround(255 * std::clamp(place, 0.0, 1.0)))];
}

Colour mixed(Colour one, Colour other, double share) {
  Colour mixture = 0;
  for (const unsigned shift : {0U, 8U, 16U}) {
    const double level = (1 - share) * (one >> shift & 0xff) + share * (other >> shift & 0xff);
    mixture |= static_cast<Colour>(std::lround(level)) << shift;
  }
  return mixture;
}

ColourMap grey_map() {
  ColourMap map{.missing = 0xf4c2c2};
  for (Colour level = 0; level < map.levels.size(); ++level) map.levels[level] = (255 - level) * 0x010101;
  return map;
}

ColourMap uniform_map() {
  ColourMap map{.missing = 0xd9d9d9};
  for (std::size_t level = 0; level < map.levels.size(); ++level) {
    const double place = static_cast<double>(level) / 255;
    const double hue = (310 - 205 * place) * std::numbers::pi / 180;
    // Teal, in the middle, is where sRGB has the least chroma to give.
    const double chroma = 0.095 + 0.22 * (place - 0.4) * (place - 0.4);
    map.levels[level] = from_oklab(0.27 + 0.66 * place, chroma * std::cos(hue), chroma * std::sin(hue));
  }
  return map;
}

}  // namespace clrecur::plot
