#pragma once

#include <array>

#include "plot/canvas.hpp"

namespace clrecur::plot {

/// For curves that only need telling apart: after Okabe and Ito's palette for colour-blind readers, with a
/// grey in place of its faint yellow.
inline constexpr std::array<Colour, 8> curve_colours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                                     0xe69f00, 0x56b4e9, 0x000000, 0x808080};

struct ColourMap {
  std::array<Colour, 256> levels{};
  /// For NaN, and unlike any level.
  Colour missing = 0;

  /// `place` is clamped to 0 to 1.
  [[nodiscard]] Colour operator()(double place) const;
};

/// `share` of `other`, and the rest of `one`.
Colour mixed(Colour one, Colour other, double share);

/// From white to black, linear in the pixel value.
ColourMap grey_map();

/// From dark violet through teal to yellow, in even steps of perceived lightness and hue.
ColourMap uniform_map();

}  // namespace clrecur::plot
