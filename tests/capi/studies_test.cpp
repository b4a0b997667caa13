#include <algorithm>
#include <array>
#include <cmath>

#include "clrecur/comparison.hpp"
#include "clrecur/coupling.hpp"
#include "clrecur/entropy.hpp"
#include "clrecur/images.hpp"
#include "job.hpp"

namespace clrecur::test {
namespace {

bool are_same(std::span<const double> one, std::span<const double> other) {
  return std::ranges::equal(one, other,
                            [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

}  // namespace

TEST_CASE("C analyses pairs, with their strangers") {
  const Job job;
  std::vector<std::vector<double>> signals;
  std::vector<clrecur_series> series;
  series.reserve(6);
  for (std::uint64_t seed = 0; seed < 6; ++seed)
    series.push_back(c_series(signals.emplace_back(roessler(300, seed))));
  std::vector<clrecur_rqa_input> c_pairs;
  std::vector<RqaInput> pairs;
  for (std::size_t k = 0; k < 6; k += 2) {
    c_pairs.push_back({sizeof(clrecur_rqa_input), &series[k], &series[k + 1]});
    pairs.push_back(cross(signals[k], signals[k + 1]));
  }
  const StrangerStudy study = rqa_strangers(host(), pairs, job.cpp_spec);
  CHECK_THROWS_WITH_AS(rqa_strangers(host(), pairs, {.threshold = 1, .estimate = 0.1}),
                       doctest::Contains("strangers and estimate exclude each other"), OptionError);
  const auto plain = made(clrecur_results_destroy, clrecur_rqa_pairs, c_host(), c_pairs.data(), 3, &job.spec);
  const auto results =
      made(clrecur_results_destroy, clrecur_rqa_strangers, c_host(), c_pairs.data(), 3, &job.spec);
  check_same(plain.get(), study.pairs);
  check_same(results.get(), study.pairs);

  clrecur_baseline baseline{sizeof baseline};
  REQUIRE(clrecur_results_baseline(results.get(), CLRECUR_UNSET, "DET", &baseline) == CLRECUR_OK);
  CHECK(baseline.mean == study.baseline[1].mean);
  CHECK(baseline.p == study.baseline[1].p);
  CHECK(baseline.strangers == 6);
  REQUIRE(clrecur_results_baseline(results.get(), 2, "RR", &baseline) == CLRECUR_OK);
  CHECK(baseline.value == study.pairs[2].recurrence_rate());
  CHECK(baseline.strangers == 4);
  CHECK(clrecur_results_baseline(plain.get(), 0, "RR", &baseline) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_results_baseline(results.get(), 3, "RR", &baseline) == CLRECUR_OPTION_ERROR);
}

TEST_CASE("C gives intervals and differences") {
  const auto job_of = [](Job& job, std::uint64_t seed) {
    job.signal = roessler(3000, seed);
    job.series = c_series(job.signal);
    job.spec.confidence = 0.95;
    return job.run();
  };
  Job one;
  Job two;
  const auto plain = one.run();
  const auto first = job_of(one, 1);
  const auto second = job_of(two, 2);
  const Comparison expected = compare(host(), one.signal, two.signal, one.cpp_spec);
  std::array<double, 3> found{};
  REQUIRE(clrecur_results_interval(first.get(), 0, "RR", found.data()) == CLRECUR_OK);
  CHECK(found[0] == expected.first.intervals[0].low);
  CHECK(found[1] == expected.first.intervals[0].high);
  REQUIRE(clrecur_results_difference(first.get(), 0, second.get(), 0, "RR", found.data()) == CLRECUR_OK);
  const Difference& difference = expected.differences[0];
  CHECK(found == std::array{difference.value, difference.low, difference.high});
  CHECK(clrecur_results_interval(first.get(), 0, "Lmax", found.data()) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_results_difference(first.get(), 0, plain.get(), 0, "RR", found.data()) ==
        CLRECUR_OPTION_ERROR);
}

TEST_CASE("C couples channels") {
  Job job;
  job.series.length = 100;
  job.series.channels = 3;
  const CoupleResult expected = couple(host(), Series(job.signal, 3), job.cpp_spec, {"MCR"}, Windows{60, 40});
  const auto coupling = made(clrecur_coupling_destroy, clrecur_couple, c_host(), &job.series, &job.spec,
                             "MCR", CLRECUR_PAIRING_JOINT, 60, 40);
  clrecur_couple_result result{sizeof result};
  REQUIRE(clrecur_coupling_get(coupling.get(), &result) == CLRECUR_OK);
  REQUIRE(result.matrices == 2);
  REQUIRE(result.channels == 3);
  CHECK(result.values[1] > 0);
  CHECK(are_same({result.values, 18}, expected.values));
}

TEST_CASE("C gives entropies of windows and scales") {
  const Job job;
  clrecur_entropy_spec spec{};
  REQUIRE(clrecur_entropy_spec_init(&spec, sizeof spec) == CLRECUR_OK);
  spec.scales = 2;
  const std::vector<EntropyResult> expected = entropy_windows(host(), job.signal, {.scales = 2}, {200, 100});
  const auto entropies =
      made(clrecur_entropies_destroy, clrecur_entropy, c_host(), &job.input, &spec, 200, 100);
  REQUIRE(clrecur_entropies_count(entropies.get()) == 2);
  clrecur_entropy_result result{sizeof result};
  REQUIRE(clrecur_entropies_get(entropies.get(), 1, 2, &result) == CLRECUR_OK);
  CHECK(result.start == 100);
  CHECK(result.sample == expected[1].scales[1].sample);
  CHECK(result.approximate == expected[1].scales[1].approximate);
  CHECK(result.matches == expected[1].scales[1].matches);
  CHECK(clrecur_entropies_get(entropies.get(), 1, 0, &result) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_entropies_get(entropies.get(), 1, 3, &result) == CLRECUR_OPTION_ERROR);
}

TEST_CASE("C draws images, takes lags, and adjusts a series") {
  Job job;
  std::size_t side = 0;
  REQUIRE(clrecur_image_side(&job.series, 1, &job.spec, &side) == CLRECUR_OK);
  REQUIRE(side == 288);
  std::vector<double> image(side * side);
  CHECK(clrecur_recurrence_images(c_host(), &job.series, 1, &job.spec, 0, image.data(), 7) ==
        CLRECUR_OPTION_ERROR);
  REQUIRE(clrecur_recurrence_images(c_host(), &job.series, 1, &job.spec, 0, image.data(), image.size()) ==
          CLRECUR_OK);
  const RqaResult expected = rqa(host(), job.signal, job.cpp_spec);
  CHECK(static_cast<std::uint64_t>(std::ranges::count(image, 1.0)) == expected.recurrent_cells);

  job.spec.dim = job.spec.delay = 1;
  job.spec.lags = "0,6,12";
  check_same(job.run().get(), {expected});

  const std::vector<double> season{1, 7, 2, 6, 3, 5};
  const clrecur_series seasonal = c_series(season);
  std::vector<double> left(6);
  REQUIRE(clrecur_adjusted(c_host(), &seasonal, 0, 2, left.data()) == CLRECUR_OK);
  CHECK(left == std::vector<double>{-1, 1, 0, 0, 1, -1});
}

}  // namespace clrecur::test
