#include "surrogates/normal_scores.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/arithmetic.hpp"

namespace clrecur::surrogate {
namespace {

double normal_quantile(double share) {
  double low = -10;
  double high = 10;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (std::erfc(-middle / std::numbers::sqrt2) / 2 < share ? low : high) = middle;
  }
  return low;
}

// Beyond the ends, the slope is 1.
double interpolated(double x, const std::vector<double>& from, const std::vector<double>& to) {
  if (x <= from.front()) return to.front() + (x - from.front());
  if (x >= from.back()) return to.back() + (x - from.back());
  const auto k = static_cast<std::size_t>(std::ranges::upper_bound(from, x) - from.begin());
  return std::lerp(to[k - 1], to[k], (x - from[k - 1]) / (from[k] - from[k - 1]));
}

}  // namespace

NormalScores::NormalScores(const std::vector<double>& sorted, double step) {
  const std::size_t apart = sorted.size() / 64;
  for (std::size_t below = 1, last = 0; below < sorted.size(); ++below) {
    if (sorted[below] == sorted[below - 1]) continue;
    const bool is_top = sorted[below] == sorted.back();
    if (last > 0 && below < last + apart && !is_top) continue;
    const double border = is_top && last > 0 ? sorted[below] - step / 2 : sorted[below - 1] + step / 2;
    if (last > 0 && border <= quantiles_.back()) continue;
    quantiles_.push_back(border);
    scores_.push_back(normal_quantile(base::ratio(below, sorted.size())));
    last = below;
  }
}

double NormalScores::at(double x) const { return interpolated(x, quantiles_, scores_); }

double NormalScores::inverse(double score) const { return interpolated(score, scores_, quantiles_); }

}  // namespace clrecur::surrogate
