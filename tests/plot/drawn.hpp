#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "clrecur/plot/draw.hpp"
#include "plot/canvas.hpp"

namespace clrecur::test {

inline doctest::skip needs_cairo() { return doctest::skip(!plot::available()); }

std::string bytes_of(const std::filesystem::path& path);

struct Image : plot::Raster {
  [[nodiscard]] plot::Colour at(double x, double y) const {
    return pixels.at(static_cast<std::size_t>(y) * width + static_cast<std::size_t>(x));
  }
  /// The smallest box around the pixels of this colour; it has no width if there is none.
  [[nodiscard]] plot::Box box_of(plot::Colour colour) const;
  [[nodiscard]] std::size_t count(plot::Colour colour, const plot::Box& box) const;
};

Image read_png(const std::filesystem::path& path);

struct SvgText {
  std::string text;
  plot::Point place;
};

struct Svg {
  explicit Svg(const std::filesystem::path& path);

  [[nodiscard]] bool says(const std::string& text) const {
    return std::any_of(texts.begin(), texts.end(), [&](const SvgText& one) { return one.text == text; });
  }
  /// Of the last text that reads so.
  [[nodiscard]] plot::Point place_of(const std::string& text) const;
  /// The polylines of one colour, in the order of drawing.
  [[nodiscard]] std::vector<std::vector<plot::Point>> lines(plot::Colour colour) const;
  /// Whether every coordinate is a number on the sheet.
  [[nodiscard]] bool stays_on_sheet() const;

  std::string source;
  std::vector<SvgText> texts;
};

/// A picture with a pixel for each cell.
inline Picture filled_picture(std::size_t rows, std::size_t columns, double value) {
  return {{0, rows, 0, columns}, rows, columns, std::vector<double>(rows * columns, value)};
}

}  // namespace clrecur::test
