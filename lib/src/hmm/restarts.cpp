#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "hmm/setup.hpp"
#include "hmm/training.hpp"

namespace clrecur::hmm {
namespace {

struct Restart {
  Model start;
  Fit fit;
  std::vector<double> visits;
  /// Whether it has fallen behind. It goes on if it is the best after all.
  bool rests = false;
};

void refuse_impossible(const std::vector<double>& log_likelihoods, std::size_t iteration) {
  for (std::size_t sequence = 0; sequence < log_likelihoods.size(); ++sequence) {
    if (std::isfinite(log_likelihoods[sequence])) continue;
    throw InputError(
        fmt::format("sequence {}, counted from 0, is impossible under {}, so it cannot be trained on",
                    sequence, iteration == 0 ? "the starting model" : "the model that its priors give"));
  }
}

// One iteration of all restarts that are still open, in the same launches.
void iterate(Setup& setup, const FitSpec& training, const std::vector<Restart*>& open) {
  std::vector<Model> models;
  models.reserve(open.size());
  for (const Restart* restart : open) models.push_back(restart->fit.model);
  std::vector<Counts> counts = setup.engine().count(models);
  for (std::size_t i = 0; i < open.size(); ++i) {
    Fit& fit = open[i]->fit;
    refuse_impossible(counts[i].log_likelihoods, fit.history.size());
    const double log_likelihood = wide_sum(counts[i].log_likelihoods);
    fit.converged = !fit.history.empty() && log_likelihood - fit.history.back() < training.tolerance;
    fit.history.push_back(log_likelihood);
    Tally tally = tally_of(fit.model, std::move(counts[i]), setup.data());
    update(fit.model, tally, training, fit.floors);
    open[i]->visits = std::move(tally.visits);
  }
}

std::vector<Restart> draw_restarts(Setup& setup, const FitSpec& training, Expectation expected,
                                   const Excerpt& excerpt, const DistinctValues& values) {
  const Observations& data = setup.data();
  if (expected.emission == Emission::categorical)
    expected.symbols = std::max(expected.symbols, data.largest_total + 1);
  std::vector<Restart> restarts(count_restarts(training, expected, data.channels));
  for (std::size_t i = 0; i < restarts.size(); ++i) {
    Restart& restart = restarts[i];
    restart.fit.model = restart.start = initial_model(setup.reals(), data, excerpt, training, expected, i);
    restart.fit.floors = variance_floors(restart.start, values, training.min_covar);
    check_priors(training, restart.start);
  }
  return restarts;
}

// Rests the restarts that are slowing down too far behind the best, and in the end all but the best.
void thin_out(std::vector<Restart>& restarts, const DistinctValues& values) {
  constexpr std::size_t first_round = 15;
  constexpr std::size_t last_round = 100;
  std::vector<double> reached;
  reached.reserve(restarts.size());
  for (const Restart& each : restarts)
    reached.push_back(each.fit.history.back() -
                      find_collapse(each.start, each.fit, each.visits, values).gain);
  const auto best =
      static_cast<std::size_t>(std::max_element(reached.begin(), reached.end()) - reached.begin());
  for (std::size_t i = 0; i < restarts.size(); ++i) {
    const Fit& fit = restarts[i].fit;
    if (fit.converged || fit.history.size() < first_round) continue;
    const auto past = fit.history.rbegin();
    const double gain = past[0] - past[1];
    const bool is_hopeless = gain < past[1] - past[2] && reached[i] + gain * last_round < reached[best];
    restarts[i].rests = i != best && (is_hopeless || fit.history.size() >= last_round);
  }
}

// Returns whether the caller has let it run to its end.
bool train(Setup& setup, const FitSpec& training, std::vector<Restart>& restarts,
           const DistinctValues& values) {
  for (std::size_t round = 0;; ++round) {
    std::vector<Restart*> open;
    for (Restart& each : restarts) {
      if (!each.rests && !each.fit.converged && each.fit.history.size() < training.iterations)
        open.push_back(&each);
    }
    if (open.empty()) return true;
    const runtime::Stream::Part part(setup.stream(), "training", std::min(round, training.iterations - 1),
                                     training.iterations);
    setup.stream().progress("training", 0);
    iterate(setup, training, open);
    if (training.restarts == 0 && restarts.size() > 1) thin_out(restarts, values);
    double best = -base::infinity;
    for (const Restart& restart : restarts) best = std::max(best, restart.fit.history.back());
    if (training.on_iteration && !training.on_iteration(best)) return false;
  }
}

// What a collapse has gained does not count. Restarts often reach one optimum with the states in another
// order, and rounding should not choose among those.
Fit best_of(std::vector<Restart>& restarts, const DistinctValues& values) {
  std::vector<double> reached;
  Fit* best = nullptr;
  bool has_collapsed = false;
  for (auto& [start, fit, visits, rests] : restarts) {
    const Collapse collapse = find_collapse(start, fit, visits, values);
    fit.collapse_gain = collapse.gain;
    reached.push_back(fit.log_likelihood);
    const double honest = fit.log_likelihood - fit.collapse_gain - 1e-11 * std::abs(fit.log_likelihood);
    if (rests || (best != nullptr && !(honest > best->log_likelihood - best->collapse_gain))) continue;
    best = &fit;
    has_collapsed = collapse.is_whole;
  }
  best->restarts = std::move(reached);
  if (has_collapsed) {
    best->cautions.push_back(
        {"collapsed-state",
         "a state or a component has shrunk onto one value or very few steps, which inflates the "
         "likelihood: unless the signal is flat there, take fewer " +
             mention("states") + ", remove outliers, or set " + mention("min_covar")});
  }
  return std::move(*best);
}

}  // namespace

Fit train_restarts(Setup& setup, const FitSpec& training, const Expectation& expected) {
  const Excerpt excerpt(setup.reals(), setup.data());
  const DistinctValues values =
      distinct_values(excerpt, has_covars(expected.emission) ? setup.data().channels : 0);
  std::vector<Restart> restarts = draw_restarts(setup, training, expected, excerpt, values);
  const bool ran_to_end = train(setup, training, restarts, values);
  for (Restart& restart : restarts) {
    const runtime::Stream::Part part(setup.stream(), "training", 1, 1, 0);
    restart.fit.log_likelihood = training.score_result || restarts.size() > 1
                                     ? wide_sum(setup.engine().score(restart.fit.model))
                                     : base::not_a_number;
  }
  Fit result = best_of(restarts, values);
  if (ran_to_end && !result.converged && training.iterations > 0 && training.tolerance > -base::infinity) {
    result.cautions.push_back(
        {"not-converged",
         fmt::format("training has not converged by iteration {}: raise ", result.history.size()) +
             mention("iterations")});
  }
  return result;
}

}  // namespace clrecur::hmm
