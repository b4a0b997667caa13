#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <optional>
#include <random>
#include <vector>

#include "clrecur/hmm.hpp"
#include "support/device.hpp"

namespace clrecur::test {

bool is_thorough_hmm_run();

/// One way to compute, and how near to the truth it must come.
struct Way {
  const Context& context;
  hmm::Spec spec;

  [[nodiscard]] bool is_float64() const;
  /// Relative for log-likelihoods, and absolute for posteriors and parameters.
  [[nodiscard]] double score_tolerance() const { return is_float64() ? 1e-12 : 2e-6; }
  [[nodiscard]] double tolerance() const { return is_float64() ? 1e-9 : 1e-4; }
};

/// The host, and the device by each strategy and each arithmetic. Every combination of those is a program
/// to build, so only a thorough run takes them all. Up to 8 states share their programs.
void for_each_way(const std::vector<std::size_t>& lengths, const std::function<void(const Way&)>& check,
                  bool with_teams = true);

hmm::Model random_chain(std::size_t states, std::mt19937& random);
hmm::Model random_categorical(std::size_t states, std::size_t symbols, std::mt19937& random);
hmm::Model random_gaussian(std::size_t states, std::size_t features, hmm::Covariance type,
                           std::mt19937& random);

hmm::Model random_mixture(std::size_t states, std::size_t components, std::size_t features,
                          hmm::Covariance type, std::mt19937& random);
/// Poisson's with means of about `scale`, or multinomial.
hmm::Model random_counts(std::size_t states, std::size_t features, double scale,
                         std::optional<std::size_t> n_trials, std::mt19937& random);
hmm::Model random_autoregression(std::size_t states, std::size_t features, std::size_t order,
                                 hmm::Covariance type, std::mt19937& random);

/// Each state stays, or moves on to the next. The means are 0, `spacing`, 2 `spacing`... with variance 1.
hmm::Model left_to_right(std::size_t states, double spacing);

/// Drawn from the model, or random log-likelihoods if it has no emissions.
std::vector<double> observations_of(const hmm::Model& model, const std::vector<std::size_t>& lengths,
                                    std::uint64_t seed);
Series series_for(const hmm::Model& model, const std::vector<double>& values);

/// Infinite if the sizes differ or there is a NaN. Equal infinities are 0 apart.
double largest_difference(const std::vector<double>& a, const std::vector<double>& b);
double largest_difference(const hmm::Model& a, const hmm::Model& b);

/// Compares score, posteriors and path with the long-double reference.
void check_inference(const Way& way, const hmm::Model& model, const std::vector<double>& values);
/// Compares one iteration's chain with that reference, and its emissions with the host's.
void check_iteration(const Way& way, const hmm::Model& model, const std::vector<double>& values);

}  // namespace clrecur::test
