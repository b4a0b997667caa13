#include <doctest/doctest.h>

#include <cmath>

#include "clrecur/clrecur.h"
#include "clrecur/signals.hpp"
#include "clrecur/significance.hpp"
#include "support/device.hpp"

namespace clrecur::test {
namespace {

struct SurrogateCall {
  SurrogateCall() {
    clrecur_context_create("host", nullptr, &context);
    clrecur_surrogate_spec_init(&making, sizeof making);
    clrecur_significance_spec_init(&spec, sizeof spec);
    clrecur_rqa_spec_init(&plot, sizeof plot);
    plot.threshold = 0.5;
  }
  ~SurrogateCall() {
    clrecur_tests_destroy(tests);
    clrecur_context_destroy(context);
  }

  std::vector<double> x = roessler(120);
  clrecur_series series{.struct_size = sizeof series, .length = x.size(), .values = x.data()};
  clrecur_rqa_input input{sizeof input, &series};
  clrecur_context* context = nullptr;
  clrecur_tests* tests = nullptr;
  clrecur_surrogate_spec making{};
  clrecur_significance_spec spec{};
  clrecur_rqa_spec plot{};
};

}  // namespace

TEST_CASE_FIXTURE(SurrogateCall, "C gets the surrogates that C++ gets") {
  std::vector<double> values(2 * x.size());
  const auto check = [&](const clrecur_surrogate_spec* given, const SurrogateSpec& same) {
    REQUIRE(clrecur_surrogates(context, &series, given, 2, 3, values.data()) == CLRECUR_OK);
    CHECK(values == surrogates(host(), x, same, 2, 3).to_vector<double>());
  };
  check(nullptr, {});
  check(&making, {});
  making.method = CLRECUR_SURROGATE_METHOD_TWIN;
  making.seed = 5;
  making.twins = &plot;
  check(&making, {.method = SurrogateMethod::twin, .seed = 5, .twins = {{.threshold = 0.5}}});

  CHECK(clrecur_surrogates(context, &series, &making, 1, 0, nullptr) == CLRECUR_OPTION_ERROR);
  making.method = CLRECUR_SURROGATE_METHOD_AUTO + 1;
  CHECK(clrecur_surrogates(context, &series, &making, 1, 0, values.data()) == CLRECUR_OPTION_ERROR);
  x[4] = INFINITY;
  CHECK(clrecur_surrogates(context, &series, nullptr, 1, 0, values.data()) == CLRECUR_INPUT_ERROR);
}

TEST_CASE_FIXTURE(SurrogateCall, "C gets the tests that C++ gets") {
  making.method = CLRECUR_SURROGATE_METHOD_BLOCK_SHUFFLE;
  making.block = 7;
  making.seed = 8;
  spec = {sizeof spec, &making, 9, CLRECUR_ALTERNATIVE_GREATER, 0.2, 60, 30};
  REQUIRE(clrecur_significance(context, &input, &plot, &spec, &tests) == CLRECUR_OK);
  const MeasureTest expected =
      significance_windows(host(), x, {.threshold = 0.5}, {60, 30},
                           {{SurrogateMethod::block_shuffle, 8, 7}, 9, Alternative::greater, 0.2})[2]
          .measure("L");
  clrecur_measure_test test{sizeof test};
  REQUIRE(clrecur_tests_get(tests, 2, "L", &test) == CLRECUR_OK);
  CHECK(std::vector{test.value, test.p, test.z, test.mean, test.deviation, test.low, test.high} ==
        std::vector{expected.value, expected.p, expected.z, expected.mean, expected.deviation, expected.low,
                    expected.high});
  CHECK(std::vector(test.null_values, test.null_values + test.null_count) == expected.null_values);
  CHECK(test.seed == 8);

  clrecur_rqa_result window{sizeof window};
  CHECK(clrecur_results_count(clrecur_tests_observed(tests)) == 3);
  CHECK(clrecur_results_get(clrecur_tests_observed(tests), 2, &window) == CLRECUR_OK);
  CHECK(window.start == 60);
  CHECK(clrecur_tests_get(tests, 3, "L", &test) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_tests_get(tests, 0, "W", &test) == CLRECUR_OPTION_ERROR);
  CHECK(clrecur_tests_get(tests, 0, nullptr, &test) == CLRECUR_OPTION_ERROR);
}

}  // namespace clrecur::test
