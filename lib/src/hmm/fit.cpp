#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/hmm.hpp"
#include "hmm/setup.hpp"
#include "hmm/training.hpp"

namespace clrecur::hmm {
namespace {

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

void check_steps(const Observations& data, const FitSpec& training) {
  if (data.order > 0 && data.counted_share == 0) {
    throw InputError(mention("order") + fmt::format(" is {}, but no sequence has {} complete steps in a row",
                                                    data.order, data.order + 1));
  }
  if (data.emission != Emission::multinomial) return;
  if (data.channels == 1)
    throw InputError(
        "multinomial emissions need a column of counts for each symbol: one column of symbols is "
        "categorical");
  const std::size_t trials = training.start.n_trials.value_or(0);
  for (const std::size_t total : {data.smallest_total, data.largest_total}) {
    if (trials != 0 && total != trials && data.smallest_total <= data.largest_total)
      throw InputError(fmt::format("the counts of a step sum to {}, but n_trials is {}", total, trials));
  }
}

Fit fit_one_size(const Context& context, const Series& observations, const FitSpec& training,
                 const Spec& spec) {
  const Expectation expected = expectation_of(training, observations.channels());
  const std::size_t likely_iterations = std::clamp<std::size_t>(training.iterations, 1, 30);
  Setup setup(context, "hmm fit", observations, expected, spec, static_cast<double>(3 * likely_iterations),
              count_restarts(training, expected, observations.channels()));
  check_steps(setup.data(), training);
  Fit result = train_restarts(setup, training, expected);
  const double share = setup.data().counted_share;
  if (share < 0.75) {
    result.cautions.push_back(
        {"skipped-steps",
         fmt::format(
             "only {:.0f}% of the complete steps follow {} complete ones, and the others do not count: "
             "fill short gaps, or lower ",
             100 * share, expected.order) +
             mention("order")});
  }
  result.parameters = free_parameters(result.model);
  const auto parameters = static_cast<double>(result.parameters);
  const double deviance = -2 * result.log_likelihood / share;
  result.aic = 2 * parameters + deviance;
  result.bic = std::log(static_cast<double>(observations.length())) * parameters + deviance;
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
  if (candidates.size() > 1 &&
      best.model.states() == *std::max_element(training.candidates.begin(), training.candidates.end())) {
    best.cautions.push_back(
        {"end-of-list",
         "the most " + mention("states") + " of the list have the best BIC, so more may be better still"});
  }
  best.candidates = std::move(candidates);
  best.method.seconds = seconds;
  return best;
}

}  // namespace clrecur::hmm
