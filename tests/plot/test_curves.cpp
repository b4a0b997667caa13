#include <cmath>

#include "clrecur/embedding.hpp"
#include "drawn.hpp"
#include "plot/chart.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

/// RR is `percent` in 100, and undefined for 0.
RqaResult with_rate(std::uint64_t percent, const RqaSpec& spec = {}) {
  return {.spec = spec, .recurrent_cells = percent, .counted_cells = percent == 0 ? 0U : 100U};
}

std::vector<RqaResult> windows_with_rates(const std::vector<std::uint64_t>& percents) {
  std::vector<RqaResult> windows;
  for (const std::uint64_t percent : percents) {
    windows.push_back(with_rate(percent));
    windows.back().start = 100 * (windows.size() - 1);
    windows.back().samples = 201;
  }
  return windows;
}

EmbedResult saturating_embedding() {
  EmbedResult result;
  result.delay = 2;
  result.delay_by_mutual_information.value = 2;
  result.mutual_information = {2, 1, 0.5, 0.7};
  result.autocorrelation = {1, 0.9, 0.8, 0.7};
  result.dim = result.dim_by_correlation.value = 3;
  result.correlation_dimension = 2.05;
  result.radii = {0.01, 0.1, 1};
  for (std::size_t dim = 1; dim <= 4; ++dim) {
    const ScalingRegion scaling{0.1, 1, std::min(2.05, static_cast<double>(dim))};
    result.curves.push_back({.dim = dim, .correlation_sum = {0, 0.01, 1}, .scaling = scaling});
  }
  return result;
}

bool same_pixel(double a, double b) { return std::abs(a - b) < 0.5; }

}  // namespace

TEST_SUITE("curve figures" * needs_cairo()) {
  TEST_CASE("a window's measure stands at its middle, and an undefined one is a gap") {
    const ScratchFolder folder;
    const std::vector<double> samples(601, 1);
    plot::draw_windows({folder / "windows.svg"}, windows_with_rates({10, 30, 0, 20, 10}),
                       {{samples}, {"rr", "DET"}});

    const Svg svg(folder / "windows.svg");
    const auto lines = svg.lines(plot::curve_colours[0]);
    REQUIRE(lines.size() == 3);
    CHECK(same_pixel(lines[0].back().x, svg.place_of("600").x));
    CHECK(same_pixel(lines[1].front().x, svg.place_of("100").x));
    CHECK(same_pixel(lines[2].front().x, svg.place_of("400").x));
    CHECK(same_pixel(lines[2].front().y, (lines[1].front().y + lines[1].back().y) / 2));
    CHECK(lines[1].back().y < lines[1].front().y);
    CHECK(svg.place_of("Signal").y < svg.place_of("RR").y);
    CHECK(svg.says("undefined"));
  }

  TEST_CASE("a sweep runs along the parameter with the most values, with a curve for each of the others") {
    const ScratchFolder folder;
    std::vector<RqaResult> results;
    for (const std::size_t dim : {2, 5}) {
      for (const std::uint64_t step : {3, 1, 2}) {
        results.push_back(with_rate(10 * step / dim, {.dim = dim, .threshold = static_cast<double>(step)}));
      }
    }
    plot::draw_sweep({folder / "sweep.svg"}, results, {.measures = {"RR"}});
    const Svg svg(folder / "sweep.svg");
    for (const char* text : {"Threshold", "dim 2", "dim 5"}) CHECK(svg.says(text));
    const std::vector<plot::Point> line = svg.lines(plot::curve_colours[1]).back();
    REQUIRE(line.size() == 3);
    CHECK(same_pixel(line[0].x, svg.place_of("1.0").x));
    CHECK(same_pixel(line[2].x, svg.place_of("3.0").x));
    CHECK(line[2].y < line[0].y);

    plot::draw_sweep({folder / "dims.svg"}, results, {"dim"});
    CHECK(Svg(folder / "dims.svg").says("threshold 3"));
  }

  TEST_CASE("results of several series are not joined, and curves past eight are owned up to") {
    const ScratchFolder folder;
    plot::draw_sweep({folder / "many.svg"}, std::vector<RqaResult>(9, with_rate(5)));
    const Svg svg(folder / "many.svg");
    CHECK(svg.says("series 8"));
    CHECK(svg.says("8 of 9 curves"));
    CHECK(svg.stays_on_sheet());
  }

  TEST_CASE("results that do not suit a figure are refused") {
    const ScratchFolder folder;
    const plot::Figure figure{folder / "refused.svg"};
    const std::vector<RqaResult> results{with_rate(5)};
    CHECK_THROWS_AS(plot::draw_windows(figure, {}), InputError);
    CHECK_THROWS_WITH_AS(plot::draw_windows(figure, results), doctest::Contains("no window"), InputError);
    CHECK_THROWS_WITH_AS(plot::draw_sweep(figure, results, {"threshold"}), doctest::Contains("no threshold"),
                         InputError);
    CHECK_THROWS_WITH_AS(plot::draw_sweep(figure, results, {"radius"}), doctest::Contains("delay"),
                         OptionError);
    CHECK_THROWS_WITH_AS(plot::draw_sweep(figure, results, {"", {"TREND"}}), doctest::Contains("Ventr"),
                         OptionError);
    CHECK_THROWS_AS(plot::draw_sweep(figure, results, {"", std::vector<std::string>(13, "RR")}), OptionError);
    CHECK_THROWS_AS(plot::draw_profile(figure, results[0]), OptionError);
  }

  TEST_CASE("a power law is a straight line in a histogram") {
    const ScratchFolder folder;
    const plot::Figure figure{folder / "histograms.png"};
    plot::draw_histograms(figure, {.diagonal = {{1, 1'000'000}, {30, 1000}, {900, 1}}});
    const Image image = read_png(figure.path);
    const plot::Box dots = image.box_of(plot::curve_colours[0]);
    CHECK(dots.right < static_cast<double>(image.width) / 2);
    CHECK(image.at(dots.left + 4, dots.top + 4) == plot::curve_colours[0]);
    CHECK(image.at(dots.left + dots.width() / 2, dots.top + dots.height() / 2) == plot::curve_colours[0]);
    CHECK(image.at(dots.right - 5, dots.bottom - 5) == plot::curve_colours[0]);
  }

  TEST_CASE("the profile leaves the Theiler window open, and can count lags in seconds") {
    const ScratchFolder folder;
    const RqaResult result{.profile = {{-3, 1, 10}, {-2, 2, 10}, {2, 9, 10}, {3, 1, 10}}};
    plot::draw_profile({folder / "profile.svg"}, result, 0.1);
    const Svg svg(folder / "profile.svg");
    const auto lines = svg.lines(plot::curve_colours[0]);
    REQUIRE(lines.size() == 2);
    CHECK(same_pixel(lines[1].front().x, svg.place_of("20").x));
    CHECK(lines[1].front().y < lines[0].back().y);
  }

  TEST_CASE("the embedding figure marks what was chosen, and says where nothing was") {
    const ScratchFolder folder;
    EmbedResult result = saturating_embedding();
    plot::draw_embedding({folder / "found.svg"}, result);
    const Svg found(folder / "found.svg");
    for (const char* text : {"delay 2", "dim 3", "2.05 from dim 3", "Correlation sum C(r)", "E2"})
      CHECK(found.says(text));
    CHECK(same_pixel(found.lines(plot::chosen_colour).front()[0].x,
                     found.lines(plot::curve_colours[0]).front()[2].x));
    CHECK(found.stays_on_sheet());

    result.dim = result.dim_by_correlation.value = std::nullopt;
    result.spec.all_methods = false;
    plot::draw_embedding({folder / "noise.svg"}, result);
    const Svg noise(folder / "noise.svg");
    CHECK(noise.says("(d) no saturation"));
    CHECK_FALSE(noise.says("dim 3"));
    CHECK_FALSE(noise.says("E2"));
  }

  TEST_CASE("in a journal's column, charts are stacked and the text keeps its size") {
    const ScratchFolder folder;
    plot::draw_histograms({.path = folder / "column.svg", .width = 2008, .dpi = 600}, {});
    const Svg svg(folder / "column.svg");
    CHECK(svg.place_of("Diagonal line length").x == svg.place_of("Vertical line length").x);
    CHECK(svg.source.find(R"(font-size="66.67")") != std::string::npos);
  }

  TEST_CASE("empty results and the smallest sheet still give figures") {
    const ScratchFolder folder;
    const plot::Figure figure{.path = folder / "empty.svg", .width = 300, .height = 300, .title = "Title"};
    plot::draw_embedding(figure, {});
    CHECK(Svg(figure.path).stays_on_sheet());
    plot::draw_histograms(figure, {.spec = {.recurrence_times = true}});
    CHECK(Svg(figure.path).says("Recurrence time"));
    plot::draw_profile(figure, {.spec = {.profile = true}});
    CHECK(Svg(figure.path).says("undefined"));
    plot::draw_windows(figure, windows_with_rates({0}), {.measures = std::vector<std::string>(12, "RR")});
    CHECK(Svg(figure.path).stays_on_sheet());
  }
}

}  // namespace clrecur::test
