#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "embedding/methods.hpp"

namespace clrecur::embedding {
namespace {

/// A local slope is fitted over half an octave to either side.
constexpr std::size_t slope_reach = radii_per_octave / 2;

// A scaling region keeps clear of chance, of the steps of quantised values and of the attractor's own size.
constexpr std::uint64_t fewest_close_pairs = 200;
constexpr double fewest_quanta = 3;
constexpr double largest_correlation_sum = 0.1;

constexpr std::size_t narrowest_region = 2 * radii_per_octave;
/// The ratio of the greatest local slope in a scaling region to the least.
constexpr double slope_spread = 1.2;
/// The plateau of the correlation dimension: its fewest dimensions, and how far it may rise or fall.
constexpr std::size_t plateau_dims = 3;
constexpr double plateau_tolerance = 0.1;
/// An estimate cannot exceed the number of coordinates, so one this close to it shows only that they are
/// full.
constexpr double headroom = 0.5;

/// Least squares of log C against log r, over the radii from `first` to `last`.
double fitted_slope(const std::vector<double>& radii, const std::vector<double>& sums, std::size_t first,
                    std::size_t last) {
  if (sums[first] == 0) return base::not_a_number;
  double mean = 0;
  for (std::size_t i = first; i <= last; ++i) mean += base::ratio(std::log(radii[i]), last - first + 1);
  double covariance = 0;
  double variance = 0;
  for (std::size_t i = first; i <= last; ++i) {
    const double x = std::log(radii[i]) - mean;
    covariance += x * std::log(sums[i] / sums[first]);
    variance += x * x;
  }
  return covariance / variance;
}

std::vector<double> local_slopes(const std::vector<double>& radii, const std::vector<double>& sums) {
  std::vector<double> slopes(radii.size(), base::not_a_number);
  for (std::size_t i = slope_reach; i + slope_reach < radii.size(); ++i) {
    slopes[i] = fitted_slope(radii, sums, i - slope_reach, i + slope_reach);
  }
  return slopes;
}

/// The widest run of steady local slopes, and among equally wide ones the steadiest.
std::optional<ScalingRegion> scaling_region(const std::vector<double>& radii, const DimCurves& curves,
                                            double resolution) {
  std::optional<ScalingRegion> region;
  std::pair<std::size_t, double> best{narrowest_region, 0};
  for (std::size_t first = 0; first < radii.size(); ++first) {
    if (curves.close_pairs[first] < fewest_close_pairs || radii[first] < fewest_quanta * resolution) continue;
    double least = base::infinity;
    double greatest = 0;
    for (std::size_t last = first + 2 * slope_reach; last < radii.size(); ++last) {
      least = std::min(least, curves.local_slope[last - slope_reach]);
      greatest = std::max(greatest, curves.local_slope[last - slope_reach]);
      if (greatest >= slope_spread * least || curves.correlation_sum[last] > largest_correlation_sum) break;
      const std::pair merit{last - first, least / greatest};
      if (merit <= best) continue;
      best = merit;
      region = {radii[first], radii[last], fitted_slope(radii, curves.correlation_sum, first, last)};
    }
  }
  return region;
}

/// The mean correlation dimension of the first few of `curves`, if it has stopped changing there.
std::optional<double> plateau_height(std::span<const DimCurves> curves, std::size_t channels) {
  std::vector<double> values;
  for (const DimCurves& step : curves.first(plateau_dims)) {
    if (!step.scaling) return std::nullopt;
    values.push_back(step.scaling->correlation_dimension);
  }
  const double height = std::accumulate(values.begin(), values.end(), 0.0) / plateau_dims;
  const auto [least, greatest] = std::ranges::minmax(values);
  if (greatest - least > plateau_tolerance * height) return std::nullopt;
  if (height + headroom > static_cast<double>(curves.front().dim * channels)) return std::nullopt;
  return height;
}

std::string why_no_plateau(const std::vector<DimCurves>& curves) {
  if (curves.size() <= plateau_dims) {
    return fmt::format("nothing saturates up to dimension {}, but a plateau needs {} dimensions to show",
                       curves.size(), plateau_dims);
  }
  const auto highest = std::find_if(curves.rbegin(), curves.rend(),
                                    [](const DimCurves& step) { return step.scaling.has_value(); });
  if (highest == curves.rend()) {
    return "nothing saturates: no dimension has a scaling region, as with noise or few or coarse samples";
  }
  return fmt::format(
      "nothing saturates, as with noise: the correlation dimension is {:.2f} in dimension {}{}",
      highest->scaling->correlation_dimension, highest->dim,
      highest == curves.rbegin() ? " and has not settled" : ", and no higher one has a scaling region");
}

/// The bins from the first that holds a distance above zero to the last that holds any.
std::pair<std::size_t, std::size_t> occupied_bins(const DistanceCounts& counts) {
  std::size_t first = 1;
  while (first + 1 < radius_count && counts.front()[first] == 0) ++first;
  std::size_t last = radius_count - 1;
  while (last > first && counts.back()[last] == 0) --last;
  return {first, last};
}

}  // namespace

void analyse_correlation(const DistanceCounts& counts, const Samples& samples, EmbedResult& result) {
  const auto [first, last] = occupied_bins(counts);
  for (std::size_t bin = first; bin <= last; ++bin) result.radii.push_back(bin_radius(bin) * samples.unit);

  for (DimCurves& curves : result.curves) {
    std::uint64_t closer = 0;
    for (std::size_t bin = 0; bin <= last; ++bin) {
      closer += counts[curves.dim - 1][bin];
      if (bin < first) continue;
      curves.close_pairs.push_back(closer);
      curves.correlation_sum.push_back(base::ratio(closer, result.pairs));
    }
    curves.local_slope = local_slopes(result.radii, curves.correlation_sum);
    curves.scaling = scaling_region(result.radii, curves, samples.resolution * samples.unit);
  }

  for (std::size_t dim = 1; dim + plateau_dims - 1 <= result.curves.size(); ++dim) {
    result.correlation_dimension =
        plateau_height(std::span(result.curves).subspan(dim - 1), samples.channels.size());
    if (!result.correlation_dimension) continue;
    result.dim_by_correlation = {
        dim, fmt::format("the correlation dimension settles at {:.2f}", *result.correlation_dimension)};
    return;
  }
  result.dim_by_correlation = {std::nullopt, why_no_plateau(result.curves)};
}

}  // namespace clrecur::embedding
