#pragma once

#include <algorithm>
#include <cmath>

#include "hmm/emissions.hpp"

// Counts by inversion of one uniform number from [0, 1).
namespace clrecur::hmm {

/// Goes outward from the likeliest count. The probability of k + 1 is (a - b k) / (k + 1) times that of k.
inline double draw_around(double mode, double probability, double a, double b, double uniform) {
  double high = mode;
  double low = mode;
  double above = probability;
  double below = probability;
  for (uniform -= probability; uniform >= 0 && above + below > 1e-30;) {
    above *= std::max(a - b * high, 0.0) / (high + 1);
    ++high;
    uniform -= above;
    if (uniform < 0) return high;
    below = low > 0 ? below * low / (a - b * (low - 1)) : 0;
    --low;
    uniform -= below;
    if (uniform < 0) return low;
  }
  return mode;
}

inline double draw_poisson(double mean, double uniform) {
  return draw_around(std::floor(mean), std::exp(log_poisson(std::floor(mean), mean)), mean, 0, uniform);
}

/// How many of the trials have the first outcome, if the two are as likely as `first` is to `second`.
inline double draw_binomial(double trials, double first, double second, double uniform) {
  if (first == 0 || trials == 0) return 0;
  if (first > second) return trials - draw_binomial(trials, second, first, uniform);
  const double mode = std::floor((trials + 1) * first / (first + second));
  const double scale = trials / (first + second);
  const double log_probability = log_poisson(mode, scale * first) +
                                 log_poisson(trials - mode, scale * second) - log_poisson(trials, trials);
  return draw_around(mode, std::exp(log_probability), trials * (first / second), first / second, uniform);
}

}  // namespace clrecur::hmm
