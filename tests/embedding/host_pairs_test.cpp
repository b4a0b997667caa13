// The host's passes over pairs against a plain loop over all of them.
#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "embedding/pairs.hpp"
#include "embedding/systems.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

struct PlainPairs {
  explicit PlainPairs(const embedding::Vectors& vectors)
      : counts(vectors.embedding.dims, std::vector<std::uint64_t>(embedding::radius_count)),
        euclidean(counts.size(), std::vector<std::uint32_t>(vectors.size(), embedding::no_neighbour)),
        maximum(euclidean) {
    const std::size_t channels = vectors.embedding.channels;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      std::vector<float> least(2 * counts.size(), std::numeric_limits<float>::infinity());
      for (std::uint32_t j = 0; j < vectors.size(); ++j) {
        if (j >= vectors.window_begin[i] && j < vectors.window_end[i]) continue;
        const float* own = vectors.row(i);
        const float* other = vectors.row(j);
        float square = 0;
        float widest = 0;
        for (std::size_t dim = 0; dim < vectors.embedding.dims; ++dim) {
          for (const float* end = own + channels; own != end; ++own, ++other) {
            const float gap = *own > *other ? *own - *other : *other - *own;
            square += gap * gap;
            widest = gap > widest ? gap : widest;
          }
          offer(square, j, least[2 * dim], euclidean[dim][i]);
          offer(widest, j, least[2 * dim + 1], maximum[dim][i]);
          if (j < i) ++counts[dim][bin_of(widest)];
        }
      }
    }
  }

  static std::size_t bin_of(float distance) {
    return std::max(std::bit_cast<std::uint32_t>(distance) >> embedding::bin_shift, embedding::first_bin) -
           embedding::first_bin;
  }

  static void offer(float distance, std::uint32_t j, float& least, std::uint32_t& nearest) {
    if (distance == 0 || distance >= least) return;
    least = distance;
    nearest = j;
  }

  embedding::DistanceCounts counts;
  embedding::Neighbours euclidean;
  embedding::Neighbours maximum;
};

void check_against_plain_pairs(const std::vector<double>& values, std::size_t channels, std::size_t dims,
                               std::size_t delay, std::size_t theiler) {
  using embedding::Counting;
  runtime::Stream stream(Context("host", {.threads = 3}));
  const embedding::Samples samples =
      embedding::prepare_samples(stream, Series(values, channels), Normalize::none);
  const embedding::Vectors vectors(samples, {samples, dims, delay}, theiler);
  INFO(vectors.size(), " vectors, ", channels, " channels, dim ", dims, ", delay ", delay, ", window ",
       theiler);
  const PlainPairs expected(vectors);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    for (const Counting counting : {Counting::by_pairs, Counting::by_peaks})
      CHECK(embedding::count_distances_on_host(stream, samples, vectors, counting) == expected.counts);
    CHECK(embedding::find_neighbours_on_host(stream, vectors, Metric::euclidean) == expected.euclidean);
    CHECK(embedding::find_neighbours_on_host(stream, vectors, Metric::maximum) == expected.maximum);
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace

TEST_CASE("the host's counts and neighbours equal those of a plain loop, for random shapes") {
  std::mt19937 random(7);
  for (std::uint32_t trial = 0; trial < 30; ++trial) {
    const std::size_t channels = 1 + random() % 3 / 2 * (1 + random() % 6);
    const std::size_t dims = trial == 0 ? embedding::most_peak_dims : 1 + random() % 12;
    const std::size_t delay = 1 + random() % 5;
    const std::size_t values = channels * (dims * delay + 20 + random() % 200);
    const std::size_t theiler = 1 + random() % 2 * (random() % 60);
    const bool has_gaps = trial % 3 != 0;
    check_against_plain_pairs(
        has_gaps ? awkward_noise(values, trial, trial % 2 == 0) : white_noise(values, trial), channels, dims,
        delay, theiler);
  }
}

TEST_CASE("the host's counts and neighbours equal those of a plain loop, in trees of several levels") {
  check_against_plain_pairs(lorenz(1400, 5), 1, 5, 3, 12);
  check_against_plain_pairs(awkward_noise(1400, 2, true), 1, 4, 2, 1);
}

}  // namespace clrecur::test
