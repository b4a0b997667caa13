#include <numeric>

#include "clrecur/names.hpp"
#include "surrogates/null_sampler.hpp"
#include "surrogates/signals.hpp"

namespace clrecur::test {
namespace {

const RqaSpec usual_plot{.dim = 2, .threshold = 0.6};

bool same_tests(const SignificanceResult& found, const SignificanceResult& expected) {
  const auto numbers = [](const MeasureTest& test) {
    Signal all = test.null_values;
    all.insert(all.end(), {test.value, test.p, test.z, test.mean, test.deviation, test.low, test.high});
    return all;
  };
  return std::equal(
      found.measures.begin(), found.measures.end(), expected.measures.begin(), expected.measures.end(),
      [&](const MeasureTest& a, const MeasureTest& b) { return same_within(numbers(a), numbers(b)); });
}

/// The test of a measure whose surrogates have the given values.
MeasureTest test_among(double value, const Signal& null, Alternative alternative, double alpha = 0.05) {
  surrogate::NullPart part{0, null.size(), {{}}, null};
  for (const double each : null) part.tallies[0].add(each, value);
  return surrogate::test_of({.value = value}, part, 0, {.alternative = alternative, .alpha = alpha});
}

}  // namespace

TEST_CASE("p, z and the band follow their definitions") {
  Signal null(39);
  std::iota(null.rbegin(), null.rend(), 1);
  null.push_back(NAN);
  const MeasureTest test = test_among(37, null, Alternative::two_sided, 0.1);
  CHECK(test.defined == 39);
  CHECK(test.p == 2 * 4.0 / 40);
  CHECK(test.mean == 20);
  CHECK(test.z == doctest::Approx(17 / std::sqrt(130)));
  CHECK(test.low == 2);
  CHECK(test.high == 38);
  CHECK(test_among(37, null, Alternative::greater).p == 4.0 / 40);
  CHECK(test_among(37, null, Alternative::less).p == 38.0 / 40);
  for (const Alternative alternative : {Alternative::two_sided, Alternative::greater, Alternative::less}) {
    for (const double alpha : {0.01, 0.05, 0.15, 0.9}) {
      for (int halves = 0; halves <= 80; ++halves) {
        const MeasureTest each = test_among(halves / 2.0, null, alternative, alpha);
        CHECK((each.p <= alpha) == (each.value < each.low || each.value > each.high));
      }
    }
  }
}

TEST_CASE("what cannot be tested is NaN") {
  const MeasureTest constant = test_among(0.3, Signal(9, 0.1), Alternative::greater);
  CHECK(constant.p == 0.1);
  CHECK(constant.deviation == 0);
  CHECK(std::isnan(constant.z));
  CHECK(test_among(0.1, Signal(9, 0.1), Alternative::two_sided).p == 1);
  CHECK(std::isnan(test_among(1, Signal(9, NAN), Alternative::less).p));
  const MeasureTest undefined = test_among(NAN, {1, 2, 3}, Alternative::less);
  CHECK(std::isnan(undefined.p));
  CHECK(std::isnan(undefined.z));
  CHECK(undefined.mean == 2);
}

TEST_CASE("the null values are those of the surrogates, each analysed alone") {
  const Signal x = autoregressive(1, 90);
  const RqaSpec plot{
      .dim = 2, .rate = 0.1, .normalize = Normalize::zscore, .recurrence_times = true, .trend = true};
  const SignificanceSpec spec{{SurrogateMethod::aaft, 4}, 3};
  const SignificanceResult whole = significance(host(), x, plot, spec);
  const std::vector<SignificanceResult> windows = significance_windows(host(), x, plot, {40, 25}, spec);
  const std::vector<Signal> made = surrogates_of(host(), x, spec.surrogates, spec.count);
  REQUIRE(windows.size() == 3);
  CHECK(whole.measure("DET").value == rqa(host(), x, plot).determinism());
  for (std::size_t k = 0; k < made.size(); ++k) {
    for (const Measure& measure : rqa(host(), made[k], plot).measures())
      CHECK(whole.measure(measure.name).null_values[k] == measure.value);
    for (std::size_t window = 0; window < windows.size(); ++window) {
      CHECK(windows[window].measure("DET").null_values[k] ==
            rqa(host(), std::span(made[k]).subspan(25 * window, 40), plot).determinism());
    }
  }
}

TEST_CASE("a device finds what the host finds") {
  const Signal x = autoregressive(2, 211);
  const Signal y = autoregressive(3, 211);
  const SignificanceSpec spec{{device().device().fp64 ? SurrogateMethod::iaaft : SurrogateMethod::shuffle, 9},
                              5};
  const RqaSpec plot{.threshold = 0.1};
  CHECK(same_tests(significance(device(), x, plot, spec), significance(host(), x, plot, spec)));
  CHECK(same_tests(significance(device(), cross(y, x), plot, spec),
                   significance(host(), cross(y, x), plot, spec)));
  CHECK(same_tests(significance_windows(device(), x, plot, {80, 60}, spec).back(),
                   significance_windows(host(), x, plot, {80, 60}, spec).back()));
}

TEST_CASE("about 5% of linear Gaussian signals are rejected at the 5% level") {
  std::vector<SurrogateMethod> methods{SurrogateMethod::iaaft};
  if (is_thorough()) methods.insert(methods.end(), {SurrogateMethod::fourier, SurrogateMethod::aaft});
  for (const SurrogateMethod method : methods) {
    int rejected = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      const SignificanceResult result =
          significance(is_thorough() ? device() : host(), autoregressive(seed, is_thorough() ? 1024 : 128),
                       usual_plot, {{method, seed}, 39});
      rejected += result.measure("DET").p <= 0.05 ? 1 : 0;
    }
    MESSAGE(to_name(method), ": ", rejected, " of 200");
    // A true rate of 5% leaves these bounds once in 300.
    CHECK(rejected >= 3);
    CHECK(rejected <= 20);
  }
}

TEST_CASE("the Henon map is rejected") {
  for (const SurrogateMethod method :
       {SurrogateMethod::fourier, SurrogateMethod::aaft, SurrogateMethod::iaaft}) {
    const MeasureTest test =
        significance(host(), henon(300), {.dim = 2, .rate = 0.05}, {{method}, 39}).measure("DET");
    CHECK(test.p == 0.05);
    CHECK(test.z > 10);
  }
}

TEST_CASE("cross and joint plots tell coupled series from independent ones") {
  const Signal both = henon(400);
  const std::span<const double> x = std::span(both).first(200);
  const std::span<const double> other = std::span(both).last(200);
  const RqaSpec plot{.dim = 2, .threshold = 0.25};
  const SignificanceSpec twins{{SurrogateMethod::twin}, 19, Alternative::greater};
  CHECK(significance(host(), joint(x, x), plot, twins).measure("RR").z > 10);
  CHECK(std::abs(significance(host(), joint(x, other), plot, twins).measure("RR").z) < 3);
  const SignificanceResult crossed =
      significance(host(), cross(x, other.first(150)), plot, {{SurrogateMethod::shuffle}, 39});
  CHECK(crossed.observed.column_vectors == 149);
  CHECK(crossed.measure("DET").p == 0.05);

  // Equal surrogates of two equal series would recur together.
  RqaInput three = joint(x, x);
  three.joint.push_back({x});
  const SignificanceSpec shuffles{{SurrogateMethod::shuffle}, 5};
  const RqaSpec wide{.threshold = 0.5};
  CHECK(significance(host(), three, wide, shuffles).measure("RR").mean <
        significance(host(), joint(x, x), wide, shuffles).measure("RR").mean / 2);

  Signal broken(other.begin(), other.end());
  broken[5] = NAN;
  CHECK_THROWS_WITH_AS(significance(host(), cross(x, broken), plot, {{SurrogateMethod::iaaft}}),
                       doctest::Contains("the cross series has a missing sample at index 5"), InputError);
}

TEST_CASE("the band of windows shows where a signal changes") {
  Signal x = autoregressive(4, 600);
  for (std::size_t t = 300; t < 400; ++t) x[t] = 2 * std::sin(0.3 * static_cast<double>(t));
  const std::vector<SignificanceResult> windows = significance_windows(
      host(), x, usual_plot, {100}, {{SurrogateMethod::fourier}, 39, Alternative::greater});
  REQUIRE(windows.size() == 6);
  for (const SignificanceResult& window : windows)
    CHECK((window.measure("L").value > window.measure("L").high) == (window.observed.start == 300U));
}

TEST_CASE("parts add up to the whole, whose size has a bound") {
  const Signal x = autoregressive(5, 8);
  const surrogate::Trial trial(host(), x, {.threshold = 1.5}, {}, {{SurrogateMethod::shuffle}, 10'050});
  runtime::Stream stream(host());
  const surrogate::NullPart whole = surrogate::NullSampler(stream, trial, 10'050).run(0, 10'050);
  surrogate::NullSampler sampler(stream, trial, 700);
  surrogate::NullPart joined = sampler.run(0, 1);
  for (const std::size_t count : {9990, 30, 29})
    joined.append(surrogate::part_from(to_bytes(sampler.run(joined.count, count)), trial.values.size()));
  const SignificanceResult result = trial.results(joined).front();
  CHECK(same_tests(result, trial.results(whole).front()));
  CHECK(result.measure("RR").defined == 10'050);
  CHECK(result.measure("RR").null_values.size() == 10'000);
  CHECK_THROWS_AS(joined.append(whole), CheckpointError);
}

TEST_CASE("bad options of a test are refused") {
  const Signal x = henon(50);
  for (const SignificanceSpec& spec :
       {SignificanceSpec{.count = 0}, {.alpha = 0}, {.alpha = 5}, {.alpha = NAN}})
    CHECK_THROWS_AS(significance(host(), x, {}, spec), OptionError);
  CHECK_THROWS_AS(significance_windows(host(), x, {}, {51}), InputError);
  CHECK_THROWS_AS(static_cast<void>(significance(host(), x, {}, {.count = 1}).measure("W")), OptionError);
}

}  // namespace clrecur::test
