#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "clrecur/hmm.hpp"
#include "clrecur/names.hpp"
#include "hmm/covariance.hpp"
#include "hmm/limits.hpp"
#include "hmm/observations.hpp"

namespace clrecur::hmm {
namespace {

constexpr std::string_view emission_names[] = {"categorical", "gaussian",    "given",         "mixture",
                                               "poisson",     "multinomial", "autoregressive"};
constexpr std::string_view covariance_names[] = {"diag", "full", "spherical", "tied"};
constexpr std::string_view arithmetic_names[] = {"auto", "scaled32", "log32", "float64"};
constexpr std::string_view strategy_names[] = {"auto", "states", "sequences", "time"};

// As lenient as hmmlearn, so that numbers typed with six digits pass.
constexpr double sum_tolerance = 1.001e-5;
constexpr double symmetry_tolerance = 1e-6;

void check_distribution(std::span<const double> row, const std::string& place) {
  double sum = 0;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!(row[i] >= 0))
      throw InputError(fmt::format("{}[{}] is {}, which is no probability", place, i, row[i]));
    sum += row[i];
  }
  if (std::abs(sum - 1) > sum_tolerance) {
    throw InputError(fmt::format("{} must sum to 1, but sums to {:.8g}", place, sum));
  }
}

void check_rows(std::span<const double> matrix, std::size_t rows, std::string_view name) {
  const std::size_t columns = matrix.size() / rows;
  for (std::size_t row = 0; row < rows; ++row) {
    check_distribution(matrix.subspan(row * columns, columns), fmt::format("{}[{}]", name, row));
  }
}

void check_width(std::size_t size, std::size_t states, std::size_t limit, std::string_view name) {
  if (size % states != 0) {
    throw InputError(fmt::format("{} holds {} numbers, which do not make {} equal rows", name, size, states));
  }
  if (size / states > limit) {
    throw InputError(fmt::format("{} has {} columns, but the limit is {}", name, size / states, limit));
  }
}

void check_finite(const std::vector<double>& values, std::size_t states, std::string_view name) {
  const std::size_t width = values.size() / states;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i]))
      throw InputError(fmt::format("{}[{}][{}] is {}", name, i / width, i % width, values[i]));
  }
}

void check_variances(std::span<const double> variances, const std::string& place, bool are_equal) {
  for (std::size_t i = 0; i < variances.size(); ++i) {
    if (!(variances[i] > 0) || std::isinf(variances[i])) {
      throw InputError(
          fmt::format("{}[{}] is {}, but a variance must be positive and finite", place, i, variances[i]));
    }
    if (are_equal && variances[i] != variances[0]) {
      throw InputError(fmt::format("{} holds unequal variances, but the type is spherical", place));
    }
  }
}

void check_matrix(std::span<const double> matrix, std::size_t size, const std::string& place) {
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      const double entry = matrix[i * size + j];
      if (!std::isfinite(entry)) throw InputError(fmt::format("{}[{}][{}] is {}", place, i, j, entry));
      const double scale =
          std::sqrt(std::abs(matrix[i * size + i])) * std::sqrt(std::abs(matrix[j * size + j]));
      if (std::abs(entry - matrix[j * size + i]) > symmetry_tolerance * scale) {
        throw InputError(fmt::format("{0} is not symmetric: [{1}][{2}] is {3}, but [{2}][{1}] is {4}", place,
                                     i, j, entry, matrix[j * size + i]));
      }
    }
  }
  if (const auto feature = cholesky(matrix, Pattern(size)).failure) {
    throw InputError(
        fmt::format("{} is not positive definite: no variance is left for feature {}", place, *feature));
  }
}

void check_covars(const Model& model) {
  const std::size_t features = model.features();
  const std::size_t components = model.components();
  const std::size_t gaussians = model.states() * components;
  const std::size_t wanted = gaussians * covariance_size(model.covariance_type, features);
  if (model.covars.size() != wanted) {
    throw InputError(fmt::format("covars holds {} numbers, but {} {} with {} features of type {} need {}",
                                 model.covars.size(), gaussians, components > 1 ? "components" : "states",
                                 features, to_name(model.covariance_type), wanted));
  }
  const auto place = [&](std::size_t gaussian) {
    return fmt::format("covars[{}]", gaussian / components) +
           (model.weights.empty() ? "" : fmt::format("[{}]", gaussian % components));
  };
  for (std::size_t gaussian = 0; gaussian < gaussians; ++gaussian) {
    const std::span<const double> own = covariance_of(model, gaussian);
    if (has_matrices(model.covariance_type)) {
      check_matrix(own, features, place(gaussian));
    } else {
      check_variances(own, place(gaussian), model.covariance_type == Covariance::spherical);
    }
    const std::size_t first = gaussian - gaussian % tied_gaussians(model);
    if (!std::equal(own.begin(), own.end(), covariance_of(model, first).begin()))
      throw InputError(
          fmt::format("{} differs from {}, but the type is tied", place(gaussian), place(first)));
  }
}

void check_means(const Model& model) {
  if (model.means.empty()) throw InputError("the model has weights, but no means");
  check_width(model.weights.size(), model.states(), max_components, "weights");
  if (!model.weights.empty()) check_rows(model.weights, model.states(), "weights");
  check_width(model.means.size(), model.states() * model.components(), max_features, "means");
  check_finite(model.means, model.states(), "means");
}

void check_regressions(const Model& model) {
  if (model.intercepts.empty() || model.coefficients.empty())
    throw InputError("an autoregression needs both intercepts and coefficients");
  check_width(model.intercepts.size(), model.states(), max_features, "intercepts");
  if (model.coefficients.size() % (model.intercepts.size() * model.features()) != 0) {
    throw InputError(fmt::format(
        "coefficients holds {0} numbers, but each of {1} states needs a matrix of {2} by {2} for each lag",
        model.coefficients.size(), model.states(), model.features()));
  }
  check_window(model.features(), model.order());
  check_finite(model.intercepts, model.states(), "intercepts");
  check_finite(model.coefficients, model.states(), "coefficients");
}

void check_lambdas(const Model& model) {
  check_width(model.lambdas.size(), model.states(), max_features, "lambdas");
  for (std::size_t i = 0; i < model.lambdas.size(); ++i) {
    if (model.lambdas[i] >= 0 && model.lambdas[i] <= static_cast<double>(max_symbols)) continue;
    throw InputError(fmt::format("lambdas[{}][{}] is {}, but must be from 0 to {}", i / model.features(),
                                 i % model.features(), model.lambdas[i], max_symbols));
  }
}

void check_emissionprob(const Model& model) {
  if (model.emissionprob.empty()) throw InputError("the model has n_trials, but no emissionprob");
  if (model.n_trials > UINT32_MAX)
    throw InputError(fmt::format("n_trials is {}, but the limit is {}", *model.n_trials, UINT32_MAX));
  check_width(model.emissionprob.size(), model.states(), model.n_trials ? max_features : max_symbols,
              "emissionprob");
  check_rows(model.emissionprob, model.states(), "emissionprob");
}

void check_emissions(const Model& model) {
  const bool has_probabilities = !model.emissionprob.empty() || model.n_trials;
  const bool has_means = !model.means.empty() || !model.weights.empty();
  const bool has_lags = !model.coefficients.empty() || !model.intercepts.empty();
  const bool kinds[] = {has_probabilities, has_means || (!has_lags && !model.covars.empty()), has_lags,
                        !model.lambdas.empty()};
  if (std::count(std::begin(kinds), std::end(kinds), true) > 1) {
    throw InputError(
        "a model has only one of these: emissionprob; means and covars; coefficients and covars; lambdas");
  }
  if (has_probabilities) return check_emissionprob(model);
  if (!model.lambdas.empty()) return check_lambdas(model);
  if (has_means || has_lags) {
    has_lags ? check_regressions(model) : check_means(model);
    check_covars(model);
  } else if (!model.covars.empty()) {
    throw InputError("the model has covars, but no means");
  }
}

}  // namespace

Emission Model::emission() const {
  if (!emissionprob.empty()) return n_trials ? Emission::multinomial : Emission::categorical;
  if (!lambdas.empty()) return Emission::poisson;
  if (!coefficients.empty()) return Emission::autoregressive;
  if (!weights.empty()) return Emission::mixture;
  return means.empty() ? Emission::given : Emission::gaussian;
}

std::size_t Model::symbols() const {
  return startprob.empty() || n_trials ? 0 : emissionprob.size() / states();
}

std::size_t Model::features() const {
  if (startprob.empty()) return 0;
  return (means.size() / components() + lambdas.size() + intercepts.size() +
          (n_trials ? emissionprob.size() : 0)) /
         states();
}

std::size_t Model::order() const {
  return intercepts.empty() || features() == 0 ? 0 : coefficients.size() / intercepts.size() / features();
}

std::size_t Model::components() const {
  return startprob.empty() ? 1 : std::max<std::size_t>(weights.size() / states(), 1);
}

std::span<const std::string_view> value_names(Emission) { return emission_names; }
std::span<const std::string_view> value_names(Covariance) { return covariance_names; }
std::span<const std::string_view> value_names(Arithmetic) { return arithmetic_names; }
std::span<const std::string_view> value_names(Strategy) { return strategy_names; }

void validate(const Model& model) {
  const std::size_t states = model.states();
  if (states == 0) throw InputError("the model has no startprob");
  if (states > max_states) {
    throw InputError(fmt::format("the model has {} states, but the limit is {}", states, max_states));
  }
  if (model.transmat.size() != states * states) {
    throw InputError(
        fmt::format("transmat holds {0} numbers, but the {1} states of startprob need {1} by {1}",
                    model.transmat.size(), states));
  }
  check_distribution(model.startprob, "startprob");
  check_rows(model.transmat, states, "transmat");
  check_emissions(model);
}

}  // namespace clrecur::hmm
