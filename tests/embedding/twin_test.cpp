// The passes that take linear time give the host's bits on the device.
#include <doctest/doctest.h>

#include <algorithm>
#include <bit>

#include "clrecur/array.hpp"
#include "clrecur/embedding.hpp"
#include "embedding/both_sides.hpp"
#include "embedding/lag_statistics.hpp"
#include "embedding/systems.hpp"
#include "embedding/trajectory.hpp"

namespace clrecur::test {
namespace {

/// With one pattern for every NaN.
template <class Number>
std::vector<std::uint64_t> bits_of(const std::vector<Number>& numbers) {
  std::vector<std::uint64_t> bits;
  bits.reserve(numbers.size());
  for (const double number : numbers)
    bits.push_back(std::bit_cast<std::uint64_t>(std::isnan(number) ? missing : number));
  return bits;
}

std::vector<std::uint64_t> bits_of(const std::vector<embedding::Dependence>& lags) {
  std::vector<double> numbers;
  for (const auto& lag : lags) numbers.insert(numbers.end(), {lag.autocorrelation, lag.mutual_information});
  return bits_of(numbers);
}

std::vector<std::uint64_t> bits_of(const EmbedResult& result) {
  std::vector<double> numbers = result.radii;
  const auto add = [&](const std::vector<double>& more) {
    numbers.insert(numbers.end(), more.begin(), more.end());
  };
  add(result.autocorrelation);
  add(result.mutual_information);
  for (const DimCurves& curves : result.curves) {
    add(curves.correlation_sum);
    add({curves.false_neighbours, curves.cao_e1, curves.cao_e2});
  }
  return bits_of(numbers);
}

void check_lags(BothSides& both, std::size_t first, std::size_t count) {
  CAPTURE(both.on_host.length);
  const auto depth = embedding::LagDepth::information;
  const auto expected = bits_of(embedding::LagStatistics(both.twin, both.on_host).at(first, count, depth));
  for (const auto shape : {primitives::KernelShape::gpu, primitives::KernelShape::cpu}) {
    CAPTURE(shape);
    CHECK(bits_of(embedding::LagStatistics(both.stream, both.on_device, shape).at(first, count, depth)) ==
          expected);
  }
}

void check_whole_search(const std::vector<double>& values, std::size_t channels, const EmbedSpec& spec) {
  const EmbedResult expected = embed(host(), Series(values, channels), spec);
  const EmbedResult result = embed(device(), Series(values, channels), spec);
  CHECK(bits_of(result) == bits_of(expected));
  CHECK(result.pairs == expected.pairs);
  CHECK(result.delay == expected.delay);
  CHECK(result.dim == expected.dim);
  CHECK(result.dim_reason == expected.dim_reason);
  CHECK(result.dim_by_cao.reason == expected.dim_by_cao.reason);
  CHECK(result.dim_by_false_neighbours.reason == expected.dim_by_false_neighbours.reason);
}

}  // namespace

TEST_CASE("small: samples are scaled as on the host") {
  std::vector<double> x;
  for (const double value : awkward_noise(67, 1, false))
    x.insert(x.end(), {1e290 * value, 3, 1e285 * std::round(value), 5e299 + 1e280 * value});
  for (const Normalize normalize : {Normalize::none, Normalize::zscore}) {
    BothSides both(Series(x, 4), normalize);
    REQUIRE(both.on_device.channels.size() == both.on_host.channels.size());
    CHECK(both.on_device.resolution == both.on_host.resolution);
    CHECK(both.on_device.deviation == both.on_host.deviation);
    CHECK(bits_of(both.stream.download<float>(both.on_device.device_values, both.on_host.values.size())) ==
          bits_of(both.on_host.values));
  }
}

TEST_CASE("small: the delay curves equal the twin's") {
  BothSides both(awkward_noise(300, 1, false));
  check_lags(both, 1, 2);
}

TEST_CASE("the delay curves equal the twin's around the edges of chunks") {
  constexpr std::size_t chunk = embedding::pairs_in_chunk;
  std::uint32_t seed = 0;
  for (const std::size_t length : {std::size_t{17}, chunk, chunk + 3, 3 * chunk + 1}) {
    ++seed;
    const std::vector<double> x = awkward_noise(2 * length, seed, seed % 2 == 0);
    BothSides both(Series(x, 2));
    check_lags(both, 0, 5);
    check_lags(both, length - 3, 3);
  }
}

TEST_CASE("the greatest levels do not overflow their sums") {
  // The median is the lower value, and the higher has all 24 bits set.
  std::vector<double> x(5 * embedding::pairs_in_chunk, 0);
  std::fill_n(x.begin(), 2 * embedding::pairs_in_chunk, 0x1p24 - 1);
  BothSides both(x);
  check_lags(both, 0, 2);
  CHECK(choose_delay(device(), x, {.max_delay = 1}).autocorrelation[1] == doctest::Approx(1).epsilon(1e-4));
}

TEST_CASE("small: neighbours are gauged as on the host") {
  using enum embedding::Measure;
  const std::vector<double> x = awkward_noise(120, 1, false);
  BothSides both(Series(x, 2));
  // Under the wider window, some vectors have no neighbour.
  for (const std::size_t theiler : {2, 30}) {
    const embedding::Embedding shape(both.on_host, 3, 2);
    const auto twin = embedding::trajectory_on_host(both.twin, both.on_host, shape, theiler);
    const auto trajectory = embedding::trajectory_on_device(both.stream, both.on_device, shape, theiler);
    for (const auto measure : {is_false, growth, next_distance, later_distance, blind_distance}) {
      CAPTURE(measure);
      const embedding::Gauge gauge{measure, theiler == 2 ? 1U : 3U, 5, 2, 0.01};
      const double expected = twin->neighbour_mean(Metric::maximum, gauge);
      CHECK(expected > 0);
      CHECK(trajectory->neighbour_mean(Metric::maximum, gauge) == expected);
    }
  }
}

TEST_CASE("the whole search gives the host's bits") {
  check_whole_search(henon(1100), 1, {});
  check_whole_search(noisy_sine(600, 20, 0, 1), 1, {});
  std::vector<double> xy = lorenz(1100, 5, 2);
  for (std::size_t i = 7; i < xy.size(); i += 301) xy[i] = missing;
  check_whole_search(xy, 2, {.max_dim = 3, .normalize = Normalize::zscore});
  for (std::uint32_t seed = 1; seed < 9; ++seed) {
    CAPTURE(seed);
    check_whole_search(awkward_noise(2 * (130 + 37 * seed), seed, seed % 2 == 0), 2,
                       {.delay = 1 + seed % 2, .max_dim = 3});
  }
}

TEST_CASE("a float32 array is searched where it is") {
  const std::vector<double> x = henon(700);
  const std::vector<float> narrow(x.begin(), x.end());
  const std::vector<double> tail(narrow.begin() + 9, narrow.end());
  const EmbedResult result = embed(device(), Array(device(), narrow).slice(0, {9, 700}));
  CHECK(bits_of(result) == bits_of(embed(host(), tail)));
}

}  // namespace clrecur::test
