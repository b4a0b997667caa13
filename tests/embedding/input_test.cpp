#include <doctest/doctest.h>

#include <fstream>
#include <sstream>

#include "clrecur/embedding.hpp"
#include "clrecur/names.hpp"
#include "embedding/systems.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

const char* data_folder() { return std::getenv("CLRECUR_TEST_DATA"); }

/// The rest of each line that starts with a number from `least_key` on.
std::vector<double> keyed_values(const std::string& name, double least_key) {
  std::ifstream file(std::filesystem::path(data_folder()) / "data/signals" / name);
  std::vector<double> values;
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    double value = 0;
    if (!(fields >> value) || value < least_key) continue;
    while (fields >> value) values.push_back(value);
  }
  return values;
}

}  // namespace

TEST_CASE("options out of range are refused") {
  const std::vector<double> x = henon(100);
  CHECK_THROWS_WITH_AS(embed(host(), x, {.max_dim = 33}), "max_dim must be from 1 to 32, not 33",
                       OptionError);
  CHECK_THROWS_AS(embed(host(), x, {.max_dim = 0}), OptionError);
  CHECK_THROWS_AS(choose_delay(host(), x, {.delay = 0}), OptionError);
  CHECK_THROWS_AS(choose_delay(host(), x, {.delay = SIZE_MAX}), OptionError);
  CHECK_THROWS_AS(choose_delay(host(), x, {.max_delay = 0}), OptionError);
  CHECK(from_name<DimMethod>("false_neighbours", "method") == DimMethod::false_neighbours);
  CHECK(to_name(DelayMethod::zero_crossing) == "zero-crossing");
}

TEST_CASE("input that cannot be embedded is refused with its cause") {
  const auto check_refusal = [](const Series& series, const EmbedSpec& spec, const char* cause) {
    for (const Context& context : {host(), device()})
      CHECK_THROWS_WITH_AS(embed(context, series, spec), doctest::Contains(cause), InputError);
  };
  check_refusal(std::vector<double>{}, {}, "too few samples");
  check_refusal(std::vector<double>(100, missing), {}, "0 are present");
  check_refusal(std::vector<double>(100, 3.5), {}, "constant");
  check_refusal(henon(30), {}, "29 complete vectors");
  std::vector<double> x = henon(3000);
  check_refusal(x, {.delay = 5000}, "at delay 5000");
  check_refusal(x, {.theiler = SIZE_MAX}, "leaves no pair");
  check_refusal(Series(x, 30), {}, "30 channels");
  x[9] = -std::numeric_limits<double>::infinity();
  check_refusal(Series(x, 2), {}, "sample 5 of channel 2 is infinite");
  x[9] = 1e308;
  check_refusal(x, {}, "sample 10 is too large");
}

TEST_CASE("a short series lowers the highest dimension") {
  const EmbedResult result = embed(host(), henon(200), {.delay = 40});
  CHECK(result.spec.max_dim == 3);
  CHECK(result.curves.size() == 3);
  CHECK(result.vectors == 80);
}

TEST_CASE("offset and scale change only the radii") {
  std::vector<double> x = henon(1000);
  for (double& value : x) value = std::round(value * 0x1p12);
  const EmbedResult plain = embed(host(), x, {.max_dim = 4});
  CHECK(plain.dim == 2);
  for (const double scale : {0x1p-900, 0x1p900}) {
    std::vector<double> moved = x;
    for (double& value : moved) value = (value + 1e15) * scale;
    const EmbedResult result = embed(host(), moved, {.max_dim = 4});
    CHECK(result.dim == 2);
    CHECK(result.curves[2].close_pairs == plain.curves[2].close_pairs);
    CHECK(result.radii.back() == plain.radii.back() * scale);
  }
}

TEST_CASE("any short, gappy, coarse series gets an answer or an InputError") {
  std::mt19937 engine(1);
  std::size_t answered = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const std::size_t channels = 1 + engine() % 2;
    std::vector<double> x =
        autoregression(white_noise(channels * (10 + engine() % 200), seed), seed % 3 * 0.5);
    const double coarseness = 1 << engine() % 3;
    for (double& value : x) value = std::round(value / coarseness);
    for (std::size_t i = 0, gap = 2 + engine() % 30; i < x.size(); i += gap) x[i] = missing;
    try {
      const EmbedResult result =
          embed(host(), Series(x, channels), {.max_delay = 1 + seed % 9, .max_dim = 1 + seed % 6});
      CHECK(result.curves.size() == result.spec.max_dim);
      CHECK(result.dim.value_or(1) <= result.spec.max_dim);
      CHECK_FALSE(result.dim_reason.empty());
      ++answered;
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).size() > 20);
    }
  }
  CHECK(answered > 80);
}

TEST_CASE("the search can be cancelled") {
  for (const Context& context : {host(), device()}) {
    const Context cancelling =
        context.with_progress([](const Progress& progress) { return progress.stage == "delay"; });
    CHECK_THROWS_AS(embed(cancelling, white_noise(100000, 1)), Cancelled);
  }
}

TEST_CASE("real recordings get a delay within their cycle, and no dimension" *
          doctest::skip(data_folder() == nullptr)) {
  const EmbedResult sunspots = embed(device(), keyed_values("sunspots_monthly.dat", 1749));
  CHECK(sunspots.samples > 3000);
  CHECK(std::abs(static_cast<double>(sunspots.delay) - 11 * 12 / 4.0) <= 6);
  CHECK_FALSE(sunspots.dim);

  const EmbedResult breath = embed(device(), keyed_values("br1.dat", 0));
  CHECK(breath.samples == 4096);
  CHECK(breath.delay <= 8);
  CHECK_FALSE(breath.dim);
}

}  // namespace clrecur::test
