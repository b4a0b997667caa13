#include <clocale>
#include <cstdint>
#include <fstream>
#include <locale>

#include "base/arithmetic.hpp"
#include "drawn.hpp"
#include "plot/page.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

std::string sample_figure(const plot::Figure& figure, const std::string& channel = "x") {
  const std::vector<double> samples{0.25, 1.5, -0.75};
  plot::draw_distance_plot(figure, filled_picture(3, 3, 1234.5), {{samples, 1, {channel}}});
  return bytes_of(figure.path);
}

}  // namespace

TEST_CASE("without cairo, figures are refused with advice" * doctest::skip(plot::available())) {
  const auto advice = doctest::Contains("CLRECUR_WITH_CAIRO");
  CHECK_THROWS_WITH_AS(plot::validate({"a.png"}), advice, OptionError);
  CHECK_THROWS_WITH_AS(plot::draw_histograms({"a.svg"}, {}), advice, OptionError);
  CHECK_THROWS_WITH_AS(plot::recurrence_plot_pixels({"a.pdf"}), advice, OptionError);
}

TEST_CASE("any bytes become one line of UTF-8") {
  CHECK(plot::printable("Rössler 時間 𝜏") == "Rössler 時間 𝜏");
  CHECK(plot::printable(std::string("a\n\0\x7f\xc2\x85z", 7)) == "a    z");
  CHECK(plot::printable("\xff|\xc0\xaf|\xed\xa0\x80|\xef\xbf\xbf|\xf4\x90\x80\x80|\xe2\x82") ==
        "\uFFFD|\uFFFD|\uFFFD|\uFFFD|\uFFFD|\uFFFD");
  CHECK(plot::printable(std::string(1'000'000, 'x')) == std::string(300, 'x') + "…");
}

TEST_SUITE("figure files" * needs_cairo()) {
  TEST_CASE("the extension picks the format, and width and dpi the size on paper") {
    const ScratchFolder folder;
    const std::string png = sample_figure({folder / "a.PNG", 600, 450, 300});
    CHECK(png.starts_with("\x89PNG"));
    // 11,811 pixels a metre, and the checksum that zlib computes for it.
    CHECK(png.find(std::string("pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76", 17)) != std::string::npos);
    CHECK(sample_figure({folder / "a.svg", 600, 450, 300}).find(R"(width="144.00pt" height="108.00pt")") !=
          std::string::npos);
    CHECK(sample_figure({folder / "a.pdf", 600, 450, 300}).starts_with("%PDF"));
  }

  TEST_CASE("a figure is the same bytes each time, in any locale") {
    const ScratchFolder folder;
    for (const char* name : {"a.png", "a.svg", "a.pdf"}) {
      const std::string first = sample_figure({folder / name, 400});
      const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
      std::setlocale(LC_ALL, "de_DE.UTF-8");
      const std::string second = sample_figure({folder / name, 400});
      std::locale::global(before);
      CHECK((first == second));
      CHECK(first.find("CreationDate") == std::string::npos);
    }
  }

  TEST_CASE("users' text stays text") {
    const ScratchFolder folder;
    plot::Figure figure{.path = folder / "text.svg", .title = "</text><b>&amp;\"\xff", .font = "x\"><b>'"};
    figure.x_label = std::string(100'000, 'W');
    sample_figure(figure, "<&>");
    const Svg svg(figure.path);
    CHECK(svg.says("&lt;/text&gt;&lt;b&gt;&amp;amp;&quot;\uFFFD"));
    CHECK(svg.says("&lt;&amp;&gt;"));
    CHECK(svg.source.find("<b>") == std::string::npos);
    CHECK(svg.source.find("W…</text>") != std::string::npos);

    figure.path = folder / "text.pdf";
    CHECK(sample_figure(figure, "\xed\xa0\x80)\\").ends_with("%%EOF\n"));
    figure.path = folder / "text.png";
    figure.title = figure.y_label = figure.x_label;
    sample_figure(figure, figure.x_label);
    const Image image = read_png(figure.path);
    const auto width = static_cast<double>(image.width);
    const auto height = static_cast<double>(image.height);
    for (const plot::Box& edge : {plot::Box{0, 0, 1, height},
                                  {width - 1, 0, width, height},
                                  {0, 0, width, 1},
                                  {0, height - 1, width, height}}) {
      CHECK(static_cast<double>(image.count(0xffffff, edge)) == edge.width() * edge.height());
    }
  }

  TEST_CASE("bad options are refused before anything is written") {
    const ScratchFolder folder;
    const std::filesystem::path path = folder / "kept.png";
    std::ofstream(path) << "old";
    CHECK_THROWS_WITH_AS(plot::validate({"a.jpg"}), doctest::Contains(".png, .svg or .pdf"), OptionError);
    CHECK_THROWS_AS(plot::validate({}), OptionError);
    CHECK_THROWS_AS(plot::validate({folder / "absent/a.png"}), FileError);
    CHECK_THROWS_WITH_AS(sample_figure({path, 299}), doctest::Contains("300 to 10000"), OptionError);
    CHECK_THROWS_AS(sample_figure({.path = path, .height = 10'001}), OptionError);
    CHECK_THROWS_AS(sample_figure({.path = path, .dpi = base::not_a_number}), OptionError);
    CHECK_THROWS_AS(sample_figure({.path = path, .font_size = 0}), OptionError);
    CHECK(bytes_of(path) == "old");
  }
}

}  // namespace clrecur::test
