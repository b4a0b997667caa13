#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/checks.hpp"
#include "clrecur/names.hpp"
#include "hmm/k_means.hpp"
#include "hmm/limits.hpp"
#include "hmm/training.hpp"
#include "random/draws.hpp"

namespace clrecur::hmm {
namespace {

// Rows that differ enough to tell the states apart, with no probability so small that training could not
// raise it. `stay` is added on the diagonal, since regimes tend to last.
std::vector<double> random_rows(std::size_t rows, std::size_t width, double stay, std::uint64_t seed,
                                std::uint64_t stream) {
  std::vector<double> matrix(rows * width);
  for (std::size_t row = 0; row < rows; ++row) {
    const std::span<double> own = std::span(matrix).subspan(row * width, width);
    for (std::size_t i = 0; i < width; ++i) {
      const double chance = random::uniform_float(random::random_word(seed, stream, row * width + i));
      own[i] = 0.05 + chance * chance + (i == row ? stay : 0);
    }
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    for (double& value : own) value /= sum;
  }
  return matrix;
}

// Wider than the spread around the centres, so that the first iteration can still move steps between states,
// but not as wide as a far outlier makes the whole.
std::vector<double> initial_covars(const KMeansResult& k_means, const Expectation& expected,
                                   double min_covar) {
  std::vector<double> variances;
  for (std::size_t i = 0; i < k_means.variances.size(); ++i) {
    const double whole = k_means.variances[i];
    const double within = 4 * k_means.variances_within[i];
    const double variance = within > 0 ? std::min(within, whole) : whole / 100;
    variances.push_back(std::max(variance > 0 ? variance : 1, min_covar));
  }
  const std::size_t features = variances.size();
  if (expected.covariance == Covariance::spherical) {
    variances.assign(
        features, std::accumulate(variances.begin(), variances.end(), 0.0) / static_cast<double>(features));
  }
  const std::size_t size = covariance_size(expected.covariance, features);
  std::vector<double> covars(expected.states * size);
  for (std::size_t state = 0; state < expected.states; ++state) {
    for (std::size_t i = 0; i < features; ++i) {
      covars[state * size + (has_matrices(expected.covariance) ? i * features + i : i)] = variances[i];
    }
  }
  return covars;
}

void check_size(const FitSpec& training, std::size_t states, std::size_t emission_numbers) {
  if (states * (states + emission_numbers) <= max_numbers / training.restarts) return;
  throw InputError(
      fmt::format("{} starts of {} states with {} emission parameters each exceed the limit of {} numbers",
                  training.restarts, states, emission_numbers, max_numbers));
}

void check_options(const FitSpec& training) {
  base::check_range("restarts", training.restarts, 1, max_restarts);
  if (std::isnan(training.tolerance)) throw OptionError(mention("tolerance") + " is not a number");
  if (!(training.min_covar >= 0) || std::isinf(training.min_covar)) {
    throw OptionError(mention("min_covar") +
                      fmt::format(" must be finite and not negative, not {}", training.min_covar));
  }
  if (training.params.find_first_not_of("stemc") != std::string::npos) {
    throw OptionError(mention("params") +
                      fmt::format(" '{}' may hold only the letters s, t, e, m and c", training.params));
  }
  if (training.symbols > max_symbols) {
    throw OptionError(fmt::format("{} symbols are more than the limit of {}", training.symbols, max_symbols));
  }
}

}  // namespace

Expectation expectation_of(const FitSpec& training, std::size_t channels) {
  check_options(training);
  const Model& start = training.start;
  const std::size_t states = training.states != 0 ? training.states : start.states();
  if (states == 0 || states > max_states) {
    throw OptionError(mention("states") + fmt::format(" must be from 1 to {}, not {}", max_states, states));
  }
  if (start.states() != 0 && start.states() != states) {
    throw OptionError(
        fmt::format("{} states are asked for, but the starting model has {}", states, start.states()));
  }
  const bool is_blank =
      start.emission() == Emission::given && (start.startprob.empty() || !start.covars.empty());
  const Emission emission = training.emission.value_or(is_blank ? Emission::gaussian : start.emission());
  if (start.emission() != Emission::given && start.emission() != emission) {
    throw OptionError(fmt::format("{} emissions are asked for, but the starting model's are {}",
                                  to_name(emission), to_name(start.emission())));
  }
  const std::size_t symbols =
      start.emissionprob.empty() ? training.symbols : start.emissionprob.size() / states;
  if (training.symbols != 0 && emission != Emission::categorical) {
    throw OptionError(fmt::format("{} emissions have no symbols", to_name(emission)));
  }
  if (training.symbols != 0 && training.symbols != symbols) {
    throw OptionError(
        fmt::format("{} symbols are asked for, but the starting model has {}", training.symbols, symbols));
  }
  check_size(
      training, states,
      emission == Emission::gaussian ? channels + covariance_size(start.covariance_type, channels) : symbols);
  return {emission, states, start.means.size() / states, symbols, start.covariance_type};
}

Model initial_model(const Reals& reals, const Observations& data, const FitSpec& training,
                    const Expectation& expected, std::size_t restart) {
  const std::size_t states = expected.states;
  const std::uint64_t stream = (std::uint64_t{restart} + 1) << 32;
  Model model = training.start;
  if (model.startprob.empty()) model.startprob.assign(states, 1 / static_cast<double>(states));
  if (model.transmat.empty()) {
    // Every other restart is without a taste for staying, for chains that alternate.
    const double stay = restart % 2 == 0 ? 0.4 * static_cast<double>(states) : 0;
    model.transmat = random_rows(states, states, stay, training.seed, stream);
  }
  if (expected.emission == Emission::categorical && model.emissionprob.empty()) {
    const std::size_t symbols = std::max(expected.symbols, data.largest_symbol + 1);
    check_size(training, states, symbols);
    model.emissionprob = random_rows(states, symbols, 0, training.seed, stream + 1);
  }
  if (expected.emission == Emission::gaussian && (model.means.empty() || model.covars.empty())) {
    if (model.means.size() % (states * data.channels) != 0) {
      throw InputError(
          fmt::format("means holds {} numbers, which do not make {} equal rows", model.means.size(), states));
    }
    // k-means finds the same centres again and again, so most restarts begin at random steps.
    const std::size_t tries = restart == 0 ? 4 : restart % 4 == 1 ? 1 : 0;
    const KMeansResult k_means =
        find_centres(reals, data, states, tries, training.seed, stream + 2, model.means);
    model.means = k_means.centres;
    if (model.covars.empty()) model.covars = initial_covars(k_means, expected, training.min_covar);
  }
  validate(model);
  return model;
}

}  // namespace clrecur::hmm
