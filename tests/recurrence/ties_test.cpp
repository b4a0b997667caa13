// Ties at a rate, on all back ends. tests/cli/test_ties.py holds the rules against NumPy.

#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

// Rounded to `levels` values, in tenths. Neighbouring samples are unrelated.
Signal coarse_noise(Random& random, std::size_t values, std::size_t levels) {
  Signal signal(values);
  for (double& value : signal) value = static_cast<double>(below(random, levels)) / 10;
  return signal;
}

TEST_CASE("all back ends count the cells up to a ranked distance alike") {
  Random random(1);
  const RqaSpec spec{.dim = 3, .delay = 6};
  for (int texture = 0; texture < 5; ++texture) {
    const Signal signal = make_signal(random, static_cast<Texture>(texture), 92);
    const RqaInput input(signal);
    Twins twins({&input, 1}, spec, usual_tuning());
    recurrence::Analysis quick(twins.host_stream, {&input, 1}, spec);
    const recurrence::Task task = quick.tasks().front();
    Signal distances;
    twins.twin.engine().distance_rows(task, [&](std::size_t, std::span<const double> row) {
      distances.insert(distances.end(), row.begin(), row.end());
    });
    std::ranges::sort(distances);
    std::vector<std::uint64_t> ranks{task.rows + 1, distances.size()};
    while (ranks.size() < 12) ranks.push_back(task.rows + 1 + below(random, distances.size() - task.rows));
    std::vector<recurrence::Ranked> expected;
    for (const std::uint64_t rank : ranks) {
      const double distance = distances[rank - 1];
      expected.push_back({distance, static_cast<std::uint64_t>(std::ranges::upper_bound(distances, distance) -
                                                               distances.begin())});
    }
    const std::vector<recurrence::Task> tasks(ranks.size(), task);
    for (recurrence::Analysis* analysis : {&twins.twin, &twins.tested, &quick})
      CHECK(analysis->engine().ranked_distances(0, tasks, 0, ranks) == expected);
  }
}

TEST_CASE("a window or a member of a batch is spread as its samples are alone") {
  Random random(2);
  std::size_t spread = 0;
  for (std::size_t trial = 0; trial < 24; ++trial) {
    CAPTURE(trial);
    const std::size_t channels = trial % 4 == 3 ? 2 : 1;
    const std::size_t levels = channels == 2 ? 5 : 8 + below(random, 20);
    const Signal x = with_gaps(random, coarse_noise(random, 150 * channels, levels), 90);
    const Signal y = coarse_noise(random, 150 * channels, levels);
    const Series first(x, channels);
    const Series second(y, channels);
    const RqaInput input = trial % 3 == 0   ? first
                           : trial % 3 == 1 ? cross(first, second)
                                            : joint(first, second);
    const RqaSpec spec{.dim = 1 + trial / 16,
                       .metric = static_cast<Metric>(below(random, 3)),
                       .rate = 0.05 + 0.1 * uniform(random),
                       .normalize = static_cast<Normalize>(below(random, 3)),
                       .theiler_scope = static_cast<TheilerScope>(below(random, 2)),
                       .rounding = static_cast<Rounding>(trial % 5 % 3)};
    std::vector<Series> batch;
    const std::vector<RqaResult> windows = rqa_windows(host(), input, spec, {70, 40});
    for (const RqaResult& window : windows) {
      const RqaInput alone = recurrence::window_of(input, *window.start, 70);
      check_same_counts(window, twin_result(alone, spec));
      check_same_counts(window, rqa(host(), alone, window.spec));
      if (input.joint.empty()) CHECK(std::abs(window.recurrence_rate() / *spec.rate - 1) <= 0.1);
      spread += window.spec.ties == Ties::spread ? 1 : 0;
      batch.push_back(alone.series);
    }
    if (trial % 3 != 0) continue;
    const std::vector<RqaResult> members = rqa_batch(host(), batch, spec);
    for (std::size_t place = 0; place < batch.size(); ++place)
      check_same_counts(members[place], windows[place]);
  }
  CHECK_GT(spread, 30);
}

TEST_CASE("the device spreads ties as the twin does") {
  Random random(3);
  const Signal fine = make_signal(random, Texture::noise, 90);
  const Signal coarse = coarse_noise(random, 90, 12);
  const Signal constant(50);
  REQUIRE(twin_result(coarse, {}).spec.ties == Ties::spread);
  check_against_twin(std::vector<RqaInput>{coarse, fine, constant, coarse}, {}, usual_tuning());
  check_against_twin(joint(fine, coarse), {});
}

TEST_CASE("a joint plot takes equal values in one series and spreads the other") {
  Random random(4);
  const Signal coarse = coarse_noise(random, 80, 12);
  const Signal constant(80);
  const RqaResult result = rqa(host(), joint(coarse, constant));
  CHECK_EQ(result.diagonal, rqa(host(), coarse).diagonal);
  CHECK(result.joint_thresholds.front() == 0);
  CHECK(std::ranges::count(result.cautions, "equal-values", &Caution::kind) == 1);
  check_same_counts(rqa(host(), joint(coarse, constant), result.spec), result);
  CHECK_THROWS_AS(rqa(host(), joint(coarse, constant), {.rate = 0.05}), InputError);
}

}  // namespace
}  // namespace clrecur::test
