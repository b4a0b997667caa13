// Estimates through the C++ interface. tests/python/test_estimates.py holds them against the exact analysis.

#include <cmath>
#include <vector>

#include "clrecur/recurrence_plot.hpp"
#include "clrecur/rqa.hpp"
#include "clrecur/signals.hpp"
#include "clrecur/significance.hpp"
#include "recurrence/harness.hpp"

namespace clrecur::test {

TEST_CASE("an estimate has its measures, and none that needs all cells") {
  const std::vector<double> signal = roessler(2000);
  RqaSpec spec{.dim = 3, .delay = 6, .threshold = 1.2};
  const RqaResult exact = rqa(host(), signal, spec);
  spec.estimate = 0.05;
  const RqaResult found = rqa(host(), signal, spec);
  const auto near = [](double value) { return doctest::Approx(value).epsilon(0.1).scale(0); };
  CHECK(found.recurrence_rate() == near(exact.recurrence_rate()));
  CHECK(found.determinism() == near(exact.determinism()));
  CHECK(found.mean_diagonal() == near(exact.mean_diagonal()));
  CHECK(found.diagonal_entropy() == near(exact.diagonal_entropy()));
  CHECK(found.laminarity() == near(exact.laminarity()));
  CHECK(found.trapping_time() == near(exact.trapping_time()));
  CHECK(found.vertical_entropy() == near(exact.vertical_entropy()));
  CHECK(std::isnan(found.divergence()));
  CHECK(found.measures().size() == found.intervals.size());

  CHECK_THROWS_AS(RecurrencePlot(host(), signal, spec), OptionError);
  CHECK_THROWS_AS(significance(host(), signal, spec, {}), OptionError);
  spec.threshold.reset();
  CHECK_THROWS_AS(rqa_rates(host(), signal, spec, std::vector{1.0}), OptionError);
  CHECK_THROWS_AS(validate(RqaSpec{.seed = 1}), OptionError);
}

}  // namespace clrecur::test
