// The shortcuts that a GPU takes for very long series, forced onto short ones, against the host twin.

#include "recurrence/device/sorted_nearest.hpp"
#include "recurrence/device/stored_words.hpp"
#include "recurrence/device/tubes.hpp"
#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

Tuning with_tubes(std::size_t group = 4) {
  Tuning tuning = group_tuning();
  tuning.group = std::min(group, device().device().max_work_group_size);
  tuning.min_long_rows = 1;
  tuning.tube_cost = 0;
  return tuning;
}

Tuning with_stored_words() {
  Tuning tuning = group_tuning();
  tuning.group = std::min<std::size_t>(16, device().device().max_work_group_size);
  tuning.min_stored_rows = 1;
  tuning.stored_bytes = 1;
  return tuning;
}

Tuning with_sorting() {
  Tuning tuning = group_tuning();
  tuning.cluster_lanes = 2;
  tuning.cluster_sets = 1;
  tuning.cluster_group = tuning.group;
  tuning.cluster_tile = 64;
  tuning.min_cluster_rows = 1;
  tuning.max_steps = 16384;
  return tuning;
}

// Around words, rounds, pieces and strips. Every signal has a gap if `gaps` is set, so that one program
// serves all.
template <class Vary>
void check_sizes(RqaSpec spec, const Tuning& tuning, std::size_t channels, bool gaps, bool crossed,
                 Vary vary) {
  constexpr std::size_t sizes[] = {3, 31, 33, 64, 511, 513, 1024, 1025, 2100};
  constexpr std::size_t theilers[] = {0, 1, 2, 40};
  Random random(spec.dim + spec.delay);
  const auto signal_of = [&](std::size_t vectors) {
    Signal signal = any_signal(random, (vectors + (spec.dim - 1) * spec.delay) * channels);
    if (gaps) signal.front() = signal[vectors > 500 ? below(random, signal.size()) : 0] = base::not_a_number;
    return signal;
  };
  for (const std::size_t vectors : sizes) {
    const Signal rows = signal_of(vectors);
    const Signal columns = signal_of(sizes[below(random, std::size(sizes))]);
    spec.inclusive = below(random, 2) == 1;
    spec.theiler = theilers[below(random, vectors > 100 ? 4 : 2)];
    spec.theiler_scope = static_cast<TheilerScope>(below(random, 3));
    vary(spec, random, std::min(rows.size(), columns.size()) / channels - (spec.dim - 1) * spec.delay);
    Tuning shape = tuning;
    if (below(random, 2) == 0) shape.max_launch_cells = 100'000;
    const Series series(rows, channels);
    check_against_twin(crossed ? cross(series, Series(columns, channels)) : RqaInput(series), spec, shape);
  }
}

void any_threshold(RqaSpec& spec, Random& random, std::size_t /*vectors*/) {
  constexpr double thresholds[] = {0, 0.3, 0.5, 1, 2, 5, 100};
  spec.threshold = thresholds[below(random, std::size(thresholds))];
}

void any_neighbours(RqaSpec& spec, Random& random, std::size_t vectors) {
  const std::size_t most = vectors > 100 ? vectors - 40 : 1;
  spec.neighbours = 1 + below(random, below(random, 2) == 0 ? most : std::min<std::size_t>(most, 12));
  spec.inclusive = RqaSpec{}.inclusive;
  if (vectors <= 100) spec.theiler = 1;
}

TEST_CASE("diagonals by tubes equal the twin's") {
  const RqaSpec spec{.dim = 3, .delay = 6};
  check_sizes(spec, with_tubes(), 1, false, false, any_threshold);
  check_sizes(spec, with_tubes(), 1, false, true, any_threshold);
  // Lines that run through all rounds and pieces, and lines that just do not.
  Signal wave(3300);
  for (std::size_t index = 0; index < wave.size(); ++index) wave[index] = static_cast<double>(index % 50);
  for (const double bump : {0.0, 9.0}) {
    wave[1023] += bump;
    wave[2060] += bump;
    check_against_twin(wave, {.dim = 3, .delay = 6, .threshold = 4}, with_tubes());
  }
}

TEST_CASE("tubes take gaps, channels and the maximum metric") {
  check_sizes({.dim = 2, .delay = 5, .metric = Metric::maximum}, with_tubes(32), 2, true, true,
              any_threshold);
}

TEST_CASE("tubes in single precision equal the twin away from the threshold") {
  Random random(40);
  Signal signal = make_signal(random, Texture::smooth, 1500);
  for (double& value : signal) value = std::round(value * 16) / 16;
  check_against_twin(signal, {.metric = Metric::manhattan, .threshold = 0.7, .precision = Precision::single},
                     with_tubes());
}

TEST_CASE("tubes serve a batch, and ranges of diagonals add up") {
  Random random(41);
  const RqaSpec spec{.dim = 3, .delay = 6, .rate = 0.1};
  const std::vector<Signal> signals{make_signal(random, Texture::smooth, 1300),
                                    make_signal(random, Texture::smooth, 201)};
  const std::vector<RqaInput> inputs(signals.begin(), signals.end());
  Twins twins(inputs, spec, with_tubes());
  const std::vector<recurrence::Plot> plots = twins.twin.resolve(twins.twin.tasks(), spec).plots;
  CHECK_EQ(twins.tested.resolve(twins.tested.tasks(), spec).thresholds.front().outer,
           twins.twin.resolve(twins.twin.tasks(), spec).thresholds.front().outer);
  for (const recurrence::LineRange range :
       {recurrence::LineRange{-2000, -1030}, {-1030, -3}, {-3, 42}, {42, 43}, {43, 2000}}) {
    const recurrence::LineRequest request{.diagonal_band = 2, .verticals = {0, 0}, .diagonals = range};
    const auto expected = twins.twin.engine().lines(plots, request);
    const auto found = twins.tested.engine().lines(plots, request);
    for (std::size_t plot = 0; plot < plots.size(); ++plot)
      CHECK_EQ(found[plot].diagonal, expected[plot].diagonal);
  }
}

TEST_CASE("verticals from stored words equal the twin's, with long vectors") {
  const RqaSpec spec{.dim = 7, .delay = 17, .profile = true};
  check_sizes(spec, with_stored_words(), 2, false, false, any_threshold);
  check_sizes(spec, with_stored_words(), 2, false, true, any_threshold);
}

TEST_CASE("neighbours among sorted columns equal the twin's") {
  Tuning tuning = with_sorting();
  tuning.group = with_stored_words().group;
  tuning.min_stored_rows = 1;
  check_sizes({.dim = 2, .delay = 3}, tuning, 1, true, false, any_neighbours);
  check_sizes({.dim = 2, .delay = 3}, tuning, 1, true, true, any_neighbours);
  tuning = with_sorting();
  tuning.min_long_rows = 1;
  tuning.tube_cost = 0;
  check_sizes({.metric = Metric::maximum}, tuning, 1, false, false, any_neighbours);
}

TEST_CASE("recurrence times by clusters equal the twin's") {
  check_sizes({.dim = 2, .delay = 3, .recurrence_times = true}, sliced(with_sorting()), 1, true, false,
              any_threshold);
}

TEST_CASE("draws that are sorted on the device lead to the twin's threshold") {
  Random random(44);
  for (const Texture texture : {Texture::smooth, Texture::decimals, Texture::integers}) {
    const Signal signal = make_signal(random, texture, 700);
    for (const double rate : {0.0001, 0.05, 1.0})
      check_against_twin(signal, {.dim = 3, .delay = 6, .rate = rate, .theiler = 100}, with_tubes());
  }
}

TEST_CASE("the shortcuts are taken where they pay, and decline elsewhere") {
  Random random(45);
  runtime::Stream stream(device());
  const recurrence::Plot plot{{0, 4000, 0, 4000}, {{.limits = {recurrence::Limit::radius(0.3, true)}}}};
  for (const Texture texture : {Texture::smooth, Texture::noise}) {
    Signal signal = make_signal(random, texture, 4012);
    const bool is_noise = texture == Texture::noise;
    if (!is_noise)
      std::ranges::generate(signal, [phase = 0.0]() mutable { return 4 * std::sin(phase += 0.02); });
    const recurrence::Job job{.rows = signal, .embeddings = {{.dim = 3, .delay = 6}}};
    Tuning tuning = with_tubes();
    tuning.tube_cost = Tuning{}.tube_cost;
    recurrence::ResidentJob resident(stream, job, tuning);
    const recurrence::DevicePlots plots(resident, {&plot, 1});
    const recurrence::WalkShape shape{recurrence::Lines::upper_diagonals, 1, plots.embeddings};
    CHECK_EQ(recurrence::count_tube_lines(plots, shape, {stream.zeros(8 * plots.tasks.slots())}), !is_noise);

    resident.tuning = with_stored_words();
    CHECK(recurrence::suits_stored_words(plots, {}));
    CHECK_FALSE(recurrence::suits_stored_words(plots, {.verticals = {0, 100}}));
  }
  // A row with too many ties is left to the search over whole rows.
  for (const Texture texture : {Texture::noise, Texture::integers}) {
    const Signal signal = make_signal(random, texture, 4000);
    const recurrence::Job job{.rows = signal, .embeddings = {{.metric = Metric::maximum}}};
    recurrence::ResidentJob resident(stream, job, with_sorting());
    resident.suit(0, 0);
    const recurrence::DeviceTasks tasks(resident, {&plot.task, 1});
    const runtime::Buffer limits = stream.zeros(tasks.slots() * sizeof(recurrence::layout::Limit));
    CHECK_EQ(recurrence::search_sorted_columns(tasks, 0, 1, 9, {}, limits), texture == Texture::noise);
  }
}

TEST_CASE("a search that probes a sliver finds the rank in few passes, and in any case finds it") {
  Random random(43);
  constexpr std::size_t side = 1500;
  for (const bool is_clumpy : {false, true}) {
    Signal distances(side * side);
    for (double& distance : distances) {
      distance = 1 + uniform(random) / 8;
      if (is_clumpy && below(random, 2) == 0) distance = std::round(distance * 300) / 300;
    }
    std::ranges::sort(distances);
    const auto bits_at = [&](std::size_t rank) { return std::bit_cast<std::uint64_t>(distances[rank]); };
    for (int trial = 0; trial < 6; ++trial) {
      // The last guess misses.
      const std::uint64_t rank = trial == 5 ? 1000 : 600'000 + below(random, 800'000);
      recurrence::RankSearch search({}, {0, side, 0, side}, 0, rank, false);
      search.probe({bits_at(600'000), bits_at(1'400'000)});
      REQUIRE(search.probed);
      while (!search.done) {
        const recurrence::Binning binning(search.bracket, 1 << 18);
        std::vector<recurrence::Bin> bins(binning.bins);
        for (const double distance : distances) binning.add(bins, std::bit_cast<std::uint64_t>(distance));
        search.follow(binning, bins);
      }
      const double expected = distances[rank - 1];
      const auto reached =
          static_cast<std::uint64_t>(std::ranges::upper_bound(distances, expected) - distances.begin());
      CHECK(search.result() == recurrence::Ranked{expected, reached});
      if (!is_clumpy && trial < 5) CHECK_LE(search.passes, 3);
    }
  }
}

TEST_CASE("small: tubes, stored words, sorted neighbours and times") {
  Random random(42);
  const Signal signal = with_gaps(random, make_signal(random, Texture::decimals, 70), 60);
  check_against_twin(signal, {.dim = 2, .threshold = 0.5}, with_tubes());
  check_against_twin(signal, {.dim = 13, .threshold = 1.6}, with_stored_words());
  check_against_twin(signal, {.neighbours = 5}, with_sorting());
  check_against_twin(signal, {.threshold = 0.3, .recurrence_times = true}, with_sorting());
}

}  // namespace
}  // namespace clrecur::test
