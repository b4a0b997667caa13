#include <algorithm>
#include <cmath>

#include "harness.hpp"

namespace clrecur::test {
namespace {

hmm::Model two_regimes(std::vector<double> means, std::vector<double> variances) {
  return {{0.5, 0.5}, {0.97, 0.03, 0.03, 0.97}, {}, std::move(means), std::move(variances)};
}

bool has_caution(const hmm::Fit& fit, std::string_view kind) {
  return std::any_of(fit.cautions.begin(), fit.cautions.end(),
                     [&](const Caution& each) { return each.kind == kind; });
}

}  // namespace

TEST_CASE("a quiet state keeps its variance beside a loud one, also in whole numbers") {
  for (const double loud : {5e3, 5e8}) {
    for (const bool is_rounded : {false, true}) {
      auto [values, states] = hmm::sample(host(), two_regimes({0, 0}, {0.25, loud * loud}), {{2000}}, 1);
      double quiet = 0;
      for (std::size_t step = 0; step < values.size(); ++step) {
        if (is_rounded) values[step] = std::round(values[step]);
        if (states[step] == 0) quiet += values[step] * values[step];
      }
      quiet /= static_cast<double>(std::count(states.begin(), states.end(), 0));
      for (const hmm::Covariance type : {hmm::Covariance::diag, hmm::Covariance::full}) {
        const hmm::Model found =
            hmm::fit(host(), values, {.start = {.covariance_type = type}, .states = 2}).model;
        CHECK(std::abs(std::min(found.covars[0], found.covars[1]) - quiet) < 0.003);
      }
    }
  }
}

TEST_CASE("the unit of the values changes nothing but that of the model") {
  const std::vector<double> values = observations_of(two_regimes({0, 2}, {1, 2}), {600}, 2);
  for (const hmm::FitSpec& training : {hmm::FitSpec{.states = 2},
                                       {.states = 2, .components = 2, .iterations = 20},
                                       {.states = 2, .order = 1, .iterations = 20}}) {
    const auto states_at = [&](double unit) {
      std::vector<double> scaled = values;
      for (double& value : scaled) value *= unit;
      return hmm::decode(host(), hmm::fit(host(), scaled, training).model, scaled).states;
    };
    CHECK(states_at(0x1p-40) == states_at(1));
    CHECK(states_at(0x1p40) == states_at(1));
  }
}

TEST_CASE("every seed finds a model that single starts often miss") {
  const hmm::Model cycle{{1, 0, 0},
                         {0.1, 0.9, 0, 0, 0.1, 0.9, 0.9, 0, 0.1},
                         {0.8, 0.1, 0.1, 0, 0, 0.8, 0.1, 0.1, 0.1, 0, 0.1, 0.8}};
  const std::vector<double> values = observations_of(cycle, {800}, 3);
  const double truth = hmm::score(host(), cycle, values).log_likelihood;
  std::size_t missed = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const hmm::Fit fit =
        hmm::fit(host(), values, {.states = 3, .emission = hmm::Emission::categorical, .seed = seed});
    CHECK(fit.log_likelihood > truth);
    missed += fit.restarts.front() < truth - 50 ? 1 : 0;
  }
  CHECK(missed > 0);
  CHECK(hmm::fit(host(), values, {.start = cycle}).restarts.size() == 1);
}

TEST_CASE("every seed finds a chain that alternates") {
  const hmm::Model alternating{{1, 0}, {0.1, 0.9, 0.9, 0.1}, {0.7, 0.2, 0.1, 0.1, 0.2, 0.7}};
  const std::vector<double> values = observations_of(alternating, {500}, 8);
  const double truth = hmm::score(host(), alternating, values).log_likelihood;
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    CHECK(hmm::fit(host(), values, {.states = 2, .emission = hmm::Emission::categorical, .seed = seed})
              .log_likelihood > truth);
}

TEST_CASE("a mixture finds states whose components lie between each other's") {
  hmm::Model model = two_regimes({0, 8, 4, 12}, {0.5, 0.5, 0.5, 0.5});
  model.weights = {0.5, 0.5, 0.5, 0.5};
  const std::vector<double> values = observations_of(model, {800}, 4);
  CHECK(hmm::fit(host(), values, {.states = 2, .components = 2, .iterations = 30}).log_likelihood >
        hmm::score(host(), model, values).log_likelihood);
}

TEST_CASE("a state that sits on one of the values of a rounded signal wins neither a restart nor by BIC") {
  std::vector<double> values = observations_of(two_regimes({60, 63}, {0.5, 0.5}), {600}, 7);
  for (double& value : values) value = std::round(value);
  const hmm::Fit fit = hmm::fit(host(), values, {.candidates = {2, 6}, .iterations = 100});
  REQUIRE(fit.model.states() == 2);
  CHECK(std::min(fit.model.covars[0], fit.model.covars[1]) > 0.4);
  CHECK(fit.cautions.empty());
  const hmm::Fit split = hmm::fit(host(), values, {.states = 4, .restarts = 8, .iterations = 100});
  CHECK(*std::max_element(split.restarts.begin(), split.restarts.end()) > split.log_likelihood + 100);
}

TEST_CASE("a restart that fell behind a collapsing one is trained to its end") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    std::vector<double> values = observations_of(two_regimes({0, 4}, {1, 1}), {200}, seed);
    for (double& value : values) value = std::round(value);
    const hmm::Fit fit = hmm::fit(host(), values, {.states = 4 + seed % 3, .iterations = 300});
    CHECK((fit.converged || fit.history.size() == 300));
  }
}

TEST_CASE("a fit says when it has not converged, or has collapsed") {
  std::vector<double> values = observations_of(two_regimes({0, 3}, {1, 1}), {300}, 5);
  CHECK(hmm::fit(host(), values, {.states = 2}).cautions.empty());
  CHECK(has_caution(hmm::fit(host(), values, {.states = 2, .iterations = 2}), "not-converged"));
  CHECK(hmm::fit(host(), values, {.states = 2, .iterations = 2, .tolerance = -INFINITY}).cautions.empty());
  values[100] = 1e4;
  CHECK(has_caution(hmm::fit(host(), values, {.states = 3}), "collapsed-state"));
}

TEST_CASE("of several numbers of states, that of the lowest BIC is kept") {
  const std::vector<double> values = observations_of(two_regimes({0, 3}, {1, 1}), {400}, 6);
  const hmm::Fit fit = hmm::fit(host(), values, {.candidates = {1, 2, 3}});
  CHECK(fit.model.states() == 2);
  CHECK(fit.cautions.empty());
  CHECK(has_caution(hmm::fit(host(), values, {.candidates = {1, 2}}), "end-of-list"));
  REQUIRE(fit.candidates.size() == 3);
  for (const hmm::Candidate& candidate : fit.candidates)
    CHECK(candidate.bic == hmm::fit(host(), values, {.states = candidate.states}).bic);
}

}  // namespace clrecur::test
