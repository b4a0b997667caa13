#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <random>
#include <sstream>

#include "plot/axis.hpp"
#include "plot/colours.hpp"

namespace clrecur::test {
namespace {

std::string labels_of(const plot::Ticks& ticks) {
  std::string text;
  for (const plot::Tick& tick : ticks.marks) {
    if (!tick.label.empty()) text += tick.label + (tick.exponent.empty() ? "" : "^" + tick.exponent) + " ";
  }
  return text + "|" + ticks.note;
}

std::string in_ascii(std::string text) {
  for (const auto& [sign, ascii] : {std::pair<std::string, const char*>{"−", "-"}, {"×", "x"}}) {
    for (std::size_t at = 0; (at = text.find(sign)) != std::string::npos;)
      text.replace(at, sign.size(), ascii);
  }
  return text;
}

/// What a reader makes of a label and the note.
double as_read(const std::string& label, const std::string& note) {
  std::istringstream text(in_ascii(label + " " + note));
  double value = 0;
  double operand = 0;
  text >> value;
  for (char sign = 0; text >> sign >> operand;) {
    value = sign == 'x' ? value * operand : sign == '+' ? value + operand : value - operand;
  }
  return value;
}

/// CIE L*, which owes nothing to the space that the colour map is made in.
double cie_lightness(plot::Colour colour) {
  const auto light = [&](int shift) {
    const double value = (colour >> shift & 0xff) / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  return 116 * std::cbrt(0.2126 * light(16) + 0.7152 * light(8) + 0.0722 * light(0)) - 16;
}

}  // namespace

TEST_CASE("ticks are round, and long labels give way to a note") {
  CHECK(labels_of(plot::linear_ticks(0, 1, {})) == "0.0 0.2 0.4 0.6 0.8 1.0 |");
  CHECK(labels_of(plot::linear_ticks(-0.31, 0.1, {})) == "−0.3 −0.2 −0.1 0.0 0.1 |");
  CHECK(labels_of(plot::linear_ticks(0, 2, {.whole_numbers = true})) == "0 1 2 |");
  CHECK(labels_of(plot::linear_ticks(1749, 2020, {})) == "1750 1800 1850 1900 1950 2000 |");
  CHECK(labels_of(plot::linear_ticks(0, 4e6, {})) == "0 1 2 3 4 |×1e6");
  CHECK(labels_of(plot::linear_ticks(1e9 - 0.11, 1e9 + 0.21, {})) == "−0.1 0.0 0.1 0.2 |+ 1e9");
  CHECK(labels_of(plot::linear_ticks(7, 7, {})) == "7 |");
  CHECK(labels_of(plot::log_ticks(0.9, 12, {})) == "1 2 5 10 |");
  CHECK(labels_of(plot::log_ticks(1e-7, 2, {.max_count = 4})) == "10^−6 10^−4 10^−2 10^0 |");
}

TEST_CASE("at any scale and offset, a label and its note read as the tick's value") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit(0, 1);
  for (int trial = 0; trial < 3000; ++trial) {
    const double span = std::pow(10, (unit(random) - 0.5) * (trial % 2 == 0 ? 560 : 16));
    const double low = span * (unit(random) - 0.5) * std::pow(10, 14 * unit(random));
    const plot::Axis axis = plot::axis_around({low, low + span}, plot::Scale::linear, {3 + random() % 7}, "");
    INFO(low << " + " << span << ": " << labels_of(axis.ticks));
    REQUIRE(axis.ticks.marks.size() >= 2);
    REQUIRE(axis.ticks.marks.size() <= 9);
    for (const plot::Tick& tick : axis.ticks.marks) {
      REQUIRE(in_ascii(tick.label).size() <= 6);
      REQUIRE(std::abs(as_read(tick.label, axis.ticks.note) - tick.value) <=
              1e-9 * span + 1e-15 * std::abs(low));
      REQUIRE(std::abs(axis.place(tick.value) - 0.5) < 0.52);
    }
  }
}

TEST_CASE("a constant lies in the middle of its axis") {
  for (const double value : {0.0, 1.0, -3e-7, 1e9 + 0.5, 1e300}) {
    const plot::Axis axis = plot::axis_around({value, value}, plot::Scale::linear, {}, "");
    CHECK(axis.place(value) == doctest::Approx(0.5));
    CHECK(axis.ticks.marks.size() >= 2);
  }
}

TEST_CASE("uneven times put each tick at its sample, and disordered ones give way to sample numbers") {
  const std::vector<double> times{0, 1, 2, 10, 30};
  const plot::Axis axis = plot::sample_axis({.times = times, .label = "Depth"}, 0, 5, 4);
  REQUIRE(labels_of(axis.ticks) == "0 10 20 30 |");
  CHECK(axis.ticks.marks[1].value == 3);
  CHECK(axis.ticks.marks[2].value == 3.5);
  CHECK(axis.label == "Depth");

  const std::vector<double> disordered{0, 10, 5};
  const plot::Axis numbered = plot::sample_axis({.times = disordered, .label = "Depth"}, 0, 3, 4);
  CHECK(labels_of(numbered.ticks) == "0 1 2 |");
  CHECK(numbered.label == "Sample");
}

TEST_CASE("the distance colours grow lighter in even steps") {
  const plot::ColourMap map = plot::uniform_map();
  const double mean_step = (cie_lightness(map.levels[255]) - cie_lightness(map.levels[0])) / 15;
  CHECK(mean_step > 5);
  for (std::size_t level = 0; level < 255; level += 17) {
    const double step = cie_lightness(map.levels[level + 17]) - cie_lightness(map.levels[level]);
    CHECK(std::abs(step / mean_step - 1) < 0.2);
  }
}

}  // namespace clrecur::test
