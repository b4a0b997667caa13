#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hmm/regression.hpp"
#include "hmm/training.hpp"

namespace clrecur::hmm {
namespace {

double prior_at(const std::vector<double>& prior, std::size_t index) {
  return prior[prior.size() == 1 ? 0 : index];
}

void update_rows(std::vector<double>& rows, std::size_t width, const std::vector<double>& counts,
                 const std::vector<double>& prior, double noise) {
  std::vector<double> weights(width);
  for (std::size_t first = 0; first < rows.size(); first += width) {
    for (std::size_t i = 0; i < width; ++i) {
      weights[i] =
          rows[first + i] == 0 ? 0 : std::max(prior_at(prior, first + i) - 1 + counts[first + i], 0.0);
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t i = 0; i < width && sum > noise; ++i) rows[first + i] = weights[i] / sum;
  }
}

// `place` counts the features of all rows.
double steps_with(const Tally& tally, std::size_t place, std::size_t features) {
  return tally.present.empty() ? tally.visits[place / features] : tally.present[place];
}

// As in hmmlearn, the prior is weighed against the steps of all states.
void update_lambdas(Model& model, const Tally& tally, const Priors& priors) {
  const double all_steps = std::accumulate(tally.visits.begin(), tally.visits.end(), 0.0);
  const std::size_t features = model.features();
  for (std::size_t i = 0; i < model.lambdas.size(); ++i) {
    const double steps = steps_with(tally, i, features);
    if (steps <= tally.precision.noise) continue;
    model.lambdas[i] = (prior_at(priors.lambdas, i) + all_steps * (tally.sums[i] / steps)) /
                       (prior_at(priors.lambdas_weight, i) + all_steps);
  }
}

// These two return the sums of the products that estimate the Gaussian's covariance, in its shape.
std::vector<double> update_mean(Model& model, const Tally& tally, std::size_t gaussian,
                                const FitSpec& training) {
  const std::size_t features = model.features();
  const std::size_t first = gaussian * features;
  const Priors& priors = training.priors;
  const double* sums = &tally.sums[first];
  const auto pull = [&](std::size_t i) { return prior_at(priors.means_weight, first + i); };
  const auto steps = [&](std::size_t i) { return steps_with(tally, first + i, features); };
  std::vector<double> moves(features);
  std::vector<double> from_prior(features);
  for (std::size_t i = 0; i < features; ++i) {
    double& mean = model.means[first + i];
    const double wanted = prior_at(priors.means, first + i);
    if (trains(training, 'm') && pull(i) + steps(i) > tally.precision.noise)
      moves[i] = (pull(i) * (wanted - mean) + sums[i]) / (pull(i) + steps(i));
    mean += moves[i];
    from_prior[i] = mean - wanted;
  }
  // As in hmmlearn, a mixture's spread is that around the means with which the iteration began.
  if (!model.weights.empty()) std::fill(moves.begin(), moves.end(), 0);
  std::vector<double> products(covariance_size(model.covariance_type, features));
  for (std::size_t k = 0; k < products.size(); ++k) {
    const std::size_t i = has_matrices(model.covariance_type) ? k / features : k;
    const std::size_t j = k % features;
    products[k] = tally.products[gaussian * products.size() + k] +
                  (pull(i) * from_prior[i] * from_prior[j] - moves[i] * sums[j] - moves[j] * sums[i] +
                   moves[i] * moves[j] * steps(i));
  }
  return products;
}

std::vector<double> update_regression(Model& model, const Tally& tally, std::size_t state,
                                      const FitSpec& training) {
  Regression regression(model, state, tally.centres);
  const std::size_t features = regression.features;
  const std::size_t width = regression.width;
  std::vector<double> products(covariance_size(model.covariance_type, features));
  if (tally.visits[state] <= tally.precision.noise) return products;
  const std::vector<double> matrix =
      regression.fit(tally.visits[state], std::span(tally.sums).subspan(state * width, width),
                     std::span(tally.products).subspan(state * width * width, width * width),
                     !trains(training, 'a'), tally.precision.resolution);
  if (trains(training, 'a')) regression.store(model, state);
  for (std::size_t k = 0; k < products.size(); ++k)
    products[k] = matrix[products.size() == features ? k * features + k : k];
  return products;
}

// What the Gaussians that have one covariance add up to, with the priors.
struct Spread {
  std::vector<double> products;
  std::vector<double> steps;  // for each feature
};

Spread prior_spread(const Model& model, const Priors& priors, std::size_t gaussian) {
  const std::size_t features = model.features();
  const std::size_t size = covariance_size(model.covariance_type, features);
  const double unheard = has_matrices(model.covariance_type) ? static_cast<double>(features) : 1;
  Spread spread;
  for (std::size_t k = 0; k < size; ++k)
    spread.products.push_back(prior_at(priors.covars, gaussian * size + k));
  for (std::size_t i = 0; i < features; ++i) {
    spread.steps.push_back(std::max(priors.covars_weight - unheard, 0.0) +
                           prior_at(priors.covars_steps, gaussian * features + i));
  }
  return spread;
}

void update_variances(std::span<double> variances, Spread spread, bool are_equal, double least_steps,
                      const std::vector<double>& floors, double noise) {
  const auto size = static_cast<double>(variances.size());
  for (std::vector<double>* sums : {&spread.products, &spread.steps}) {
    if (are_equal)
      std::fill(sums->begin(), sums->end(), std::accumulate(sums->begin(), sums->end(), 0.0) / size);
  }
  const double lowest = *std::min_element(floors.begin(), floors.end());
  for (std::size_t i = 0; i < variances.size(); ++i) {
    if (spread.steps[i] <= noise) continue;
    variances[i] =
        std::max(spread.products[i] / std::max(spread.steps[i], least_steps), are_equal ? lowest : floors[i]);
  }
}

void update_matrix(std::span<double> matrix, const Spread& spread, const std::vector<double>& floors,
                   const Precision& precision) {
  const std::size_t size = floors.size();
  if (spread.steps[0] <= precision.noise) return;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      matrix[i * size + j] = matrix[j * size + i] = spread.products[i * size + j] / spread.steps[0];
  }
  raise_to_floors(matrix, floors, 10 * precision.resolution);
}

void update_gaussians(Model& model, const Tally& tally, const FitSpec& training,
                      const std::vector<double>& floors) {
  const Covariance type = model.covariance_type;
  const std::size_t features = model.features();
  const std::size_t size = covariance_size(type, features);
  const std::size_t tied = tied_gaussians(model);
  for (std::size_t first = 0; first < tally.visits.size(); first += tied) {
    Spread spread = prior_spread(model, training.priors, first);
    // hmmlearn's bound on the variance that a prior gives to a state that is hardly visited.
    const double least_steps = spread.products[0] > 0 ? 1e-5 : 0;
    for (std::size_t gaussian = first; gaussian < first + tied; ++gaussian) {
      const std::vector<double> products =
          (model.order() > 0 ? update_regression : update_mean)(model, tally, gaussian, training);
      for (std::size_t k = 0; k < size; ++k) spread.products[k] += products[k];
      for (std::size_t i = 0; i < features; ++i)
        spread.steps[i] += steps_with(tally, gaussian * features + i, features);
    }
    if (!trains(training, 'c')) continue;
    const std::span<double> own = std::span(model.covars).subspan(first * size, tied * size);
    if (has_matrices(type)) {
      update_matrix(own.first(size), spread, floors, tally.precision);
    } else {
      update_variances(own, spread, type == Covariance::spherical, least_steps, floors,
                       tally.precision.noise);
    }
    for (std::size_t k = size; k < own.size(); ++k) own[k] = own[k - size];
  }
}

}  // namespace

void check_priors(const FitSpec& training, const Model& model) {
  if (training.params.find_first_not_of("stemcwla") != std::string::npos) {
    throw OptionError(
        mention("params") +
        fmt::format(" '{}' may hold only the letters s, t, e, m, c, w, l and a", training.params));
  }
  const Priors& priors = training.priors;
  const auto check = [](std::span<const double> prior, const std::vector<double>& field,
                        std::string_view name, bool may_be_negative = false) {
    if (!field.empty() && prior.size() != 1 && prior.size() != field.size()) {
      throw OptionError(
          fmt::format("{} holds {} numbers, but needs 1 or {}", name, prior.size(), field.size()));
    }
    for (const double value : prior) {
      if (!std::isfinite(value) || (value < 0 && !may_be_negative)) {
        throw OptionError(fmt::format("{} cannot hold {}", name, value));
      }
    }
  };
  check(priors.startprob, model.startprob, "startprob_prior");
  check(priors.transmat, model.transmat, "transmat_prior");
  check(priors.emissionprob, model.emissionprob, "emissionprob_prior");
  check(priors.means, model.means, "means_prior", true);
  check(priors.means_weight, model.means, "means_weight");
  check(priors.covars, model.covars, "covars_prior", has_matrices(model.covariance_type));
  check({&priors.covars_weight, 1}, model.covars, "covars_weight");
  check(priors.covars_steps, model.means.empty() ? model.intercepts : model.means, "covars_steps", true);
  check(priors.weights, model.weights, "weights_prior");
  check(priors.lambdas, model.lambdas, "lambdas_prior");
  check(priors.lambdas_weight, model.lambdas, "lambdas_weight");
}

void update(Model& model, const Tally& tally, const FitSpec& training, const std::vector<double>& floors) {
  const Priors& priors = training.priors;
  const std::size_t states = model.states();
  const double noise = tally.precision.noise;
  if (trains(training, 's')) update_rows(model.startprob, states, tally.starts, priors.startprob, noise);
  if (trains(training, 't')) update_rows(model.transmat, states, tally.transitions, priors.transmat, noise);
  if (trains(training, 'e'))
    update_rows(model.emissionprob, model.emissionprob.size() / states, tally.sums, priors.emissionprob,
                noise);
  if (trains(training, 'w'))
    update_rows(model.weights, model.components(), tally.visits, priors.weights, noise);
  if (trains(training, 'l')) update_lambdas(model, tally, priors);
  if (has_covars(model.emission())) update_gaussians(model, tally, training, floors);
}

}  // namespace clrecur::hmm
