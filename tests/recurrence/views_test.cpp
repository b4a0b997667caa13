// Outliers and decimal ties, for which the filter sees moved samples.

#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

using recurrence::Limit;

constexpr double fill_value = 9.969209968386869e36;

// With one, two near each other, a stretch of fill values, and some far below.
Signal with_outliers(Random& random, Texture texture) {
  Signal signal = make_signal(random, texture, 1100);
  signal[below(random, 1100)] = 1e8;
  signal[below(random, 1100)] = 1e8 + 0.25;
  std::fill_n(signal.begin() + static_cast<std::ptrdiff_t>(below(random, 1000)), 40, fill_value);
  for (int count = 0; count < 5; ++count) signal[below(random, 1100)] = -1e4 * uniform(random);
  return signal;
}

// The cells of the one-dimensional plot that the filter leaves in doubt.
double doubtful_share(const Signal& signal, const Limit& limit) {
  const recurrence::Job job{.rows = signal, .embeddings = {{.metric = Metric::maximum}}};
  recurrence::Views views(job, {{series::range_of({signal}), Signal(signal.begin(), signal.begin() + 256)}},
                          [&](std::size_t) { return std::vector<series::Channels>{{signal}}; });
  const recurrence::Plot plot{{0, signal.size(), 0, signal.size()}, {{.limits = {limit}}}};
  const auto view = views.for_plots(0, {&plot, 1});
  const auto [centre, scale] = view->filter.maps().front();
  std::vector<float> seen;
  const recurrence::ShiftedChannel channel{view->shifts.front()};
  for (const double value : signal)
    seen.push_back(static_cast<float>((channel.place_of(value) - centre) * scale));
  const auto [low, high] = view->filter.doubt(limit);
  std::size_t doubtful = 0;
  for (const float row : seen)
    doubtful += static_cast<std::size_t>(std::ranges::count_if(
        seen, [&](float column) { return std::abs(row - column) >= low && std::abs(row - column) <= high; }));
  return base::ratio(doubtful, seen.size() * seen.size());
}

TEST_CASE("outliers and decimal ties leave hardly a cell in doubt") {
  Random random(50);
  CHECK_LT(doubtful_share(with_outliers(random, Texture::noise), Limit::radius(0.3, true)), 1e-4);
  Signal stairs = make_signal(random, Texture::noise, 1100);
  for (double& value : stairs) value += 1e7 * static_cast<double>(below(random, 3));
  CHECK_LT(doubtful_share(stairs, Limit::radius(0.3, true)), 1e-4);
  check_against_twin(stairs, {.dim = 3, .delay = 6, .threshold = 2});
  CHECK_EQ(doubtful_share(make_signal(random, Texture::decimals, 1100), Limit::radius(0.3, true)), 0);
}

TEST_CASE("plots with outliers equal the twin's, at limits below and above their gaps") {
  Random random(51);
  Tuning sorting = usual_tuning();
  sorting.min_cluster_rows = 1;
  for (const Texture texture : {Texture::smooth, Texture::integers, Texture::decimals}) {
    const Signal signal = with_outliers(random, texture);
    for (const double threshold : {0.5, 3.0, 2e3, 1.5e8})
      check_against_twin(signal, {.dim = 3, .delay = 6, .threshold = threshold}, sorting);
    for (const double rate : {0.05, 0.9})
      check_against_twin(signal, {.dim = 3, .delay = 6, .rate = rate}, sorting);
    check_against_twin(signal, {.dim = 3, .delay = 6, .neighbours = 50}, sorting);
    check_against_twin(cross(signal, with_outliers(random, texture)),
                       {.dim = 3, .delay = 6, .threshold = 0.5}, sorting);
  }
}

TEST_CASE("corridors, joint plots and batches with outliers equal the twin's") {
  Random random(53);
  const Signal first = with_outliers(random, Texture::smooth);
  const Signal second = with_outliers(random, Texture::noise);
  check_against_twin(first, {.dim = 2, .threshold = 1, .min_threshold = 0.3});
  RqaInput joint(first);
  joint.joint.push_back({second, RqaSpec{.threshold = 2e3}});
  check_against_twin(joint, {.dim = 2, .threshold = 1});
  const std::vector<RqaInput> batch{first, second, Series(std::span(first).first(300))};
  check_against_twin(batch, {.dim = 3, .delay = 6, .rate = 0.1}, usual_tuning());
}

TEST_CASE("decimal ties equal the twin's, also for one limit after another") {
  Random random(52);
  const Signal signal = make_signal(random, Texture::decimals, 1100);
  const RqaInput input(signal);
  RqaSpec spec{.dim = 3, .delay = 6, .metric = Metric::maximum, .threshold = 1};
  Twins twins({&input, 1}, spec, usual_tuning());
  for (const double threshold : {0.1, 0.3, 0.1 + 0.2, 0.7}) {
    for (const bool inclusive : {false, true}) {
      spec.threshold = threshold;
      spec.inclusive = inclusive;
      check_same_counts(twins.tested.results(spec).front(), twins.twin.results(spec).front());
    }
  }
  check_same_rates(twins, spec, {0.1, 0.3, 0.7});
}

}  // namespace
}  // namespace clrecur::test
