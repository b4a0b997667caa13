// The kernels that skip or share work, which the defaults keep for long series, against the host twin.

#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

Tuning always_clustered(Tuning tuning) {
  tuning.min_cluster_rows = 1;
  return tuning;
}

// As on a GPU, but small.
Tuning clustered_in_groups() {
  Tuning tuning = always_clustered(group_tuning());
  tuning.cluster_lanes = 2;
  tuning.cluster_sets = 1;
  tuning.cluster_group = tuning.group;
  tuning.cluster_tile = 64;
  tuning.cluster_counted_lengths = tuning.counted_lengths = 3;
  tuning.min_shared_dim = 3;
  return tuning;
}

// Around words, tiles, chunks and clusters.
void check_random_plots(RqaSpec spec, const Tuning& tuning, std::size_t channels, bool gaps, bool crossed) {
  constexpr std::size_t sizes[] = {1, 7, 8, 9, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 600};
  constexpr double thresholds[] = {0, 0.3, 0.5, 1, 2, 100};
  constexpr std::size_t theilers[] = {0, 1, 2, 40};
  Random random(spec.dim);
  const auto signal_of = [&](std::size_t vectors) {
    const Signal signal = any_signal(random, (vectors + (spec.dim - 1) * spec.delay) * channels);
    return gaps ? with_gaps(random, signal, below(random, signal.size())) : signal;
  };
  for (const std::size_t vectors : sizes) {
    for (const Tuning& shape : {tuning, sliced(tuning)}) {
      const Signal rows = signal_of(vectors);
      const Signal columns = signal_of(sizes[below(random, std::size(sizes))]);
      spec.threshold = thresholds[below(random, 6)];
      spec.inclusive = below(random, 2) == 1;
      spec.theiler = theilers[below(random, 4)];
      spec.theiler_scope = static_cast<TheilerScope>(below(random, 3));
      const Series series(rows, channels);
      check_against_twin(crossed ? cross(series, Series(columns, channels)) : RqaInput(series), spec, shape);
    }
  }
}

TEST_CASE("verticals by clusters equal the twin's") {
  check_random_plots({.dim = 3, .delay = 6}, always_clustered(usual_tuning()), 1, false, false);
}

TEST_CASE("clusters in work groups and shared comparisons equal the twin's, with gaps and channels") {
  check_random_plots({.dim = 4, .delay = 11, .metric = Metric::maximum}, clustered_in_groups(), 2, true,
                     true);
}

TEST_CASE("shared comparisons equal the twin's where the reach is whole words") {
  check_random_plots({.dim = 9, .delay = 8, .metric = Metric::maximum}, usual_tuning(), 1, false, false);
}

TEST_CASE("clusters are exact where float32 is in doubt of some cells, or of all") {
  Random random(30);
  for (const double scale : {1.0, 1e-320, 1e-160, 1e154, 4e307}) {
    for (const double offset : {0.0, 1e9 * std::min(scale, 1e290)}) {
      Signal signal = make_signal(random, Texture::decimals, 200);
      for (double& value : signal) value = value * scale + offset;
      const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 0.3 * scale};
      check_against_twin(signal, spec, always_clustered(usual_tuning()));
      // Tiles in local memory are scaled to the threshold.
      check_against_twin(signal, spec, group_tuning());
    }
  }
}

TEST_CASE("clusters serve a batch, and ranges of verticals add up") {
  Random random(31);
  const RqaSpec spec{.dim = 3, .delay = 6, .rate = 0.1};
  const std::vector<Signal> signals{any_signal(random, 300), any_signal(random, 201),
                                    any_signal(random, 290)};
  const std::vector<RqaInput> inputs(signals.begin(), signals.end());
  const Tuning tuning = always_clustered(usual_tuning());
  check_against_twin(inputs, spec, tuning);

  Twins twins(inputs, spec, tuning);
  const std::vector<recurrence::Plot> plots = twins.twin.resolve(twins.twin.tasks(), spec).plots;
  for (const recurrence::LineRange range : {recurrence::LineRange{0, 70}, {70, 71}, {71, 250}, {250, 300}}) {
    const recurrence::LineRequest request{.verticals = range, .diagonals = {0, 0}};
    const auto expected = twins.twin.engine().lines(plots, request);
    const auto found = twins.tested.engine().lines(plots, request);
    for (std::size_t plot = 0; plot < plots.size(); ++plot)
      CHECK_EQ(found[plot].vertical, expected[plot].vertical);
  }
}

TEST_CASE("clusters and shared comparisons in single precision equal the twin away from the threshold") {
  Random random(32);
  Signal signal = make_signal(random, Texture::smooth, 500);
  for (double& value : signal) value = std::round(value * 16) / 16;
  const Tuning tuning = always_clustered(usual_tuning());
  check_against_twin(signal, {.dim = 3, .delay = 6, .threshold = 0.7, .precision = Precision::single},
                     tuning);
  check_against_twin(signal,
                     {.dim = 5, .metric = Metric::maximum, .threshold = 0.7, .precision = Precision::single},
                     tuning);
}

void check_sorted_pairs(const RqaInput& input, RqaSpec spec, const Tuning& tuning, Random& random) {
  INFO("samples ", input.series.length());
  Twins twins({&input, 1}, spec, tuning);
  const Signal thresholds{0, 0.1, 0.3, 0.5, 1, uniform(random), 2, 3 + uniform(random), 100};
  spec.inclusive = below(random, 2) == 1;
  check_same_rates(twins, spec, thresholds);
  for (const double rate : {0.001, uniform(random), 1.0}) {
    spec.rate = rate;
    spec.ties = Ties::include;
    const auto threshold_of = [&](recurrence::Analysis& analysis) {
      return analysis.resolve(analysis.tasks(), spec).thresholds.front().outer.front();
    };
    CHECK_EQ(threshold_of(twins.tested), threshold_of(twins.twin));
  }
}

TEST_CASE("pairs that are sorted in space give the twin's rates and thresholds") {
  Random random(34);
  for (const std::size_t vectors : {2, 15, 16, 17, 31, 32, 33, 64, 127, 128, 129, 300, 700}) {
    const Signal signal = any_signal(random, vectors + 12);
    check_sorted_pairs(signal, {.dim = 3, .delay = 6}, sliced(always_clustered(usual_tuning())), random);
    Signal rows = any_signal(random, vectors + 6);
    rows.front() = base::not_a_number;
    const Signal columns = with_gaps(random, any_signal(random, 50 + below(random, 300)), 40);
    check_sorted_pairs(cross(rows, columns), {.dim = 2, .delay = 5, .metric = Metric::manhattan},
                       clustered_in_groups(), random);
  }
}

TEST_CASE("small: sorted pairs") {
  Random random(35);
  const Signal signal = with_gaps(random, make_signal(random, Texture::decimals, 45), 40);
  check_sorted_pairs(signal, {}, clustered_in_groups(), random);
}

TEST_CASE("small: clusters and shared comparisons") {
  Random random(33);
  const Signal rows = with_gaps(random, make_signal(random, Texture::decimals, 2 * 55), 100);
  const Signal columns = make_signal(random, Texture::decimals, 2 * 170);
  check_against_twin(cross(Series(rows, 2), Series(columns, 2)),
                     {.dim = 4,
                      .delay = 11,
                      .metric = Metric::maximum,
                      .threshold = 0.9,
                      .theiler = 2,
                      .theiler_scope = TheilerScope::all},
                     clustered_in_groups());
}

}  // namespace
}  // namespace clrecur::test
