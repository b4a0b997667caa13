// The host's shortcuts against the twin, on series that are long and awkward enough to need each of them.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "recurrence/harness.hpp"
#include "recurrence/host/engine.hpp"
#include "recurrence/host/exact_keys.hpp"
#include "recurrence/terms/histogram.hpp"

namespace clrecur::test {
namespace {

constexpr std::array<recurrence::host::Grain, 2> long_series_grains{
    {{}, {.weight = 1e4, .shortcuts = recurrence::host::Shortcuts::all}}};

// Rounded or not, and often with distant samples, distant halves or gaps.
Signal awkward_signal(Random& random, std::size_t values) {
  Signal signal = any_signal(random, values);
  if (below(random, 2) == 0) {
    for (double& value : signal) value = std::round(value * 10) / 10;
  }
  for (std::size_t count = below(random, 2) * below(random, 8); count > 0; --count) {
    signal[below(random, values)] =
        std::array{1e8, 1e8 + 0.3, -9999.0, 9.969209968386869e36, -1.7e308, 1.7e308}[below(random, 6)];
  }
  if (below(random, 5) == 0) {
    for (std::size_t place = values / 2; place < values; ++place) signal[place] += 1e6;
  }
  return below(random, 4) == 0 ? with_gaps(random, signal, below(random, values)) : signal;
}

RqaSpec awkward_spec(Random& random, std::size_t kind) {
  RqaSpec spec;
  spec.dim = 1 + below(random, 4);
  spec.delay = 1 + below(random, 7);
  spec.metric = static_cast<Metric>(below(random, 3));
  spec.theiler = std::array<std::size_t, 4>{0, 1, 3, 40}[below(random, 4)];
  if (kind == 0) {
    spec.neighbours = std::array<std::size_t, 4>{1, 10, 40, 200}[below(random, 4)];
  } else if (kind == 1) {
    spec.rate = 0.05;
    spec.ties = Ties::include;
  } else {
    // The greatest ones reach across the gaps between groups of samples.
    spec.threshold = std::array{0.1, 0.2, 0.3, 0.5, 1.0, 30.0, 2e4, 1e6}[below(random, 8)];
    spec.inclusive = below(random, 2) == 0;
    spec.recurrence_times = below(random, 5) == 0;
  }
  return spec;
}

TEST_CASE("host shortcuts: random analyses of long and awkward series equal the twin") {
  Random random(41);
  runtime::Stream stream(Context("host", {.threads = 3}));
  for (std::size_t trial = 0; trial < 90; ++trial) {
    INFO("trial ", trial);
    const RqaSpec spec = awkward_spec(random, trial % 5);
    const std::size_t channels = below(random, 5) == 0 ? 2 : 1;
    const Signal rows = awkward_signal(random, channels * (trial % 9 == 0 ? 1200 : 400 + below(random, 300)));
    const Signal columns = awkward_signal(random, channels * (1100 + below(random, 1300)));
    RqaInput input{Series(rows, channels)};
    if (below(random, 4) == 0) input.cross = Series(columns, channels);
    const RqaResult expected = twin_result(input, spec);
    for (const recurrence::host::Grain& grain : long_series_grains) {
      recurrence::Analysis tested(stream, {&input, 1}, spec, recurrence::host_engine(grain));
      check_same_counts(tested.results(spec).front(), expected);
    }
  }
}

TEST_CASE("host shortcuts: long vectors equal the twin") {
  Random random(45);
  runtime::Stream stream(Context("host", {.threads = 2}));
  for (std::size_t trial = 0; trial < 18; ++trial) {
    INFO("trial ", trial);
    RqaSpec spec;
    spec.dim = std::array<std::size_t, 6>{9, 32, 33, 64, 65, 131}[trial / 3];
    spec.metric = static_cast<Metric>(trial % 3);
    spec.rate = 0.2;
    spec.ties = Ties::include;
    const Signal signal =
        make_signal(random, trial % 2 == 0 ? Texture::decimals : Texture::smooth, 150 + spec.dim);
    const RqaInput input{Series(signal)};
    recurrence::Analysis tested(stream, {&input, 1}, spec,
                                recurrence::host_engine(long_series_grains.back()));
    check_same_counts(tested.results(spec).front(), twin_result(input, spec));
  }
}

TEST_CASE(
    "host shortcuts: plots of several batches of tiles equal the twin, from nearly blank to nearly full") {
  Random random(46);
  runtime::Stream stream(Context("host", {.threads = 2}));
  for (const Texture texture : {Texture::smooth, Texture::noise}) {
    const Signal signal = make_signal(random, texture, 2300);
    const RqaInput input{Series(signal)};
    for (const double threshold : {0.4, 2.0, 5.5}) {
      RqaSpec spec;
      spec.dim = 3;
      spec.threshold = threshold;
      spec.theiler = 1 + below(random, 30);
      recurrence::Analysis tested(stream, {&input, 1}, spec, recurrence::host_engine());
      check_same_counts(tested.results(spec).front(), twin_result(input, spec));
    }
  }
}

TEST_CASE("host shortcuts: the shards of a plot add up to the twin's whole") {
  Random random(42);
  runtime::Stream stream(Context("host", {.threads = 2}));
  for (std::size_t trial = 0; trial < 12; ++trial) {
    INFO("trial ", trial);
    const Signal signal = awkward_signal(random, 700);
    const recurrence::Job job{
        .rows = signal, .embeddings = {{.dim = 3, .delay = 2, .metric = static_cast<Metric>(trial % 3)}}};
    const recurrence::Plot plot{{0, 696, 0, 696}, {{.limits = {recurrence::Limit::radius(0.3, true)}}}};
    const recurrence::LineRequest whole{.diagonal_band = 1, .symmetric = true};
    const auto twin = recurrence::reference_engine()(stream, job);
    const auto tested = recurrence::host_engine(long_series_grains.back())(stream, job);
    const recurrence::LineCounts expected = twin->lines({&plot, 1}, whole).front();
    const std::vector<recurrence::Limit> nearest = twin->nearest(0, {&plot.task, 1}, 2, 20, {}).front();

    recurrence::LineCounts sum;
    for (std::int64_t first = 0, end = 0; first < 696; first = end) {
      end = first + 1 + static_cast<std::int64_t>(below(random, 300));
      recurrence::LineRequest part = whole;
      part.verticals = part.diagonals = {first, end};
      const recurrence::LineCounts found = tested->lines({&plot, 1}, part).front();
      for (const auto& [length, count] : found.diagonal) recurrence::add_lines(sum.diagonal, length, count);
      for (const auto& [length, count] : found.vertical) recurrence::add_lines(sum.vertical, length, count);
      const std::vector<recurrence::Limit> limits =
          tested->nearest(0, {&plot.task, 1}, 2, 20, {first, end}).front();
      CHECK(std::equal(limits.begin(), limits.end(), nearest.begin() + first));
    }
    CHECK_EQ(sum.diagonal, expected.diagonal);
    CHECK_EQ(sum.vertical, expected.vertical);
  }
}

TEST_CASE("host shortcuts: a mirrored picture equals the twin's") {
  Random random(43);
  runtime::Stream stream(Context("host", {.threads = 3}));
  for (std::size_t trial = 0; trial < 24; ++trial) {
    INFO("trial ", trial);
    const Signal signal = awkward_signal(random, 500);
    const recurrence::Job job{.rows = signal, .embeddings = {{.dim = 2, .delay = 3}}};
    const recurrence::Plot plot{{0, 497, 0, 497},
                                {{.limits = {recurrence::Limit::radius(0.5, trial % 2 == 0)}}}};
    const std::size_t first = below(random, 2) * below(random, 200);
    const std::size_t size = 497 - first - below(random, 2) * below(random, 100);
    const std::size_t pixels = 1 + below(random, trial % 3 == 0 ? size : 12);
    const auto picture = [&, band = below(random, 3)](const recurrence::EngineMaker& make) {
      return make(stream, job)->shade(plot, band, {first, size, first, size}, {pixels, pixels});
    };
    CHECK(picture(recurrence::host_engine(long_series_grains.back())) ==
          picture(recurrence::reference_engine()));
  }
}

TEST_CASE("host shortcuts: the last key of a distance is the last whose root does not exceed it") {
  using namespace recurrence::host;
  Random random(44);
  Signal distances{0, 5e-324, 1e-170, 1e-162, 1e-155, 0.1, 1, std::sqrt(2.0), 1.3e154, 1.4e154, 1.7e308};
  while (distances.size() < 200) distances.push_back(10 * uniform(random));
  for (const double distance : distances) {
    const double within = last_key_within(Metric::euclidean, distance);
    CHECK(std::sqrt(within) <= distance);
    CHECK(std::sqrt(std::nextafter(within, base::infinity)) > distance);
  }
}

}  // namespace
}  // namespace clrecur::test
