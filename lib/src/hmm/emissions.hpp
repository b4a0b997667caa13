#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clrecur/hmm.hpp"
#include "hmm/observations.hpp"

namespace clrecur::hmm {

/// A model's emissions as rows of `stride` numbers, one for each state. States past the last are impossible.
///
/// Categorical: the logarithms for each symbol, and a row of zeros for a missing one.
/// The others begin with two rows for each value of a step: the mean, or else its centre or 0, and zeros for
/// what float32 rounds away from that. Then follow
/// - with variances, a row of zeros, and for each feature 1 / deviation and the logarithm of its normaliser;
/// - with matrices, for each pattern the logarithm of the normaliser and the lower triangle of the whitening;
/// - for counts, a row of zeros, and for each feature its rate and the logarithm of that;
/// - for an autoregression, the logarithm of the normaliser, and for each feature the constant and the
///   factors that give its whitened residual.
/// A mixture has such a table for each component, with the logarithm of its weight in the normaliser.
std::vector<double> density_table(const Model& model, const Observations& data, std::size_t stride);

/// The logarithm of Poisson's probability.
double log_poisson(double count, double mean);

/// What is summed over the steps at which `channel` is present, weighted by the posterior of a state and its
/// component: 1, the deviation from the table's mean, or the product of two deviations.
struct Term {
  static constexpr std::uint32_t any_channel = UINT32_MAX;

  std::uint32_t degree = 0;
  std::uint32_t channel = 0;
  std::uint32_t other = 0;
  std::uint32_t component = 0;
};

/// The sums that re-estimate emissions. Steps are of different kinds by their symbol, or by their pattern.
struct Moments {
  std::size_t kinds = 0;
  std::vector<Term> terms;
};

Moments moments_of(const Model& model, const Observations& data);

/// The host twin of the kernels `emit` and `count_moments`.
class HostEmissions {
 public:
  HostEmissions(const Model& model, const Observations& data);

  /// The numbers that a mixture keeps for each step: the share of each component in each state.
  [[nodiscard]] std::size_t share_count() const {
    return data_.emission == Emission::mixture ? components_ * states_ : 0;
  }

  /// The log-likelihood of a step in each state.
  void log_densities(std::size_t step, std::span<double> row, std::span<double> shares) const;

  void add_moments(const Moments& moments, std::size_t step, std::span<const double> posterior,
                   std::span<const double> shares, std::span<double> sums) const;

 private:
  [[nodiscard]] std::span<const double> window(std::size_t step) const {
    return data_.values.subspan((step - data_.order) * data_.channels, data_.width());
  }
  [[nodiscard]] double gaussian(std::span<const double> values, const double* column,
                                std::size_t pattern) const;
  [[nodiscard]] double regression(std::span<const double> values, const double* column) const;
  void mixture(std::span<const double> values, std::size_t pattern, std::span<double> row,
               std::span<double> shares) const;
  void counts(std::span<const double> values, std::span<double> row) const;

  const Observations& data_;
  std::size_t states_;
  std::size_t components_;
  std::size_t symbols_;
  bool is_full_;
  std::vector<double> table_;
  std::size_t part_;  // the numbers of one component
};

}  // namespace clrecur::hmm
