#include <array>
#include <cmath>

#include "job.hpp"

namespace clrecur::test {

TEST_CASE_FIXTURE(Job, "a plot that can be counted by hand") {
  signal = {0, 1, 0, 1, 0, 5};
  series = c_series(signal);
  spec.dim = 1;
  spec.threshold = 0.5;
  const auto results = run();
  const clrecur_rqa_result result = c_result(results.get());
  CHECK(result.recurrent_cells == 9 + 4 + 1);
  CHECK(result.counted_cells == 36);
  CHECK(lines_of(result.diagonal) == LineHistogram{{1, 2}, {3, 2}});
  CHECK(result.threshold == 0.5);
  CHECK(std::isnan(result.min_threshold));
  CHECK(result.degree == nullptr);
  double determinism = 0;
  REQUIRE(clrecur_results_measure(results.get(), 0, "DET", &determinism) == CLRECUR_OK);
  CHECK(determinism == 0.75);
}

TEST_CASE_FIXTURE(Job, "the device gives the host's lines through C") {
  const auto context = made(clrecur_context_destroy, clrecur_context_create, device_name().c_str(), nullptr);
  const auto results = run(context.get());
  check_same(results.get(), {rqa(host(), signal, cpp_spec)});
  CHECK(c_result(results.get()).seconds.kernel > 0);
}

TEST_CASE_FIXTURE(Job, "a null spec is the defaults") {
  check_same(made(clrecur_results_destroy, clrecur_rqa, c_host(), &input, nullptr).get(),
             {rqa(host(), signal)});
}

TEST_CASE_FIXTURE(Job, "channels and missing samples") {
  signal[41] = NAN;
  series.length = 150;
  series.channels = 2;
  check_same(run().get(), {rqa(host(), Series(signal, 2), cpp_spec)});
}

TEST_CASE_FIXTURE(Job, "cross plot") {
  const std::vector<double> other = roessler(200, 7);
  const clrecur_series second = c_series(other);
  input.cross = &second;
  check_same(run().get(), {rqa(host(), cross(signal, other), cpp_spec)});
}

TEST_CASE_FIXTURE(Job, "joint plot, with a spec of its own for one series") {
  const std::vector<double> other = roessler(300, 7);
  const clrecur_series second = c_series(other);
  clrecur_rqa_spec wider = spec;
  wider.threshold = 2;
  const std::array<clrecur_joint_series, 2> further{
      {{sizeof(clrecur_joint_series), &second, &wider}, {sizeof(clrecur_joint_series), &series, nullptr}}};
  input.joint = further.data();
  input.joint_count = further.size();

  const auto results = run();
  check_same(results.get(),
             {rqa(host(), joint(signal, other, RqaSpec{.dim = 3, .delay = 6, .threshold = 2}), cpp_spec)});
  const clrecur_rqa_result result = c_result(results.get());
  REQUIRE(result.joint_count == 2);
  CHECK(result.joint_thresholds[0] == 2);
  CHECK(result.joint_thresholds[1] == 1.2);
}

TEST_CASE_FIXTURE(Job, "windows") {
  check_same(made(clrecur_results_destroy, clrecur_rqa_windows, c_host(), &input, &spec, 100, 40).get(),
             rqa_windows(host(), signal, cpp_spec, {100, 40}));
  check_same(made(clrecur_results_destroy, clrecur_rqa_windows, c_host(), &input, &spec, 100, 0).get(),
             rqa_windows(host(), signal, cpp_spec, {100}));
}

TEST_CASE_FIXTURE(Job, "a sweep's results carry their options") {
  const Sweep lists{
      .dim = {2, 4}, .delay = {5}, .threshold = {1, 2}, .lmin = {3}, .vmin = {4}, .windows = {{200, 100}}};
  const clrecur_sweep sweep{sizeof sweep,
                            lists.dim.data(),
                            2,
                            lists.delay.data(),
                            1,
                            lists.threshold.data(),
                            2,
                            nullptr,
                            0,
                            lists.lmin.data(),
                            1,
                            lists.vmin.data(),
                            1,
                            200,
                            100};
  const auto results = made(clrecur_results_destroy, clrecur_rqa_sweep, c_host(), &input, &spec, &sweep);
  check_same(results.get(), rqa_sweep(host(), signal, cpp_spec, lists));

  clrecur_rqa_spec used{sizeof used};
  REQUIRE(clrecur_results_spec(results.get(), 5, &used) == CLRECUR_OK);
  CHECK(used.dim == 4);
  CHECK(used.threshold == 1);
  CHECK(used.lmin == 3);
  CHECK(used.vmin == 4);
  CHECK(used.theiler == 1);
}

TEST_CASE_FIXTURE(Job, "batch") {
  const std::vector<double> other = roessler(77, 3);
  const std::array batch{series, c_series(other)};
  check_same(
      made(clrecur_results_destroy, clrecur_rqa_batch, c_host(), batch.data(), batch.size(), &spec).get(),
      {rqa(host(), signal, cpp_spec), rqa(host(), other, cpp_spec)});
}

TEST_CASE_FIXTURE(Job, "recurrence rates") {
  const std::array thresholds{1.2, 1000.0};
  std::array<double, 2> rates{};
  spec.threshold = NAN;
  REQUIRE(clrecur_recurrence_rates(c_host(), &input, &spec, thresholds.data(), 2, rates.data()) ==
          CLRECUR_OK);
  CHECK(rates[0] == rqa(host(), signal, cpp_spec).recurrence_rate());
  CHECK(rates[1] == 1);
}

TEST_CASE_FIXTURE(Job, "every measure, the profile and the network") {
  spec.recurrence_times = spec.trend = spec.profile = spec.network = 1;
  cpp_spec.recurrence_times = cpp_spec.trend = cpp_spec.profile = cpp_spec.network = true;
  const auto results = run();
  const RqaResult expected = rqa(host(), signal, cpp_spec);
  check_same(results.get(), {expected});
  const clrecur_rqa_result result = c_result(results.get());

  const std::vector<Measure> measures = expected.measures();
  REQUIRE(result.measure_count == measures.size());
  clrecur_measure measure{sizeof measure};
  for (std::size_t place = 0; place < measures.size(); ++place) {
    REQUIRE(clrecur_results_measure_at(results.get(), 0, place, &measure) == CLRECUR_OK);
    CHECK(std::string(measure.name) == std::string(measures[place].name));
    CHECK(std::string(measure.description) == std::string(measures[place].description));
    CHECK(measure.value == measures[place].value);
    CHECK((measure.is_count != 0) == measures[place].is_count);
  }
  CHECK(clrecur_results_measure_at(results.get(), 0, measures.size(), &measure) == CLRECUR_OPTION_ERROR);

  std::vector<DiagonalCount> profile;
  for (const clrecur_diagonal_count& count : std::span(result.profile, result.profile_count)) {
    profile.push_back({count.lag, count.recurrent_cells, count.counted_cells});
  }
  CHECK(profile == expected.profile);
  CHECK(expected.network == Network{result.nodes,
                                    {result.degree, result.degree + result.vectors},
                                    {result.triangles, result.triangles + result.vectors}});
}

TEST_CASE_FIXTURE(Job, "an undefined measure is NAN with a reason, and an unknown one an error") {
  spec.lmin = 10000;
  const auto results = run();
  clrecur_measure measure{sizeof measure};
  REQUIRE(clrecur_results_measure_at(results.get(), 0, 2, &measure) == CLRECUR_OK);
  CHECK(std::isnan(measure.value));
  CHECK(std::string(measure.undefined_reason).size() > 5);
  CHECK(clrecur_results_measure(results.get(), 0, "TREND", &measure.value) == CLRECUR_OPTION_ERROR);
  CHECK(last_error_has("RR DET"));
  CHECK(clrecur_results_measure(results.get(), 1, "DET", &measure.value) == CLRECUR_OPTION_ERROR);
}

}  // namespace clrecur::test
