#include <doctest/doctest.h>

#include <algorithm>

#include "clrecur/embedding.hpp"
#include "clrecur/signals.hpp"
#include "embedding/systems.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

void check_attractor(const EmbedResult& result, std::size_t dim, double correlation_dimension,
                     double tolerance) {
  CAPTURE(result.samples);
  CHECK(result.dim == dim);
  CHECK(result.dim_by_false_neighbours.value == dim);
  CHECK(result.dim_by_cao.value >= dim);
  CHECK(result.dim_by_cao.value <= dim + 1);
  CAPTURE(result.correlation_dimension.value_or(0));
  CHECK(std::abs(result.correlation_dimension.value_or(0) - correlation_dimension) < tolerance);
}

void check_nothing_saturates(const EmbedResult& result) {
  CHECK_FALSE(result.dim);
  CHECK_FALSE(result.correlation_dimension);
  CHECK_FALSE(result.dim_by_false_neighbours.value);
  CHECK_FALSE(result.dim_by_cao.value);
  CHECK(result.dim_reason.starts_with("nothing saturates"));
}

}  // namespace

TEST_CASE("the Lorenz attractor has correlation dimension 2.05") {
  check_attractor(embed(device(), lorenz(3000, 2)), 3, 2.05, 0.2);
  check_attractor(embed(device(), lorenz(10000, 1)), 3, 2.05, 0.12);
  check_attractor(embed(device(), lorenz(20000, 5)), 3, 2.05, 0.06);
}

TEST_CASE("the Henon attractor has correlation dimension 1.22") {
  check_attractor(embed(device(), henon(3000)), 2, 1.22, 0.06);
  check_attractor(embed(device(), henon(10000)), 2, 1.22, 0.03);
}

TEST_CASE("the Roessler signal needs three dimensions") {
  for (const std::size_t length : {3000, 8000})
    check_attractor(embed(device(), roessler(length)), 3, 1.85, 0.15);
}

TEST_CASE("a sine needs two dimensions, even if its samples repeat exactly") {
  check_attractor(embed(device(), noisy_sine(3000, 16 * std::numbers::pi, 0, 1)), 2, 1, 0.06);
  CHECK(embed(device(), noisy_sine(2000, 50, 0, 1)).dim == 2);
}

TEST_CASE("for noise nothing saturates") {
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    CAPTURE(seed);
    const std::vector<double> white = white_noise(1000 * seed, seed);
    const std::vector<double> red = autoregression(white, 0.9);
    const std::vector<double> smooth = autoregression(autoregression(autoregression(red, 0.8), 0.8), 0.8);
    for (const auto& noise :
         {white, red, smooth, autoregression(white, 1), autoregression(white, 1.9, -0.96)}) {
      check_nothing_saturates(embed(device(), noise));
    }
    check_nothing_saturates(embed(device(), red, {.delay = 1}));
    check_nothing_saturates(embed(device(), smooth, {.delay = 1}));
  }
}

TEST_CASE("white noise fills every dimension, and its E2 is 1") {
  const EmbedResult result = embed(device(), white_noise(5000, 1));
  for (std::size_t dim = 1; dim <= 4; ++dim) {
    const DimCurves& curves = result.curves[dim - 1];
    REQUIRE(curves.scaling);
    CHECK(std::abs(curves.scaling->correlation_dimension / static_cast<double>(dim) - 1) < 0.08);
    CHECK(std::abs(curves.cao_e2 - 1) < 0.05);
  }
  CHECK(result.curves.back().false_neighbours > 0.15);
}

TEST_CASE("noise, coarse values, gaps and a wild value leave the Lorenz attractor's dimension") {
  std::vector<double> x = lorenz(6000, 4);
  SUBCASE("noise of 1%") {
    const std::vector<double> noise = white_noise(x.size(), 1);
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += 0.08 * noise[i];
  }
  SUBCASE("eight bits") {
    for (double& value : x) value = std::round(value * 6.4);
  }
  SUBCASE("gaps") {
    for (std::size_t i = 0; i < x.size(); i += 97) x[i] = missing;
  }
  SUBCASE("a wild value") { x[777] = -9999; }
  const EmbedResult result = embed(device(), x, {.all_methods = false});
  CHECK(result.dim == 3);
  CHECK(std::abs(result.correlation_dimension.value_or(0) - 2.05) < 0.15);
}

TEST_CASE("all three coordinates of the Lorenz system need no further dimension") {
  const std::vector<double> xyz = lorenz(2500, 5, 3);
  check_attractor(embed(host(), Series(xyz, 3), {.max_dim = 4, .normalize = Normalize::zscore}), 1, 2.05,
                  0.15);
}

TEST_CASE("the chosen method decides, and may run alone") {
  const std::vector<double> x = henon(1000);
  const EmbedResult cao = embed(device(), x, {.dim_method = DimMethod::cao, .all_methods = false});
  CHECK(cao.dim == 2);
  CHECK(cao.dim_reason == "E1 levels off");
  CHECK(cao.dim_by_correlation.reason == "not computed");
  CHECK(cao.radii.empty());
  CHECK(std::isnan(cao.curves[0].false_neighbours));

  const EmbedResult kennel =
      embed(device(), x, {.dim_method = DimMethod::false_neighbours, .all_methods = false});
  CHECK(kennel.dim == 2);
  CHECK(kennel.curves[0].false_neighbours > 0.5);
  CHECK(std::isnan(kennel.curves[0].cao_e1));
}

TEST_CASE("small: correlation sums count the pairs that the definition names") {
  constexpr std::size_t dims = 3;
  constexpr std::size_t delay = 2;
  constexpr std::size_t theiler = 5;
  std::vector<double> x = white_noise(2 * 80, 1);
  for (double& value : x) value = 1e9 + std::round(10 * value);
  x[41] = missing;
  const EmbedResult result =
      embed(device(), Series(x, 2),
            {.delay = delay, .max_delay = 1, .max_dim = dims, .all_methods = false, .theiler = theiler});

  std::vector<std::size_t> times;
  for (std::size_t time = 0; time + dims * delay < 80; ++time) {
    if (time > 20 || time < 14 || time % 2 == 1) times.push_back(time);
  }
  CHECK(result.vectors == times.size());
  REQUIRE(result.curves.size() == dims);
  for (const DimCurves& curves : result.curves) {
    std::vector<std::uint64_t> close_pairs(result.radii.size());
    for (const std::size_t i : times) {
      for (const std::size_t j : times) {
        if (j < i + theiler) continue;
        double distance = 0;
        for (std::size_t c = 0; c < 2 * curves.dim; ++c) {
          const std::size_t offset = c / 2 * 2 * delay + c % 2;
          distance = std::max(distance, std::abs(x[2 * i + offset] - x[2 * j + offset]));
        }
        for (std::size_t r = 0; r < close_pairs.size(); ++r)
          close_pairs[r] += distance < result.radii[r] ? 1 : 0;
      }
    }
    CHECK(curves.close_pairs == close_pairs);
    CHECK(curves.close_pairs.back() == result.pairs);
  }
}

}  // namespace clrecur::test
