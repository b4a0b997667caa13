#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "clrecur/names.hpp"
#include "reference.hpp"

namespace clrecur::test {
namespace {

using hmm::Arithmetic;
using hmm::Strategy;

double unit_draw(std::mt19937& random) { return (static_cast<double>(random()) + 0.5) * 0x1p-32; }

std::vector<double> stochastic_rows(std::size_t rows, std::size_t width, std::mt19937& random) {
  std::vector<double> matrix(rows * width);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::span<double> own = std::span(matrix).subspan(row * width, width);
    for (double& value : own) value = 0.01 + std::pow(unit_draw(random), 3);
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    for (double& value : own) value /= sum;
  }
  return matrix;
}

void check_scores(const Way& way, const std::vector<double>& found, const std::vector<double>& expected) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    CAPTURE(i);
    if (std::isinf(expected[i])) {
      CHECK(found[i] == expected[i]);
    } else {
      CHECK(std::abs(found[i] - expected[i]) <= way.score_tolerance() * (10 + std::abs(expected[i])));
    }
  }
}

}  // namespace

bool is_thorough_hmm_run() { return std::getenv("CLRECUR_TEST_THOROUGH") != nullptr; }

bool Way::is_float64() const {
  return context.device().fp64 &&
         (spec.arithmetic == Arithmetic::automatic || spec.arithmetic == Arithmetic::float64);
}

void for_each_way(const std::vector<std::size_t>& lengths, const std::function<void(const Way&)>& check,
                  bool with_teams) {
  check({host(), {lengths}});
  for (const Arithmetic arithmetic : {Arithmetic::automatic, Arithmetic::scaled32, Arithmetic::log32}) {
    if (arithmetic == Arithmetic::scaled32 && !device().device().fp64) continue;
    for (const Strategy strategy : {Strategy::sequences, Strategy::time, Strategy::states}) {
      const bool is_usual =
          strategy != Strategy::states || (with_teams && arithmetic == Arithmetic::automatic);
      if (!is_usual && !is_thorough_hmm_run()) continue;
      INFO(to_name(arithmetic), ", ", to_name(strategy));
      check({device(), {lengths, arithmetic, strategy}});
    }
  }
}

hmm::Model random_chain(std::size_t states, std::mt19937& random) {
  return {stochastic_rows(1, states, random), stochastic_rows(states, states, random)};
}

hmm::Model random_categorical(std::size_t states, std::size_t symbols, std::mt19937& random) {
  hmm::Model model = random_chain(states, random);
  model.emissionprob = stochastic_rows(states, symbols, random);
  return model;
}

hmm::Model random_gaussian(std::size_t states, std::size_t features, hmm::Covariance type,
                           std::mt19937& random) {
  hmm::Model model = random_chain(states, random);
  model.covariance_type = type;
  for (std::size_t state = 0; state < states; ++state) {
    const double shared = 0.6 * unit_draw(random);
    for (std::size_t i = 0; i < features; ++i) {
      model.means.push_back(4 * unit_draw(random));
      const double variance = 0.7 + unit_draw(random);
      for (std::size_t j = 0; j < features; ++j) {
        if (i == j || type == hmm::Covariance::full) model.covars.push_back(i == j ? variance : shared);
      }
    }
  }
  return model;
}

hmm::Model random_mixture(std::size_t states, std::size_t components, std::size_t features,
                          hmm::Covariance type, std::mt19937& random) {
  hmm::Model model = random_gaussian(states * components, features, type, random);
  model.startprob = stochastic_rows(1, states, random);
  model.transmat = stochastic_rows(states, states, random);
  model.weights = stochastic_rows(states, components, random);
  return model;
}

hmm::Model random_counts(std::size_t states, std::size_t features, double scale,
                         std::optional<std::size_t> n_trials, std::mt19937& random) {
  if (n_trials) {
    hmm::Model model = random_categorical(states, features, random);
    model.n_trials = n_trials;
    return model;
  }
  hmm::Model model = random_chain(states, random);
  for (std::size_t i = 0; i < states * features; ++i)
    model.lambdas.push_back(scale + 3 * std::sqrt(scale) * unit_draw(random));
  return model;
}

hmm::Model random_autoregression(std::size_t states, std::size_t features, std::size_t order,
                                 hmm::Covariance type, std::mt19937& random) {
  hmm::Model model = random_gaussian(states, features, type, random);
  model.intercepts.swap(model.means);
  for (std::size_t i = 0; i < states * order * features * features; ++i)
    model.coefficients.push_back((2 * unit_draw(random) - 1) / static_cast<double>(order * features));
  return model;
}

hmm::Model left_to_right(std::size_t states, double spacing) {
  hmm::Model model{std::vector<double>(states),
                   std::vector<double>(states * states),
                   {},
                   {},
                   std::vector<double>(states, 1)};
  model.startprob[0] = 1;
  for (std::size_t state = 0; state < states; ++state) {
    model.transmat[state * states + state] = 0.875;
    model.transmat[state * states + std::min(state + 1, states - 1)] += 0.125;
    model.means.push_back(spacing * static_cast<double>(state));
  }
  return model;
}

std::vector<double> observations_of(const hmm::Model& model, const std::vector<std::size_t>& lengths,
                                    std::uint64_t seed) {
  hmm::Sample sample = hmm::sample(host(), model, {lengths}, seed);
  std::mt19937 random(static_cast<std::uint32_t>(seed));
  if (model.emission() == hmm::Emission::given) {
    sample.observations.resize(sample.states.size() * model.states());
    for (double& value : sample.observations) value = -6 * unit_draw(random);
  }
  return sample.observations;
}

Series series_for(const hmm::Model& model, const std::vector<double>& values) {
  return {values, model.emission() == hmm::Emission::given ? model.states()
                                                           : std::max<std::size_t>(model.features(), 1)};
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  if (a.size() != b.size()) return INFINITY;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) || std::isnan(b[i])) return INFINITY;
    if (a[i] != b[i]) largest = std::max(largest, std::abs(a[i] - b[i]));
  }
  return largest;
}

double largest_difference(const hmm::Model& a, const hmm::Model& b) {
  return std::max({largest_difference(a.startprob, b.startprob), largest_difference(a.transmat, b.transmat),
                   largest_difference(a.emissionprob, b.emissionprob), largest_difference(a.means, b.means),
                   largest_difference(a.covars, b.covars), largest_difference(a.weights, b.weights),
                   largest_difference(a.lambdas, b.lambdas), largest_difference(a.intercepts, b.intercepts),
                   largest_difference(a.coefficients, b.coefficients)});
}

void check_inference(const Way& way, const hmm::Model& model, const std::vector<double>& values) {
  const Series series = series_for(model, values);
  const HmmAnswer expected = reference_answer(model, series, way.spec.lengths);
  check_scores(way, hmm::score(way.context, model, series, way.spec).per_sequence, expected.log_likelihoods);

  const hmm::Posteriors posteriors = hmm::posteriors(way.context, model, series, way.spec);
  check_scores(way, posteriors.per_sequence, expected.log_likelihoods);
  CHECK(largest_difference(posteriors.probabilities, expected.posteriors) <= way.tolerance());
  if (!way.context.is_host()) CHECK(posteriors.method.strategy == way.spec.strategy);

  // Paths may tie, so it is the probability of the path found that must be the best.
  const hmm::Path path = hmm::decode(way.context, model, series, way.spec);
  check_scores(way, path.per_sequence, expected.best_log_probs);
  const double best = std::accumulate(expected.best_log_probs.begin(), expected.best_log_probs.end(), 0.0);
  check_scores(way, {path.log_prob, reference_log_prob(model, series, way.spec.lengths, path.states)},
               {best, best});
}

void check_iteration(const Way& way, const hmm::Model& model, const std::vector<double>& values) {
  const Series series = series_for(model, values);
  const HmmAnswer expected = reference_answer(model, series, way.spec.lengths);
  const hmm::FitSpec training{.start = model, .iterations = 1, .score_result = false};
  const hmm::Model trained = hmm::fit(way.context, series, training, way.spec).model;
  CHECK(largest_difference(trained.startprob, expected.startprob) <= way.tolerance());
  CHECK(largest_difference(trained.transmat, expected.transmat) <= way.tolerance());
  CHECK(largest_difference(trained, hmm::fit(host(), series, training, {way.spec.lengths}).model) <=
        way.tolerance());
}

}  // namespace clrecur::test
