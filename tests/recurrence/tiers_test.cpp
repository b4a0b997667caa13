// The general programs against the host twin, and the choice between them and the baked ones.

#include "clrecur/error.hpp"
#include "clrecur/rqa.hpp"
#include "recurrence/harness.hpp"
#include "recurrence/limits.hpp"
#include "runtime/program_counts.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

using recurrence::Baking;

static_assert(recurrence::layout::Scene().dims.size() > recurrence::max_joint_series);

Tuning with_baking(Baking baking, Tuning tuning = usual_tuning()) {
  tuning.baking = baking;
  return tuning;
}

int programs_got() { return runtime::program_counts().built + runtime::program_counts().loaded; }

// Calls `check` for each of some embeddings, of which only the first may need programs.
void with_embeddings(RqaSpec spec, const std::function<void(const RqaSpec&)>& check) {
  constexpr std::pair<std::size_t, std::size_t> embeddings[] = {{3, 6}, {1, 1}, {2, 33}, {7, 2}, {70, 3}};
  std::optional<int> programs;
  for (const auto& [dim, delay] : embeddings) {
    spec.dim = dim;
    spec.delay = delay;
    INFO("dim ", spec.dim, ", delay ", spec.delay);
    check(spec);
    if (programs) CHECK_EQ(programs_got(), *programs);
    programs = programs_got();
  }
}

TEST_CASE("general programs give the twin's lines for every embedding, and are built once") {
  Random random(31);
  Tuning tuning = with_baking(Baking::nothing);
  tuning.min_cluster_rows = 1;
  with_embeddings({.threshold = 1}, [&](const RqaSpec& spec) {
    for (const Texture texture : {Texture::smooth, Texture::integers, Texture::decimals}) {
      const Signal signal = make_signal(random, texture, 400);
      check_against_twin(signal, spec, tuning);
      check_against_twin(signal, spec, sliced(tuning));
    }
  });
}

TEST_CASE("general programs serve rates, neighbours, means and networks in work groups") {
  Random random(32);
  const Signal signal = with_gaps(random, make_signal(random, Texture::noise, 660), 640);
  const RqaInput input(Series(signal, 2));
  Tuning tuning = with_baking(Baking::nothing, group_tuning());
  tuning.min_cluster_rows = 1;
  with_embeddings({.metric = Metric::maximum}, [&](const RqaSpec& spec) {
    RqaSpec own = spec;
    own.rate = 0.1;
    own.recurrence_times = own.network = true;
    check_against_twin(input, own, tuning);
    own = spec;
    own.neighbours = 5;
    check_against_twin(input, own, tuning);
    own = spec;
    own.threshold = 0.9;
    own.threshold_unit = ThresholdUnit::mean;
    check_against_twin(input, own, tuning);
    own.threshold_unit = spec.threshold_unit;
    Twins twins({&input, 1}, own, tuning);
    check_same_rates(twins, own, {0.5, 2, 3.9});
  });
}

TEST_CASE("small: general programs give each series of a joint plot its own embedding") {
  Random random(33);
  const Signal first = make_signal(random, Texture::decimals, 50);
  const Signal second = make_signal(random, Texture::integers, 50);
  const Tuning tuning = with_baking(Baking::nothing, group_tuning());
  const auto check = [&](std::size_t dim, std::size_t delay) {
    check_against_twin(joint(first, second, RqaSpec{.dim = delay, .delay = dim, .threshold = 3}),
                       {.dim = dim, .delay = delay, .threshold = 0.7}, tuning);
  };
  check(2, 3);
  const int programs = programs_got();
  check(4, 1);
  CHECK_EQ(programs_got(), programs);
}

TEST_CASE("a sweep builds what one embedding does, and says so as progress") {
  Random random(34);
  const Signal signal = make_signal(random, Texture::smooth, 200);
  int builds = 0;
  const Context fresh(device_name(), {.cache_dir = ""});
  const int built = runtime::program_counts().built;
  const Context stopping =
      fresh.with_progress([](const Progress& now) { return now.stage != Progress::building; });
  CHECK_THROWS_AS(rqa(stopping, signal, {.threshold = 1}), Cancelled);
  CHECK_EQ(runtime::program_counts().built, built);

  rqa(fresh.with_progress([&](const Progress& now) {
    builds += now.stage == Progress::building ? 1 : 0;
    return true;
  }),
      signal, {.threshold = 1});
  CHECK_GT(builds, 0);
  CHECK_EQ(runtime::program_counts().built - built, builds);
  CHECK_EQ(rqa_sweep(stopping, signal, {.threshold = 1}, {.dim = {2, 5}, .delay = {2, 12}}).size(), 4);
}

TEST_CASE("a baked program is taken if the work so far repays it, or if it needs no build") {
  using namespace recurrence;
  const ScratchFolder cache;
  const Signal signal(10);
  const Job job{.rows = signal, .embeddings = {Embedding{}}};
  const auto program = [](int number) {
    return runtime::Source("gather").define("NUMBER", number).add("recurrence/gather.cl");
  };
  const auto share = [](double of_build) {
    return Pass{of_build * work_that_repays_a_build * device().device().compute_units / 3};
  };
  Tuning tuning = with_baking(Baking::when_repaid);
  tuning.cull_block = 0;
  tuning.builds_beside = false;
  {
    runtime::Stream stream(Context(device_name(), {.cache_dir = cache.path()}));
    const ResidentJob resident(stream, job, tuning);
    CHECK(takes_baked(resident, program(1), share(1.1)));

    Pass shard = share(0.6);
    shard.is_whole = false;
    CHECK_FALSE(takes_baked(resident, program(2), shard));
    CHECK_FALSE(takes_baked(resident, program(2), share(0.6)));
    CHECK_FALSE(takes_baked(resident, program(3), share(0.6)));
    CHECK(takes_baked(resident, program(2), share(0.6)));

    stream.kernel(program(3), "gather");
    CHECK(takes_baked(resident, program(3), share(0)));
  }
  runtime::Stream stream(Context(device_name(), {.cache_dir = cache.path()}));
  const ResidentJob resident(stream, job, tuning);
  CHECK(takes_baked(resident, program(3), share(0)));
  CHECK_FALSE(takes_baked(resident, program(2), share(0.6)));

  Tuning beside = tuning;
  beside.builds_beside = true;
  const ResidentJob patient(stream, job, beside);
  const int built = runtime::program_counts().built;
  CHECK(takes_baked(patient, program(4), share(1.1)));
  CHECK_FALSE(takes_baked(patient, program(4), share(0.1)));
  CHECK(takes_baked(patient, program(4), share(9)));
  CHECK_FALSE(takes_baked(patient, program(4), share(1.1)));
  takes_baked(patient, program(4), share(1.1));
  stream.finish_builds();
  CHECK_GT(stream.timings().compile, 0);
  CHECK(takes_baked(patient, program(4), share(0)));
  stream.kernel(program(4), "gather");
  CHECK_EQ(runtime::program_counts().built, built + 1);
}

TEST_CASE("a short job takes the baked programs that are there, clusters included") {
  Random random(35);
  const Signal signal = make_signal(random, Texture::smooth, 200);
  const RqaInput input(signal);
  const RqaSpec spec{.dim = 3, .delay = 6, .threshold = 1};
  runtime::Stream stream(Context(device_name(), {.cache_dir = ""}));
  const auto analyse = [&](Baking baking) {
    Tuning tuning = with_baking(baking);
    tuning.min_cluster_rows = 1;
    recurrence::Analysis analysis(stream, {&input, 1}, spec,
                                  recurrence::engine_of<recurrence::DeviceEngine>(tuning));
    check_same_counts(analysis.results(spec).front(), twin_result(input, spec));
    return programs_got();
  };
  const int programs = analyse(Baking::structure);
  CHECK_EQ(analyse(Baking::when_repaid), programs);
}

}  // namespace
}  // namespace clrecur::test
