#include <cmath>
#include <random>

#include "base/arithmetic.hpp"
#include "drawn.hpp"
#include "plot/colours.hpp"
#include "plot/matrix_layout.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

plot::Colour grey_for(double share) {
  return static_cast<plot::Colour>(255 - std::lround(255 * share)) * 0x010101;
}

/// The pixels of the plot area that differ from the picture, magnified with i to the right and j upward.
std::size_t wrong_pixels(const Image& image, const plot::Box& area, const Picture& picture) {
  const auto width = static_cast<std::size_t>(area.width());
  const auto height = static_cast<std::size_t>(area.height());
  REQUIRE(width % picture.rows == 0);
  REQUIRE(height % picture.columns == 0);
  std::size_t wrong = 0;
  for (std::size_t x = 0; x < width; ++x) {
    for (std::size_t y = 0; y < height; ++y) {
      const double share =
          picture.values[x * picture.rows / width * picture.columns + y * picture.columns / height];
      wrong += image.at(area.left + static_cast<double>(x), area.bottom - 1 - static_cast<double>(y)) !=
               grey_for(share);
    }
  }
  return wrong;
}

/// Whether the colour covers more of the image than text and frames could.
bool has_patch(const Image& image, plot::Colour colour) {
  return image.count(colour, {0, 0, static_cast<double>(image.width), static_cast<double>(image.height)}) >
         image.pixels.size() / 10;
}

}  // namespace

TEST_SUITE("matrix figures" * needs_cairo()) {
  TEST_CASE("a period of four, reduced four times, is an even 25% grey") {
    const ScratchFolder folder;
    std::vector<double> samples(400);
    for (std::size_t k = 0; k < samples.size(); ++k) samples[k] = static_cast<double>(k % 4);
    RecurrencePlot matrix(host(), samples, {.threshold = 0.5});
    const Picture picture = matrix.picture(100);
    const plot::Figure figure{folder / "grey.png"};
    plot::draw_recurrence_plot(figure, picture, {{samples}});

    const plot::Box area = plot::lay_out_matrix(figure, {{samples}}, false, picture).area;
    CHECK(area.width() > 800);
    CHECK(static_cast<double>(read_png(figure.path).count(0xbfbfbf, area)) == area.width() * area.height());
  }

  TEST_CASE("an even plot that would be pale is darkened to a third of black") {
    const ScratchFolder folder;
    std::vector<double> samples(2000);
    for (std::size_t k = 0; k < samples.size(); ++k) samples[k] = static_cast<double>(k % 20);
    const Picture picture = RecurrencePlot(host(), samples, {.threshold = 0.5}).picture(100);
    const plot::Figure figure{folder / "pale.png"};
    plot::draw_recurrence_plot(figure, picture);

    const plot::Box area = plot::lay_out_matrix(figure, {}, false, picture).area;
    CHECK(static_cast<double>(read_png(figure.path).count(0xaaaaaa, area)) == area.width() * area.height());
  }

  TEST_CASE("every pixel of a picture becomes one block, inside the frame, for any sizes") {
    const ScratchFolder folder;
    std::mt19937 random(7);
    for (int trial = 0; trial < 16; ++trial) {
      plot::Figure figure{folder / "blocks.png"};
      if (trial > 0) figure.width = 300 + random() % 300;
      if (trial % 2 == 1) figure.height = 300 + random() % 300;
      if (trial % 3 == 1) figure.dpi = static_cast<double>(50 + random() % 300);
      const std::size_t most = plot::recurrence_plot_pixels(figure);
      const std::array<std::size_t, 6> sizes{1, 3, most / 2, most / 2 + 1, most - 1, most};
      Picture picture = filled_picture(sizes[(trial + 3) % 6], sizes[random() % 6], 0);
      for (double& value : picture.values) value = static_cast<double>(random() % 5) / 4;
      CAPTURE(trial);
      plot::draw_recurrence_plot(figure, picture);

      const Image image = read_png(figure.path);
      const plot::Box area = plot::lay_out_matrix(figure, {}, false, picture).area;
      CHECK(image.width == figure.width.value_or(image.width));
      CHECK(image.height == figure.height.value_or(image.height));
      CHECK(wrong_pixels(image, area, picture) == 0);
      CHECK(image.at(area.left - 1, area.top - 1) == plot::black);
      CHECK(image.at(area.right, area.bottom) == plot::black);
    }
  }

  TEST_CASE("a picture of the size that was asked for maps one to one") {
    const ScratchFolder folder;
    const plot::Figure figure{folder / "exact.png", 640};
    const std::size_t pixels = plot::distance_plot_pixels(figure);
    Picture picture = filled_picture(pixels, pixels, 0);
    picture.region = {0, 1'000'000, 0, 1'000'000};
    for (std::size_t k = 0; k < pixels; ++k) picture.values[k * pixels + k] = 0.5;
    plot::draw_distance_plot(figure, picture, {.scale_max = 1});

    const plot::Box area = plot::lay_out_matrix(figure, {}, true, picture).area;
    CHECK(area.width() == static_cast<double>(pixels));
    CHECK(read_png(figure.path).count(plot::uniform_map()(0.5), area) == pixels);
    CHECK_THROWS_AS(plot::draw_distance_plot(figure, filled_picture(pixels + 1, 1, 0)), OptionError);
  }

  TEST_CASE("a recurrence of late i with early j lies at the bottom right, under and beside its samples") {
    const ScratchFolder folder;
    std::vector<double> first(40, 0);
    std::vector<double> second(20, 9);
    first[30] = second[4] = 5;
    RecurrencePlot matrix(host(), cross(first, second), {.threshold = 0.5});
    const Picture picture = matrix.picture(100);
    const plot::MatrixOptions options{{first}, plot::Signal{second}};
    const plot::Figure figure{folder / "cross.png"};
    plot::draw_recurrence_plot(figure, picture, options);

    const Image image = read_png(figure.path);
    const plot::MatrixLayout layout = plot::lay_out_matrix(figure, options, false, picture);
    const double cell = layout.area.width() / 40;
    const double x = layout.area.left + 30.5 * cell;
    const double y = layout.area.bottom - 4.5 * cell;
    CHECK(layout.area.height() == 20 * cell);
    CHECK(image.at(x, y) == plot::black);
    CHECK(static_cast<double>(image.count(plot::black, layout.area)) == cell * cell);
    CHECK(image.at(x, layout.top_signal.top + layout.top_signal.height() / 22) == plot::curve_colours[0]);
    CHECK(image.at(layout.right_signal.left + layout.right_signal.width() / 22, y) == plot::curve_colours[0]);
  }

  TEST_CASE("contrast darkens a pale plot and says what black means") {
    const ScratchFolder folder;
    Picture picture = filled_picture(50, 50, 0.04);
    picture.values[0] = 1;
    plot::draw_recurrence_plot({folder / "pale.png", 500}, picture);
    plot::draw_recurrence_plot({folder / "dark.png", 500}, picture, {.contrast = true});
    plot::draw_recurrence_plot({folder / "fixed.png", 500}, picture, {.scale_max = 0.16});
    CHECK(has_patch(read_png(folder / "pale.png"), grey_for(0.04)));
    CHECK(has_patch(read_png(folder / "dark.png"), plot::black));
    CHECK(has_patch(read_png(folder / "fixed.png"), grey_for(0.25)));

    plot::draw_recurrence_plot({folder / "dark.svg"}, picture, {.contrast = true});
    const Svg svg(folder / "dark.svg");
    CHECK(svg.says("Local recurrence rate"));
    CHECK(svg.says("0.04"));
  }

  TEST_CASE("a missing distance has a colour of its own, and a key") {
    const ScratchFolder folder;
    const plot::ColourMap map = plot::uniform_map();
    CHECK(std::count(map.levels.begin(), map.levels.end(), map.missing) == 0);
    const Picture picture{{0, 2, 0, 2}, 2, 2, {0, base::not_a_number, 3, 12}};
    const plot::Figure figure{folder / "distance.png", 500};
    plot::draw_distance_plot(figure, picture);

    const Image image = read_png(figure.path);
    const plot::Box area = plot::lay_out_matrix(figure, {}, true, picture).area;
    CHECK(image.at(area.left, area.bottom - 1) == map.levels.front());
    CHECK(image.at(area.left, area.top) == map.missing);
    CHECK(image.at(area.right - 1, area.bottom - 1) == map.levels[64]);
    CHECK(image.at(area.right - 1, area.top) == map.levels.back());

    plot::draw_distance_plot({folder / "gap.svg"}, picture);
    plot::draw_distance_plot({folder / "whole.svg"}, filled_picture(2, 2, 1));
    CHECK(Svg(folder / "gap.svg").says("missing"));
    CHECK_FALSE(Svg(folder / "whole.svg").says("missing"));
  }

  TEST_CASE("a zoomed plot labels its own times and scales the signal to what it shows") {
    const ScratchFolder folder;
    std::vector<double> samples(1000, 7000);
    for (std::size_t k = 400; k < 701; ++k) samples[k] = static_cast<double>(k % 2);
    Picture picture = filled_picture(101, 101, 0);
    picture.region = {400, 101, 600, 101};
    plot::draw_recurrence_plot({folder / "zoom.svg"}, picture, {{samples, 1, {}, {100, 10}}});

    const Svg svg(folder / "zoom.svg");
    CHECK(svg.says("Time (s)"));
    CHECK(svg.place_of("140").y == svg.place_of("150").y);
    CHECK(svg.place_of("160").x == svg.place_of("170").x);
    CHECK(svg.place_of("160").y > svg.place_of("170").y);
    CHECK(svg.says("1.0"));
    CHECK(svg.stays_on_sheet());
  }

  TEST_CASE("one odd sample in a million shows, and missing ones leave a gap") {
    const ScratchFolder folder;
    std::vector<double> samples(1'000'000, 0);
    samples[250'001] = 1;
    std::fill_n(samples.begin() + 600'000, 100'000, base::not_a_number);
    Picture picture = filled_picture(10, 10, 0);
    picture.region = {0, samples.size(), 0, samples.size()};
    const plot::Figure figure{folder / "long.svg"};
    plot::draw_recurrence_plot(figure, picture, {{samples}});

    const plot::Box box = plot::lay_out_matrix(figure, {{samples}}, false, picture).top_signal;
    const auto lines = Svg(figure.path).lines(plot::curve_colours[0]);
    REQUIRE(lines.size() == 4);
    const auto peak =
        std::min_element(lines[0].begin(), lines[0].end(), [](auto a, auto b) { return a.y < b.y; });
    CHECK(std::abs(peak->x - (box.left + 0.25 * box.width())) < 0.2);
    CHECK(peak->y < box.top + 0.1 * box.height());
    CHECK(std::abs(lines[1].front().x - lines[0].back().x - 0.1 * box.width()) < 0.2);
    CHECK(static_cast<double>(lines[0].size()) < 4 * box.width());
  }

  TEST_CASE("each channel has a named lane, up to eight") {
    const ScratchFolder folder;
    const std::vector<double> samples(200, 1);
    plot::draw_recurrence_plot({folder / "lanes.svg"}, filled_picture(20, 20, 1),
                               {{samples, 10, {"Fp1", "Cz"}}});
    const Svg svg(folder / "lanes.svg");
    for (const char* text : {"Fp1", "Cz", "3", "8 of 10 channels"}) CHECK(svg.says(text));
    for (const plot::Colour colour : plot::curve_colours) CHECK(svg.lines(colour).size() == 2);
  }

  TEST_CASE("extreme values and sizes stay on the sheet") {
    const ScratchFolder folder;
    const double nan = base::not_a_number;
    const std::vector<std::vector<double>> signals{
        {5},        {0, 0, 0},   {nan, nan},       {1e9, 1e9 + 1e-6}, {-1.7e308, 1.7e308},
        {1.79e308}, {0, 5e-324}, {1, 1 + 0x1p-52}, {1e-200, 3e-200},  {1, base::infinity, nan, -2}};
    for (std::size_t k = 0; k < 2 * signals.size(); ++k) {
      const std::vector<double>& samples = signals[k / 2];
      plot::Figure figure{.path = folder / "extreme.svg", .title = "Title"};
      if (k % 2 == 1)
        figure = {.path = figure.path, .width = 300, .height = 300, .dpi = 2400, .font_size = 24};
      CAPTURE(k);
      plot::draw_distance_plot(figure, filled_picture(samples.size(), 1, std::abs(samples.back())),
                               {{samples, 1, {}, {.times = samples}}});
      CHECK(Svg(figure.path).stays_on_sheet());
    }
  }

  TEST_CASE("what cannot be drawn is refused, and no file appears") {
    const ScratchFolder folder;
    const plot::Figure figure{folder / "refused.png"};
    const Picture picture = filled_picture(2, 2, 0);
    const std::vector<double> samples(3);
    CHECK_THROWS_AS(plot::draw_recurrence_plot(figure, {}), InputError);
    CHECK_THROWS_AS(plot::draw_recurrence_plot(figure, {{0, 2, 0, 2}, 2, 2, {1}}), InputError);
    CHECK_THROWS_AS(plot::draw_recurrence_plot(figure, picture, {{samples, 2}}), InputError);
    CHECK_THROWS_AS(plot::draw_recurrence_plot(figure, picture, {{samples, 0}}), InputError);
    CHECK_THROWS_AS(plot::draw_recurrence_plot(figure, picture, {{samples, 1, {}, {0, -1}}}), OptionError);
    CHECK_THROWS_AS(plot::recurrence_plot_pixels(figure, {.scale_max = 0}), OptionError);
    CHECK(std::filesystem::is_empty(folder.path()));
  }
}

}  // namespace clrecur::test
