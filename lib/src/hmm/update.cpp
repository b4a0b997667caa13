#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "hmm/emissions.hpp"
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

void update_symbols(Model& model, const Counts& counts, const Priors& priors) {
  std::vector<double> seen(model.emissionprob.size());
  for (std::size_t i = 0; i < seen.size(); ++i) {
    seen[i] = counts.moments[i % model.symbols() * model.states() + i / model.symbols()];
  }
  update_rows(model.emissionprob, model.symbols(), seen, priors.emissionprob, counts.noise);
}

// One state's sums of its posterior, and of that times deviations from its mean and times their products.
struct Scatter {
  std::vector<double> weights;
  std::vector<double> sums;
  std::vector<double> products;  // in the shape of the covariance
};

Scatter read_scatter(const Model& model, const Counts& counts, const Moments& layout, std::size_t kind,
                     std::size_t state) {
  const std::size_t features = model.features();
  Scatter scatter{std::vector<double>(features), std::vector<double>(features),
                  std::vector<double>(covariance_size(model.covariance_type, features))};
  for (std::size_t index = 0; index < layout.terms.size(); ++index) {
    const auto [degree, i, j] = layout.terms[index];
    const double sum = counts.moments[(kind * layout.terms.size() + index) * model.states() + state];
    if (degree < 2) {
      (degree == 0 ? scatter.weights : scatter.sums)[i] = sum;
    } else if (has_matrices(model.covariance_type)) {
      scatter.products[i * features + j] = scatter.products[j * features + i] = sum;
    } else {
      scatter.products[i] = sum;
    }
  }
  return scatter;
}

// Adds steps with missing features as they are expected to be, given the features that are there.
void add_completed(Scatter& total, const Scatter& part, std::span<const double> covariance,
                   const Pattern& missing) {
  const std::size_t size = missing.size();
  const std::vector<double> white = whitening(covariance, missing);
  const std::vector<double> regression =
      product(product(covariance, transposed(white, size), size), white, size);
  const std::vector<double> sums = product(regression, part.sums, size);
  const std::vector<double> products =
      product(product(regression, part.products, size), transposed(regression, size), size);
  const std::vector<double> explained = product(regression, covariance, size);
  const double weight = *std::max_element(part.weights.begin(), part.weights.end());
  for (std::size_t i = 0; i < size; ++i) {
    total.weights[i] += weight;
    total.sums[i] += sums[i];
  }
  for (std::size_t i = 0; i < size * size; ++i)
    total.products[i] += products[i] + weight * (covariance[i] - explained[i]);
}

// The covariance of a state is numerator / weight, with a weight for each feature.
struct Spread {
  std::vector<double> numerators;
  std::vector<double> weights;
};

Spread update_mean(Model& model, const Scatter& scatter, std::size_t state, const FitSpec& training,
                   double noise) {
  const std::size_t features = model.features();
  const Priors& priors = training.priors;
  const auto pull = [&](std::size_t i) { return prior_at(priors.means_weight, state * features + i); };
  std::vector<double> moves(features);
  std::vector<double> from_prior(features);
  for (std::size_t i = 0; i < features; ++i) {
    double& mean = model.means[state * features + i];
    const double wanted = prior_at(priors.means, state * features + i);
    if (training.params.find('m') != std::string::npos && pull(i) + scatter.weights[i] > noise) {
      moves[i] = (pull(i) * (wanted - mean) + scatter.sums[i]) / (pull(i) + scatter.weights[i]);
    }
    mean += moves[i];
    from_prior[i] = mean - wanted;
  }
  Spread spread{scatter.products, scatter.weights};
  const bool is_matrix = has_matrices(model.covariance_type);
  for (std::size_t k = 0; k < spread.numerators.size(); ++k) {
    const std::size_t i = is_matrix ? k / features : k;
    const std::size_t j = k % features;
    spread.numerators[k] += pull(i) * from_prior[i] * from_prior[j] - moves[i] * scatter.sums[j] -
                            moves[j] * scatter.sums[i] + moves[i] * moves[j] * scatter.weights[i];
  }
  return spread;
}

void update_variances(std::span<double> variances, const Spread& spread, std::size_t first,
                      const Priors& priors, const std::vector<double>& floors, double noise) {
  constexpr double least_weight = 1e-5;  // as in hmmlearn
  for (std::size_t i = 0; i < variances.size(); ++i) {
    const double weight = std::max(priors.covars_weight - 1, 0.0) + spread.weights[i];
    if (weight <= noise) continue;
    const double sum = prior_at(priors.covars, first + i) + spread.numerators[i];
    variances[i] = std::max(sum / std::max(weight, least_weight), floors[i]);
  }
}

void update_matrix(std::span<double> matrix, const Spread& spread, std::size_t first, const Priors& priors,
                   const std::vector<double>& floors, double noise) {
  const std::size_t size = floors.size();
  const double weight = std::max(priors.covars_weight - static_cast<double>(size), 0.0) + spread.weights[0];
  if (weight <= noise) return;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const std::size_t k = i * size + j;
      matrix[k] = matrix[j * size + i] = (prior_at(priors.covars, first + k) + spread.numerators[k]) / weight;
    }
  }
  raise_to_floors(matrix, floors);
}

void update_gaussians(Model& model, const Counts& counts, const Observations& data, const FitSpec& training,
                      const std::vector<double>& floors) {
  const Moments layout = moments_of(model, data);
  const Covariance type = model.covariance_type;
  const std::size_t size = covariance_size(type, model.features());
  const bool trains_covars = training.params.find('c') != std::string::npos;
  Spread pooled{std::vector<double>(size), {0}};
  for (std::size_t state = 0; state < model.states(); ++state) {
    const std::span<double> own = std::span(model.covars).subspan(state * size, size);
    Scatter scatter = read_scatter(model, counts, layout, 0, state);
    for (std::size_t kind = 1; kind < layout.kinds; ++kind) {
      add_completed(scatter, read_scatter(model, counts, layout, kind, state), own, data.patterns[kind]);
    }
    const Spread spread = update_mean(model, scatter, state, training, counts.noise);
    if (!trains_covars) continue;
    if (type == Covariance::tied) {
      for (std::size_t k = 0; k < size; ++k) pooled.numerators[k] += spread.numerators[k];
      pooled.weights[0] += spread.weights[0];
    } else if (type == Covariance::full) {
      update_matrix(own, spread, state * size, training.priors, floors, counts.noise);
    } else {
      update_variances(own, spread, state * size, training.priors, floors, counts.noise);
    }
    if (type == Covariance::spherical) {
      std::fill(own.begin(), own.end(),
                std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(size));
    }
  }
  if (type != Covariance::tied || !trains_covars) return;
  update_matrix(std::span(model.covars).first(size), pooled, 0, training.priors, floors, counts.noise);
  for (std::size_t i = size; i < model.covars.size(); ++i) model.covars[i] = model.covars[i - size];
}

}  // namespace

void check_priors(const Priors& priors, const Model& model) {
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
}

std::vector<double> variance_floors(const Model& start, double min_covar) {
  const std::size_t features = start.features();
  std::vector<double> floors(features, min_covar);
  for (std::size_t i = 0; i < features && min_covar == 0; ++i) {
    double least = base::infinity;
    double most = 0;
    for (std::size_t state = 0; state < start.states(); ++state) {
      const double variance =
          covariance_of(start, state)[has_matrices(start.covariance_type) ? i * features + i : i];
      least = std::min(least, variance);
      most = std::max(most, variance);
    }
    // A floor above the start could lower the likelihood. The last bound holds if training is repeated.
    floors[i] = std::min(least, std::max(most * 1e-6, 1e-60));
  }
  return floors;
}

void update(Model& model, const Counts& counts, const Observations& data, const FitSpec& training,
            const std::vector<double>& floors) {
  const auto trains = [&](char initial) { return training.params.find(initial) != std::string::npos; };
  const Priors& priors = training.priors;
  if (trains('s'))
    update_rows(model.startprob, model.states(), counts.starts, priors.startprob, counts.noise);
  if (trains('t'))
    update_rows(model.transmat, model.states(), counts.transitions, priors.transmat, counts.noise);
  if (model.emission() == Emission::categorical && trains('e')) update_symbols(model, counts, priors);
  if (model.emission() == Emission::gaussian) update_gaussians(model, counts, data, training, floors);
}

}  // namespace clrecur::hmm
