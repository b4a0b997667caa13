#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "clrecur/hmm.hpp"
#include "hmm/setup.hpp"
#include "hmm/training.hpp"

namespace clrecur::hmm {
namespace {

struct Restart {
  Model start;
  Fit fit;
  std::vector<double> visits;
};

std::size_t free_parameters(const Model& model) {
  const std::size_t states = model.states();
  const std::size_t features = model.features();
  std::size_t count = states * states - 1 + model.means.size() + model.lambdas.size() +
                      model.intercepts.size() + model.coefficients.size();
  for (const std::vector<double>* rows : {&model.emissionprob, &model.weights})
    count += rows->empty() ? 0 : rows->size() - states;
  if (!has_covars(model.emission())) return count;
  const std::size_t triangle = features * (features + 1) / 2;
  const std::size_t of_type[] = {features, triangle, 1, triangle};
  return count + states * model.components() / tied_gaussians(model) *
                     of_type[static_cast<std::size_t>(model.covariance_type)];
}

void refuse_impossible(const std::vector<double>& log_likelihoods, std::size_t iteration) {
  for (std::size_t sequence = 0; sequence < log_likelihoods.size(); ++sequence) {
    if (std::isfinite(log_likelihoods[sequence])) continue;
    throw InputError(
        fmt::format("sequence {}, counted from 0, is impossible under {}, so it cannot be trained on",
                    sequence, iteration == 0 ? "the starting model" : "the model that its priors give"));
  }
}

// One iteration of all restarts that are still open, in the same launches.
void iterate(Setup& setup, const FitSpec& training, std::vector<Restart*>& open) {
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
  std::erase_if(open, [](const Restart* restart) { return restart->fit.converged; });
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

// Ends the restarts that are slowing down too far behind the best, and in the end all but the best.
void thin_out(std::vector<Restart*>& open, const std::vector<Restart>& restarts,
              const DistinctValues& values) {
  constexpr std::size_t first_round = 15;
  constexpr std::size_t last_round = 100;
  if (open.empty() || open.front()->fit.history.size() < first_round) return;
  std::vector<double> reached;
  reached.reserve(restarts.size());
  for (const auto& [start, fit, visits] : restarts)
    reached.push_back(fit.history.back() - find_collapse(start, fit, visits, values).gain);
  const auto best = std::max_element(reached.begin(), reached.end());
  std::erase_if(open, [&](const Restart* restart) {
    const auto own = reached.begin() + (restart - restarts.data());
    const auto past = restart->fit.history.rbegin();
    const double gain = past[0] - past[1];
    const bool is_hopeless = gain < past[1] - past[2] && *own + gain * last_round < *best;
    return own != best && (is_hopeless || restart->fit.history.size() >= last_round);
  });
}

// Returns whether the caller has let it run to its end.
bool train(Setup& setup, const FitSpec& training, std::vector<Restart>& restarts,
           const DistinctValues& values) {
  std::vector<Restart*> open;
  open.reserve(restarts.size());
  for (Restart& restart : restarts) open.push_back(&restart);
  for (std::size_t iteration = 0; iteration < training.iterations && !open.empty(); ++iteration) {
    const runtime::Stream::Part part(setup.stream(), "training", iteration, training.iterations);
    setup.stream().progress("training", 0);
    iterate(setup, training, open);
    if (training.restarts == 0) thin_out(open, restarts, values);
    double best = -base::infinity;
    for (const Restart& restart : restarts) best = std::max(best, restart.fit.history.back());
    if (training.on_iteration && !training.on_iteration(best)) return false;
  }
  return true;
}

// What a collapse has gained does not count. Restarts often reach one optimum with the states in another
// order, and rounding should not choose among those.
Fit best_of(std::vector<Restart>& restarts, const DistinctValues& values) {
  std::vector<double> reached;
  Fit* best = nullptr;
  bool has_collapsed = false;
  for (auto& [start, fit, visits] : restarts) {
    const Collapse collapse = find_collapse(start, fit, visits, values);
    fit.collapse_gain = collapse.gain;
    reached.push_back(fit.log_likelihood);
    const double honest = fit.log_likelihood - fit.collapse_gain - 1e-11 * std::abs(fit.log_likelihood);
    if (best != nullptr && !(honest > best->log_likelihood - best->collapse_gain)) continue;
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

Fit fit_one_size(const Context& context, const Series& observations, const FitSpec& training,
                 const Spec& spec) {
  const Expectation expected = expectation_of(training, observations.channels());
  const std::size_t likely_iterations = std::clamp<std::size_t>(training.iterations, 1, 30);
  Setup setup(context, "hmm fit", observations, expected, spec, static_cast<double>(3 * likely_iterations),
              count_restarts(training, expected, observations.channels()));
  const Excerpt excerpt(setup.stream(), setup.data());
  const DistinctValues values =
      distinct_values(excerpt, has_covars(expected.emission) ? observations.channels() : 0);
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
  result.parameters = free_parameters(result.model);
  const auto parameters = static_cast<double>(result.parameters);
  result.aic = 2 * parameters - 2 * result.log_likelihood;
  result.bic = std::log(static_cast<double>(observations.length())) * parameters - 2 * result.log_likelihood;
  result.method = setup.finish();
  return result;
}

}  // namespace

Fit fit(const Context& context, const Series& observations, const FitSpec& training, const Spec& spec) {
  if (training.candidates.empty()) return fit_one_size(context, observations, training, spec);
  if (training.states != 0)
    throw OptionError("give either " + mention("states") + " or " + mention("candidates"));
  FitSpec one = training;
  one.score_result = true;
  for (const std::size_t states : training.candidates) {
    one.states = states;
    count_restarts(one, expectation_of(one, observations.channels()), observations.channels());
  }
  std::vector<Candidate> candidates;
  Fit best;
  Timings seconds;
  for (const std::size_t states : training.candidates) {
    one.states = states;
    Fit found = fit_one_size(context, observations, one, spec);
    candidates.push_back({states, found.log_likelihood, found.parameters, found.aic, found.bic,
                          found.converged, found.collapse_gain});
    for (double Timings::*part : {&Timings::compile, &Timings::transfer, &Timings::kernel, &Timings::compute})
      seconds.*part += found.method.seconds.*part;
    if (candidates.size() == 1 || found.bic + 2 * found.collapse_gain < best.bic + 2 * best.collapse_gain)
      best = std::move(found);
  }
  best.candidates = std::move(candidates);
  best.method.seconds = seconds;
  return best;
}

}  // namespace clrecur::hmm
