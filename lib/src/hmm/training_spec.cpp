#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/checks.hpp"
#include "clrecur/names.hpp"
#include "hmm/limits.hpp"
#include "hmm/training.hpp"

namespace clrecur::hmm {
namespace {

constexpr std::size_t usual_restarts = 8;
constexpr std::size_t usual_components = 2;
constexpr std::size_t usual_order = 2;

void check_options(const FitSpec& training) {
  base::check_range("restarts", training.restarts, 0, max_restarts);
  if (std::isnan(training.tolerance)) throw OptionError(mention("tolerance") + " is not a number");
  if (!(training.min_covar >= 0) || std::isinf(training.min_covar)) {
    throw OptionError(mention("min_covar") +
                      fmt::format(" must be finite and not negative, not {}", training.min_covar));
  }
  if (training.symbols > max_symbols) {
    throw OptionError(fmt::format("{} symbols are more than the limit of {}", training.symbols, max_symbols));
  }
}

Emission emission_to_train(const FitSpec& training) {
  const Model& start = training.start;
  const Emission known = start.emission();
  const bool is_blank = known == Emission::given && (start.startprob.empty() || !start.covars.empty());
  const Emission emission = training.emission.value_or(training.components != 0 ? Emission::mixture
                                                       : training.order != 0    ? Emission::autoregressive
                                                       : is_blank               ? Emission::gaussian
                                                                                : known);
  // Until its weights or its n_trials are drawn, such a start looks like the simpler kind.
  const bool is_unfinished = (known == Emission::gaussian && emission == Emission::mixture) ||
                             (known == Emission::categorical && emission == Emission::multinomial);
  if (known != Emission::given && known != emission && !is_unfinished) {
    throw OptionError(fmt::format("{} emissions are asked for, but the starting model's are {}",
                                  to_name(emission), to_name(known)));
  }
  return emission;
}

// A size that only the emission `owner` has. `held` is that of the start, or 0.
std::size_t agreed_size(std::string_view name, std::size_t asked, std::size_t held, Emission emission,
                        Emission owner) {
  if (emission != owner && asked != 0)
    throw OptionError(fmt::format("{} emissions have no ", to_name(emission)) + mention(name));
  if (emission != owner) return 0;
  if (asked != 0 && held != 0 && asked != held)
    throw OptionError(mention(name) + fmt::format(" is {}, but the starting model has {}", asked, held));
  return std::max(asked, held);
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
  const Emission emission = emission_to_train(training);
  Expectation expected{emission, states};
  expected.covariance = start.covariance_type;
  const std::size_t probabilities = start.emissionprob.size() / states;
  expected.symbols = agreed_size("symbols", training.symbols, probabilities, emission, Emission::categorical);
  const std::size_t components = agreed_size("components", training.components, start.weights.size() / states,
                                             emission, Emission::mixture);
  if (emission == Emission::mixture) expected.components = components != 0 ? components : usual_components;
  base::check_range("components", expected.components, 1, max_components);
  expected.channels =
      (start.means.size() / expected.components + start.lambdas.size() + start.intercepts.size()) / states +
      (emission == Emission::multinomial ? probabilities : 0);
  const std::size_t features =
      std::max<std::size_t>(expected.channels != 0 ? expected.channels : channels, 1);
  expected.order =
      agreed_size("order", training.order, start.coefficients.size() / states / features / features, emission,
                  Emission::autoregressive);
  if (emission == Emission::autoregressive) {
    if (expected.order == 0) expected.order = usual_order;
    check_window(features, expected.order);
  }
  return expected;
}

std::size_t count_restarts(const FitSpec& training, const Expectation& expected, std::size_t channels) {
  const Model& start = training.start;
  const bool draws_emissions = expected.emission != Emission::given && start.emissionprob.empty() &&
                               start.means.empty() && start.lambdas.empty() && start.coefficients.empty();
  if (training.restarts > 1 && !draws_emissions && !start.transmat.empty())
    throw OptionError(mention("restarts") +
                      " would all be the same, since the starting model leaves nothing to chance");

  const std::size_t width = channels * (expected.order + 1);
  std::size_t numbers = std::max(expected.symbols, width);
  if (has_covars(expected.emission))
    numbers += expected.order > 0 ? width * width : covariance_size(expected.covariance, width);
  numbers *= expected.components;
  const std::size_t most = max_numbers / expected.states / (expected.states + numbers);
  if (std::max<std::size_t>(training.restarts, 1) > most) {
    throw InputError(
        fmt::format("{} starts of {} states with {} emission parameters each exceed the limit of {} numbers",
                    std::max<std::size_t>(training.restarts, 1), expected.states, numbers, max_numbers));
  }
  if (training.restarts != 0) return training.restarts;
  return draws_emissions && expected.states * expected.components > 1
             ? std::clamp<std::size_t>(most / 8, 1, usual_restarts)
             : 1;
}

}  // namespace clrecur::hmm
