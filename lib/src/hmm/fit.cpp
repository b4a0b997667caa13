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
  Fit fit;
  std::vector<double> floors;
};

std::size_t free_parameters(const Model& model) {
  const std::size_t states = model.states();
  const std::size_t chain = states * states - 1;
  if (model.emission() == Emission::given) return chain;
  if (model.emission() == Emission::categorical) return chain + states * (model.symbols() - 1);
  const std::size_t features = model.features();
  const std::size_t triangle = features * (features + 1) / 2;
  const std::size_t of_type[] = {states * features, states * triangle, states, triangle};
  return chain + states * features + of_type[static_cast<std::size_t>(model.covariance_type)];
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
  const std::vector<Counts> counts = setup.engine().count(models);
  for (std::size_t i = 0; i < open.size(); ++i) {
    Fit& fit = open[i]->fit;
    refuse_impossible(counts[i].log_likelihoods, fit.history.size());
    const double log_likelihood = wide_sum(counts[i].log_likelihoods);
    fit.converged = !fit.history.empty() && log_likelihood - fit.history.back() < training.tolerance;
    fit.history.push_back(log_likelihood);
    update(fit.model, counts[i], setup.data(), training, open[i]->floors);
  }
  std::erase_if(open, [](const Restart* restart) { return restart->fit.converged; });
}

bool leaves_nothing_to_chance(const Model& start, Emission emission) {
  return !start.transmat.empty() && start.emission() == emission;
}

}  // namespace

Fit fit(const Context& context, const Series& observations, const FitSpec& training, const Spec& spec) {
  const Expectation expected = expectation_of(training, observations.channels());
  if (training.restarts > 1 && leaves_nothing_to_chance(training.start, expected.emission)) {
    throw OptionError("restarts would all be the same, since the starting model leaves nothing to chance");
  }
  const std::size_t likely_iterations = std::clamp<std::size_t>(training.iterations, 1, 30);
  Setup setup(context, "hmm fit", observations, expected, spec,
              static_cast<double>(3 * likely_iterations * training.restarts));

  std::vector<Restart> restarts(training.restarts);
  std::vector<Restart*> open;
  for (Restart& restart : restarts) {
    restart.fit.model = initial_model(setup.reals(), setup.data(), training, expected, open.size());
    restart.floors = variance_floors(restart.fit.model, training.min_covar);
    check_priors(training.priors, restart.fit.model);
    open.push_back(&restart);
  }
  for (std::size_t iteration = 0; iteration < training.iterations && !open.empty(); ++iteration) {
    const runtime::Stream::Part part(setup.stream(), "training", iteration, training.iterations);
    setup.stream().progress("training", 0);
    iterate(setup, training, open);
    double best = -base::infinity;
    for (const Restart& restart : restarts) best = std::max(best, restart.fit.history.back());
    if (training.on_iteration && !training.on_iteration(best)) break;
  }

  std::vector<double> reached(restarts.size(), base::not_a_number);
  if (training.score_result || restarts.size() > 1) {
    const runtime::Stream::Part part(setup.stream(), "training", 1, 1, 0);
    for (std::size_t i = 0; i < restarts.size(); ++i)
      reached[i] = wide_sum(setup.engine().score(restarts[i].fit.model));
  }
  // Restarts often reach one optimum with the states in another order, and rounding should not choose.
  std::size_t winner = 0;
  for (std::size_t i = 1; i < reached.size(); ++i) {
    if (reached[i] - 1e-11 * std::abs(reached[i]) > reached[winner]) winner = i;
  }
  Fit result = std::move(restarts[winner].fit);
  result.log_likelihood = reached[winner];
  result.restarts = std::move(reached);
  result.parameters = free_parameters(result.model);
  const auto parameters = static_cast<double>(result.parameters);
  result.aic = 2 * parameters - 2 * result.log_likelihood;
  result.bic = std::log(static_cast<double>(observations.length())) * parameters - 2 * result.log_likelihood;
  result.method = setup.finish();
  return result;
}

}  // namespace clrecur::hmm
