#include <cmath>
#include <numeric>

#include "harness.hpp"
#include "hmm/plan.hpp"
#include "runtime/stream.hpp"

namespace clrecur::test {

using hmm::Covariance;

TEST_CASE("small: each strategy and each algebra on sequences of unequal length") {
  std::mt19937 random(1);
  const hmm::Model model = random_categorical(5, 3, random);
  const std::vector<std::size_t> lengths{18, 1, 3};
  const std::vector<double> values = observations_of(model, lengths, 1);
  check_inference({device(), {lengths, {}, hmm::Strategy::states, 1}}, model, values);
  check_inference({device(), {lengths, {}, hmm::Strategy::time}}, model, observations_of(model, lengths, 2));
  const std::vector<std::size_t> three_segments{33};
  check_iteration({device(), {three_segments, hmm::Arithmetic::log32, hmm::Strategy::time, 60000}}, model,
                  observations_of(model, three_segments, 3));
}

TEST_CASE("small: full covariances with missing features, and given log-likelihoods") {
  std::mt19937 random(2);
  for (const hmm::Model& model : {random_gaussian(2, 2, Covariance::full, random), random_chain(3, random)}) {
    std::vector<double> values = observations_of(model, {20}, 2);
    values[3] = values[8] = values[9] = NAN;
    const Way way{device(), {{20}, hmm::Arithmetic::automatic, hmm::Strategy::sequences}};
    check_inference(way, model, values);
    check_iteration(way, model, values);
  }
}

TEST_CASE("random models of awkward shapes, in a workspace that holds all or little") {
  std::mt19937 random(3);
  for (std::size_t trial = 0; trial < (is_thorough_hmm_run() ? 48 : 8); ++trial) {
    const std::size_t states = 1 + trial * 3 % 8;
    const hmm::Model models[] = {random_categorical(states, 2 + random() % 9, random),
                                 random_gaussian(states, 1 + random() % 3, Covariance::diag, random),
                                 random_gaussian(states, 1 + random() % 3, Covariance::full, random),
                                 random_chain(states, random)};
    const hmm::Model& model = models[(trial + trial / 8) % 4];
    std::vector<std::size_t> lengths{130 + random() % 100};
    for (std::size_t more = random() % 5; more > 0; --more) lengths.push_back(1 + random() % (1U << more));
    std::shuffle(lengths.begin(), lengths.end(), random);
    std::vector<double> values = observations_of(model, lengths, trial);
    for (int gap = 0; gap < 9; ++gap) values[random() % values.size()] = NAN;
    CAPTURE(trial);
    for_each_way(lengths, [&](Way way) {
      way.spec.workspace_bytes = trial % 3 == 0 ? 0 : 1 + 9000 * (trial % 3);
      check_inference(way, model, values);
      check_iteration(way, model, values);
    });
  }
}

TEST_CASE("more states than one block") {
  std::mt19937 random(4);
  const std::vector<std::size_t> lengths{90, 1, 33};
  for (const std::size_t states :
       is_thorough_hmm_run() ? std::vector<std::size_t>{19, 64} : std::vector<std::size_t>{19}) {
    const hmm::Model model = random_gaussian(states, 2, Covariance::diag, random);
    const std::vector<double> values = observations_of(model, lengths, 4);
    const auto check = [&](const Way& way) {
      check_inference(way, model, values);
      check_iteration(way, model, values);
    };
    check({device(), {lengths, hmm::Arithmetic::automatic, hmm::Strategy::time}});
    if (is_thorough_hmm_run()) for_each_way(lengths, check);
  }
}

TEST_CASE("teams that keep a part of the matrix in registers") {
  std::mt19937 random(9);
  const hmm::Model model = random_gaussian(60, 1, Covariance::diag, random);
  check_iteration({device(), {{40, 1, 9}, hmm::Arithmetic::automatic, hmm::Strategy::states}}, model,
                  observations_of(model, {40, 1, 9}, 9));
}

TEST_CASE("states beyond a group's size and beyond local memory" * doctest::skip(!is_thorough_hmm_run())) {
  std::mt19937 random(5);
  for (const std::size_t states : {600, 6200}) {
    const hmm::Model model = random_categorical(states, 4, random);
    const std::vector<double> values = observations_of(model, {3, 2}, 5);
    const hmm::Posteriors found =
        hmm::posteriors(device(), model, values, {{3, 2}, {}, hmm::Strategy::states});
    const hmm::Posteriors expected = hmm::posteriors(host(), model, values, {{3, 2}});
    CHECK(found.log_likelihood == doctest::Approx(expected.log_likelihood).epsilon(1e-6));
    CHECK(largest_difference(found.probabilities, expected.probabilities) < 1e-7);
  }
}

TEST_CASE("tied paths are not mixed, and ties go the same way everywhere") {
  const hmm::Model alternating{{0.5, 0.5}, {0, 1, 1, 0}, {1, 1}};
  const std::vector<double> values(101, 0);
  for_each_way({101}, [&](const Way& way) {
    const std::vector<std::uint32_t> path = hmm::decode(way.context, alternating, values, way.spec).states;
    for (std::size_t step = 0; step < path.size(); ++step) REQUIRE(path[step] == step % 2);
  });
}

TEST_CASE("float32 keeps its precision over a long sequence, and far from zero") {
  std::mt19937 random(6);
  hmm::Model model = random_gaussian(4, 1, Covariance::diag, random);
  for (double& mean : model.means) mean += 1e7;
  const std::vector<double> values = observations_of(model, {20000}, 6);
  const double expected = hmm::score(host(), model, values).log_likelihood;
  const std::vector<std::uint32_t> path = hmm::decode(host(), model, values).states;
  for_each_way({20000}, [&](const Way& way) {
    CHECK(std::abs(hmm::score(way.context, model, values, way.spec).log_likelihood - expected) < 5e-3);
    CHECK(hmm::decode(way.context, model, values, way.spec).states == path);
  });
}

TEST_CASE("small: a series in device memory is read where it lies") {
  std::mt19937 random(7);
  const hmm::Model model = random_gaussian(2, 2, Covariance::diag, random);
  std::vector<double> values = observations_of(model, {12}, 7);
  std::vector<float> narrow(3, INFINITY);
  for (double& value : values) value = narrow.emplace_back(static_cast<float>(value));
  runtime::Stream stream(device());
  const runtime::Buffer buffer = stream.upload(narrow);
  DeviceSamples samples{buffer.memory.get(), SampleType::float32, 3, 12, 2};
  const hmm::FitSpec training{.states = 2, .seed = 7, .iterations = 1};
  const hmm::Spec spec{.strategy = hmm::Strategy::sequences};
  CHECK(largest_difference(hmm::fit(device(), samples, training, spec).model,
                           hmm::fit(host(), {values, 2}, training).model) < 1e-4);
  samples.offset = 2;
  CHECK_THROWS_WITH_AS(hmm::score(device(), model, samples),
                       "observation 0, counted from 0, holds inf in column 0", InputError);
}

TEST_CASE("the plan follows the shape, and bounds the working memory") {
  const DeviceInfo gpu{.kind = DeviceKind::gpu,
                       .compute_units = 100,
                       .global_memory_bytes = std::uint64_t{8} << 30,
                       .max_allocation_bytes = std::uint64_t{2} << 30,
                       .local_memory_bytes = 48 << 10};
  const auto plan = [&](std::size_t states, const std::vector<std::size_t>& lengths) {
    hmm::Plan made = hmm::make_plan(gpu, {.lengths = lengths, .states = states, .group_limit = 256});
    CHECK(3 * made.most_rows * made.shape.stride * sizeof(double) <= gpu.global_memory_bytes / 16);
    std::size_t steps = 0;
    for (const hmm::Tile& tile : made.tiles) steps += tile.rows;
    CHECK(steps == std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}));
    return made;
  };
  const hmm::Plan batch = plan(64, std::vector<std::size_t>(4096, 1000));
  CHECK(batch.strategy == hmm::Strategy::states);
  CHECK(batch.shape.model_in_local);
  CHECK(plan(4, std::vector<std::size_t>(50000, 100)).strategy == hmm::Strategy::sequences);
  CHECK(!plan(1000, {5000}).shape.model_in_local);
  const hmm::Plan single = plan(8, {100'000'000});
  CHECK(single.strategy == hmm::Strategy::time);
  CHECK(single.joins.size() == single.segments.size() - 1);
}

TEST_CASE("training reports progress and can be cancelled") {
  for (const Context* context : {&host(), &device()}) {
    const Context cancelling = context->with_progress([](const Progress&) { return false; });
    CHECK_THROWS_AS(hmm::fit(cancelling, std::vector<double>{1, 2, 4}, {.states = 2}), Cancelled);
  }
}

}  // namespace clrecur::test
