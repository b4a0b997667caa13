// The searches for thresholds and neighbours, on the device against the host twin.

#include "recurrence/harness.hpp"

namespace clrecur::test {
namespace {

constexpr RqaSpec embedded{.dim = 3, .delay = 6};

RqaSpec with_random_band(Random& random, RqaSpec spec) {
  spec.theiler = below(random, 4);
  spec.theiler_scope = static_cast<TheilerScope>(below(random, 3));
  return spec;
}

// Runs `check` on plain and cross plots of each texture, whole and in slices.
void for_each_input(std::uint64_t seed,
                    const std::function<void(Random&, const RqaInput&, const Tuning&)>& check) {
  Random random(seed);
  for (int texture = 0; texture < 5; ++texture) {
    for (const std::size_t samples : {30, 77, 333}) {
      const Signal rows = make_signal(random, static_cast<Texture>(texture), samples);
      const Signal columns = make_signal(random, static_cast<Texture>(texture), 30 + below(random, 200));
      const bool whole = below(random, 2) == 0;
      check(random, rows, whole ? usual_tuning() : sliced(usual_tuning()));
      check(random, cross(rows, columns), whole ? sliced(usual_tuning()) : usual_tuning());
    }
  }
}

void check_rates(const RqaInput& input, const RqaSpec& spec, const Tuning& tuning, const Signal& thresholds) {
  Twins twins({&input, 1}, spec, tuning);
  check_same_rates(twins, spec, thresholds);
}

TEST_CASE("a target rate finds the twin's threshold") {
  for_each_input(8, [](Random& random, const RqaInput& input, const Tuning& tuning) {
    for (const double rate : {1e-9, 0.05, uniform(random), 1.0}) {
      RqaSpec spec = with_random_band(random, embedded);
      spec.rate = rate;
      spec.ties = Ties::include;
      check_against_twin(input, spec, tuning);
    }
  });
}

TEST_CASE("the distances of extreme ranks are the twin's, though the draws miss them") {
  Random random(9);
  const Signal signal = make_signal(random, Texture::noise, 400);
  const RqaInput input(signal);
  Twins twins({&input, 1}, embedded, usual_tuning());
  const std::uint64_t cells = std::uint64_t{388} * 387;
  std::vector<std::uint64_t> ranks{1, 2, 3, cells - 2, cells - 1, cells};
  while (ranks.size() < 40) ranks.push_back(1 + below(random, cells));
  const std::vector<recurrence::Task> tasks(ranks.size(), twins.twin.tasks().front());
  CHECK(twins.tested.engine().ranked_distances(0, tasks, 1, ranks) ==
        twins.twin.engine().ranked_distances(0, tasks, 1, ranks));
}

TEST_CASE("shares of the mean and of the largest distance equal the twin's") {
  for_each_input(10, [](Random& random, const RqaInput& input, const Tuning& tuning) {
    for (const ThresholdUnit unit : {ThresholdUnit::mean, ThresholdUnit::max}) {
      RqaSpec spec = with_random_band(random, embedded);
      spec.threshold = 0.4;
      spec.threshold_unit = unit;
      check_against_twin(input, spec, tuning);
    }
  });
}

TEST_CASE("neighbours equal the twin's, ties included") {
  for_each_input(11, [](Random& random, const RqaInput& input, const Tuning& tuning) {
    RqaSpec spec = with_random_band(random, embedded);
    spec.neighbours = 1 + below(random, 15);
    check_against_twin(input, spec, tuning);
  });
}

TEST_CASE("rates over many thresholds equal the twin's") {
  for_each_input(12, [](Random& random, const RqaInput& input, const Tuning& tuning) {
    RqaSpec spec = with_random_band(random, embedded);
    spec.inclusive = below(random, 2) == 0;
    Signal thresholds{1, 0, 0.5, 1, std::sqrt(2.0), 0.3, 1e300, 1e-300};
    check_rates(input, spec, tuning, {0.5});
    while (thresholds.size() < 100) thresholds.push_back(5 * uniform(random));
    check_rates(input, spec, tuning, thresholds);
  });
}

TEST_CASE("more thresholds than one pass takes give the twin's rates") {
  Random random(13);
  Signal thresholds(2500);
  for (double& threshold : thresholds) threshold = 5 * uniform(random);
  check_rates(make_signal(random, Texture::noise, 200), embedded, usual_tuning(), thresholds);
}

TEST_CASE("small: rate, mean, neighbours and rates in work groups, with gaps, in a batch") {
  Random random(14);
  const Signal first = with_gaps(random, make_signal(random, Texture::integers, 35), 9);
  const Signal second = make_signal(random, Texture::noise, 12);
  const std::vector<RqaInput> inputs{first, second};
  check_against_twin(inputs, {.rate = 0.3}, group_tuning());
  check_against_twin(inputs, {.threshold = 0.5, .threshold_unit = ThresholdUnit::mean}, group_tuning());
  check_against_twin(inputs, {.neighbours = 3}, group_tuning());
  check_rates(first, {}, group_tuning(), {0, 1, 1.5, 2});
}

}  // namespace
}  // namespace clrecur::test
