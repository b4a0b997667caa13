#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace clrecur::surrogate {

/// An autoregression of interleaved channels, as a lattice filter: each value is predicted from the values
/// before it, whichever channel those belong to. Any reflections between -1 and 1 make a stationary process.
struct Lattice {
  std::size_t stages = 0;
  /// For each channel and stage, the partial correlation of a value with the one `stage + 1` places earlier.
  std::vector<double> reflections;
  /// What the prediction adds to the log-likelihood.
  double gain = 0;
  /// What it leaves of each value, scaled to a variance of about 1. NaN where an earlier value is missing.
  std::vector<double> residuals;
};

/// Burg's method, for values whose mean square is 1 in each channel. NaN is a missing value.
Lattice fit_lattice(std::span<const double> values, std::size_t channels, std::size_t stages);

/// The same with the stages that Akaike's criterion chooses. It calls `between`, if that is set, before each.
Lattice best_lattice(std::span<const double> values, std::size_t channels = 1,
                     const std::function<void()>& between = {});

/// For a lattice of one channel and each order from 0 up, the weights by lag that give a value's residual.
std::vector<std::vector<double>> error_filters(const Lattice& lattice);

/// The power of a lattice of one channel at the frequencies of a real transform of this length. Its mean
/// is 1.
std::vector<double> power_of(const Lattice& lattice, std::size_t length);

}  // namespace clrecur::surrogate
