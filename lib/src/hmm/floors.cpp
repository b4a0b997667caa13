#include "hmm/floors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/arithmetic.hpp"
#include "hmm/regression.hpp"

namespace clrecur::hmm {
namespace {

double log_volume(const Model& model, std::size_t gaussian) {
  const std::size_t features = model.features();
  double sum = 0;
  if (has_matrices(model.covariance_type)) {
    const std::vector<double> lower = cholesky(covariance_of(model, gaussian), Pattern(features)).lower;
    for (std::size_t i = 0; i < features; ++i) sum += std::log(lower[i * features + i]);
  } else {
    for (const double variance : covariance_of(model, gaussian)) sum += std::log(variance) / 2;
  }
  return sum;
}

double variance_of(const Model& model, std::size_t gaussian, std::size_t feature) {
  return covariance_of(
      model, gaussian)[has_matrices(model.covariance_type) ? feature * (model.features() + 1) : feature];
}

// The four values that lie closest together belong to the quietest state, however loud the others are.
double finest_variance(const std::vector<double>& values) {
  double width = values.size() > 1 ? values.back() - values.front() : base::infinity;
  for (std::size_t i = 3; i < values.size(); ++i) width = std::min(width, values[i] - values[i - 3]);
  return width * width / 1000;
}

// From the value at `place` to the nearest other one.
double spacing_at(const std::vector<double>& values, double place) {
  auto own = std::lower_bound(values.begin(), values.end() - 1, place);
  if (own != values.begin() && place - own[-1] < *own - place) --own;
  return std::min(own == values.begin() ? base::infinity : *own - own[-1],
                  own + 1 == values.end() ? base::infinity : own[1] - *own);
}

}  // namespace

DistinctValues distinct_values(const Excerpt& excerpt, std::size_t features) {
  DistinctValues all;
  for (std::size_t feature = 0; feature < features; ++feature) {
    std::vector<double>& values = all.emplace_back(excerpt.sorted(feature));
    const auto differ_by_rounding = [](double a, double b) { return b - a <= 1e-14 * std::abs(a); };
    values.erase(std::unique(values.begin(), values.end(), differ_by_rounding), values.end());
  }
  return all;
}

std::vector<double> variance_floors(const Model& start, const DistinctValues& values, double min_covar) {
  if (!has_covars(start.emission())) return {};
  std::vector<double> floors(start.features(), min_covar);
  for (std::size_t i = 0; i < floors.size() && min_covar == 0; ++i) {
    double least = base::infinity;
    double most = 0;
    for (std::size_t gaussian = 0; gaussian < start.states() * start.components(); ++gaussian) {
      least = std::min(least, variance_of(start, gaussian, i));
      most = std::max(most, variance_of(start, gaussian, i));
    }
    // A floor above the start could lower the likelihood. The last bound holds if training is repeated.
    floors[i] = std::min(
        least, std::max(values.empty() ? 0 : std::min(most * 1e-6, finest_variance(values[i])), 1e-60));
  }
  return floors;
}

// A density counts only as far as it gives a value the probability 1 within the spacing of the values. With
// too few steps it counts only as it was at the start.
Collapse find_collapse(const Model& start, const Fit& fit, const std::vector<double>& visits,
                       const DistinctValues& values) {
  const Model& model = fit.model;
  Collapse collapse;
  if (!has_covars(model.emission())) return collapse;
  constexpr double usual_shrinking = 4;
  const std::size_t features = model.features();
  const std::vector<double> zeros(features * (model.order() + 1));
  const std::size_t too_few = features * model.order() + (has_matrices(model.covariance_type) ? features : 1);
  for (std::size_t gaussian = 0; gaussian < visits.size(); ++gaussian) {
    if (visits[gaussian] < 0.5) continue;
    double gain = 0;
    bool has_spread = false;
    const std::vector<double> means =
        model.order() > 0
            ? Regression(model, gaussian, zeros).resting_values()
            : std::vector(&model.means[gaussian * features], &model.means[gaussian * features] + features);
    for (std::size_t i = 0; i < features; ++i) {
      if (values[i].size() < 2) continue;
      const double variance = variance_of(model, gaussian, i);
      const double peak = spacing_at(values[i], means[i]) / std::sqrt(2 * std::numbers::pi * variance);
      gain += std::log(std::max(peak, 1.0));
      has_spread |= peak <= 1 || variance > 1.001 * fit.floors[i];
    }
    if (visits[gaussian] <= static_cast<double>(too_few) + 0.5 && tied_gaussians(model) == 1) {
      if (const double shrinking = log_volume(start, gaussian) - log_volume(model, gaussian);
          shrinking > usual_shrinking) {
        gain = std::max(gain, shrinking);
        has_spread = false;
      }
    }
    collapse.gain += visits[gaussian] * gain;
    collapse.is_whole |= gain > 0 && !has_spread;
  }
  return collapse;
}

}  // namespace clrecur::hmm
