#include "embedding/pairs.hpp"

#include <hwy/targets.h>

#include <doctest/doctest.h>

#include "clrecur/signals.hpp"
#include "embedding/both_sides.hpp"
#include "embedding/systems.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

embedding::Neighbours downloaded_neighbours(runtime::Stream& stream, embedding::DevicePairs& pairs,
                                            const embedding::DeviceVectors& vectors, Metric metric) {
  const runtime::Buffer indices = pairs.find_neighbours(metric);
  embedding::Neighbours neighbours;
  for (std::size_t dim = 0; dim < vectors.embedding.dims; ++dim) {
    neighbours.push_back(stream.download<std::uint32_t>(indices, vectors.size, dim * pairs.stride()));
    // 0 wraps round to `no_neighbour`.
    for (std::uint32_t& index : neighbours.back()) --index;
  }
  return neighbours;
}

void check_against_twin(const std::vector<double>& values, std::size_t channels, std::size_t dims,
                        std::size_t delay, std::size_t theiler) {
  BothSides both(Series(values, channels));
  const embedding::Embedding shape(both.on_host, dims, delay);
  const embedding::Vectors vectors(both.on_host, shape, theiler);
  CAPTURE(vectors.size());
  CAPTURE(theiler);
  const embedding::DeviceVectors made(both.stream, both.on_device, shape, theiler);
  REQUIRE(made.size == vectors.size());
  CHECK(made.pairs == vectors.pairs);
  CHECK(both.stream.download<float>(made.rows, vectors.rows.size()) == vectors.rows);
  CHECK(both.stream.download<std::uint32_t>(made.times, made.size) == vectors.times);
  CHECK(both.stream.download<std::uint32_t>(made.window_begin, made.size) == vectors.window_begin);
  CHECK(both.stream.download<std::uint32_t>(made.window_end, made.size) == vectors.window_end);
  for (const std::size_t first : {std::size_t{1}, dims + 1})
    CHECK(made.count_states(both.stream, first) == vectors.count_states(first));

  const auto counts = embedding::count_distances_on_host(both.twin, both.on_host, vectors);
  const auto euclidean = embedding::find_neighbours_on_host(both.twin, vectors, Metric::euclidean);
  const auto maximum = embedding::find_neighbours_on_host(both.twin, vectors, Metric::maximum);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    CHECK(embedding::count_distances_on_host(both.twin, both.on_host, vectors) == counts);
    CHECK(embedding::find_neighbours_on_host(both.twin, vectors, Metric::euclidean) == euclidean);
    CHECK(embedding::find_neighbours_on_host(both.twin, vectors, Metric::maximum) == maximum);
    hwy::SetSupportedTargetsForTest(0);
  }
  for (const auto kernels : {primitives::KernelShape::gpu, primitives::KernelShape::cpu}) {
    CAPTURE(kernels);
    embedding::DevicePairs pairs(both.stream, made, kernels);
    CHECK(pairs.count_distances() == counts);
    CHECK(downloaded_neighbours(both.stream, pairs, made, Metric::euclidean) == euclidean);
    CHECK(downloaded_neighbours(both.stream, pairs, made, Metric::maximum) == maximum);
  }
}

}  // namespace

TEST_CASE("small: the kernels equal the twin around the edges of lanes and groups") {
  std::uint32_t seed = 0;
  for (const std::size_t length : {17, 20, 21, 22, 47, 170}) {
    ++seed;
    check_against_twin(awkward_noise(2 * length, seed, seed % 2 == 0), 2, 3, 1, seed);
  }
}

TEST_CASE("small: a Theiler window may leave a vector no neighbour") {
  check_against_twin(awkward_noise(100, 1, false), 2, 3, 2, 30);
  check_against_twin(awkward_noise(100, 1, true), 2, 3, 2, 1000);
}

TEST_CASE("small: differences far below the range are no denormals") {
  std::vector<double> x = white_noise(80, 1);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] *= i < 4 ? 1 : std::pow(10.0, -static_cast<double>(i) / 2);
  check_against_twin(x, 2, 3, 1, 1);
}

TEST_CASE("the kernels equal the twin across tiles") {
  check_against_twin(roessler(1638 + 60 + 1), 1, 10, 6, 40);
  check_against_twin(awkward_noise(4200, 3, true), 1, 10, 2, 1);
}

TEST_CASE("the twin passes over duplicates and the Theiler window, and the lowest index wins a tie") {
  const std::vector<double> x{5, 6, 5, 9, 4, 6, 5, 20, 30, 40, 50, 60, 70, 80, 90, 100};
  runtime::Stream stream(host());
  const embedding::Samples samples = embedding::prepare_samples(stream, x, Normalize::none);
  const auto nearest_to_first = [&](std::size_t theiler) {
    const embedding::Vectors vectors(samples, {samples, 1, 1}, theiler);
    return embedding::find_neighbours_on_host(stream, vectors, Metric::maximum)[0][0];
  };
  CHECK(nearest_to_first(1) == 1);
  CHECK(nearest_to_first(2) == 4);
  CHECK(nearest_to_first(5) == 5);
  CHECK(nearest_to_first(15) == embedding::no_neighbour);
}

}  // namespace clrecur::test
