#include <cmath>

#include "clrecur/significance.hpp"
#include "drawn.hpp"
#include "plot/chart.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

/// A test of RR, which is 0.5.
SignificanceResult rate_among(std::vector<double> null_values, double low = 0, double high = 0) {
  SignificanceResult result{.observed = {.recurrent_cells = 1, .counted_cells = 2}};
  result.measures.push_back({result.observed.measures().front(), 0.25, NAN, null_values.size(), 0, 0, low,
                             high, std::move(null_values), 0.25, low, high});
  return result;
}

}  // namespace

TEST_CASE("a null distribution has bars as high as its counts" * needs_cairo()) {
  const ScratchFolder folder;
  const SignificanceResult result = rate_among({0.1, 0.1, 0.1, NAN, 0.3});
  plot::draw_significance({folder / "null.svg"}, result, {"rr"});
  const Svg svg(folder / "null.svg");
  CHECK(svg.says("p = 0.25 (0.25 corrected)"));
  CHECK(svg.stays_on_sheet());
  const std::vector<plot::Point> outline = svg.lines(plot::curve_colours[0]).at(0);
  const double first_bar = outline.front().y - outline.at(1).y;
  const double last_bar = outline.back().y - outline.at(outline.size() - 2).y;
  CHECK(first_bar == doctest::Approx(3 * last_bar).epsilon(0.01));
  const double signal_x = svg.lines(plot::chosen_colour).at(1).front().x;
  CHECK(signal_x - outline.back().x == doctest::Approx(outline.back().x - outline.front().x).epsilon(0.01));

  for (const std::vector<double>& values : {std::vector<double>{}, {NAN}, {0.5, 0.5}}) {
    plot::draw_significance({folder / "null.svg"}, rate_among(values), {"RR"});
    CHECK(Svg(folder / "null.svg").stays_on_sheet());
  }
  CHECK_THROWS_AS(plot::draw_significance({folder / "null.svg"}, result, {"W"}), OptionError);
}

TEST_CASE("a band lies between its edges, and an open one reaches the frame" * needs_cairo()) {
  const ScratchFolder folder;
  const auto shaded_beside_curve = [&](double low, double high) {
    std::vector<SignificanceResult> windows(3, rate_among({}, low, high));
    for (std::size_t k = 0; k < windows.size(); ++k) windows[k].observed.start = 10 * k;
    for (const char* name : {"band.svg", "band.png"})
      plot::draw_significance_windows({folder / name}, windows, {.measures = {"RR"}});
    const plot::Point middle = Svg(folder / "band.svg").lines(plot::curve_colours[0]).back().at(1);
    const Image image = read_png(folder / "band.png");
    return std::pair(image.at(middle.x, middle.y + 10) == plot::band_colour,
                     image.at(middle.x, middle.y - 10) == plot::band_colour);
  };
  CHECK(shaded_beside_curve(0.4, 0.6) == std::pair(true, true));
  CHECK(shaded_beside_curve(0.2, 0.5) == std::pair(true, false));
  CHECK(shaded_beside_curve(0.5, INFINITY) == std::pair(false, true));
  CHECK(shaded_beside_curve(NAN, NAN) == std::pair(false, false));
}

}  // namespace clrecur::test
