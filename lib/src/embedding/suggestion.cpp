#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "embedding/methods.hpp"

namespace clrecur::embedding {
namespace {

/// False neighbours have reached their knee when only this share of their fall is left.
constexpr double false_neighbours_knee = 0.03;

/// Whether neither delay curve shows more than chance at any lag.
bool looks_independent(const EmbedResult& result) {
  constexpr std::size_t fewest_lags = 10;
  const std::vector<double>& information = result.mutual_information;
  if (information.size() <= fewest_lags) return false;
  const double chance = 4 / std::sqrt(static_cast<double>(result.vectors));
  for (std::size_t lag = 1; lag < information.size(); ++lag) {
    if (std::abs(result.autocorrelation[lag]) > chance ||
        information[lag] > information.back() + 4 * information_jitter(information.back(), result.vectors))
      return false;
  }
  return true;
}

}  // namespace

Estimate best_supported_dim(const EmbedResult& result) {
  if (result.dim) return {result.dim, result.dim_reason};
  // Vectors that share samples would give white noise lines.
  if (looks_independent(result)) return {1, "the samples look independent, so there is nothing to unfold"};
  double least = base::infinity;
  double greatest = 0;
  for (const DimCurves& step : result.curves) {
    least = std::fmin(least, step.false_neighbours);
    if (std::isfinite(least)) greatest = std::max(greatest, least);
  }
  for (const DimCurves& step : result.curves) {
    if (step.false_neighbours <= least + false_neighbours_knee * (greatest - least)) {
      return {step.dim,
              fmt::format("false neighbours have their knee here, at {:.1f}%", 100 * step.false_neighbours)};
    }
  }
  return {1, "no vector has a neighbour that differs from it"};
}

}  // namespace clrecur::embedding
