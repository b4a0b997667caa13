#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clrecur/hmm.hpp"

namespace clrecur::hmm {

/// One state of an autoregression, as a function of a step's window: the features of the steps before it, the
/// earliest first, and then its own. The residuals are `factors` times the window's deviations from the
/// centres, less `levels`.
struct Regression {
  Regression(const Model& model, std::size_t state, std::span<const double> window_centres);

  void store(Model& model, std::size_t state) const;

  /// Takes the least squares of these sums over `steps` windows, unless `is_fixed`. Returns the sums of the
  /// residuals' products. `resolution` is the sums' relative error.
  std::vector<double> fit(double steps, std::span<const double> sums, std::span<const double> products,
                          bool is_fixed, double resolution);

  /// The values at which the features would rest without noise, as far as there are any.
  [[nodiscard]] std::vector<double> resting_values() const;

  std::size_t features;
  std::size_t width;
  std::span<const double> centres;
  std::vector<double> factors;  ///< features by width
  std::vector<double> levels;
};

}  // namespace clrecur::hmm
