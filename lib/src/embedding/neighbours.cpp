#include <fmt/core.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "embedding/methods.hpp"

namespace clrecur::embedding {
namespace {

// Kennel's two criteria: the next sample's distance against the neighbour's, and both against the attractor.
constexpr double false_distance_ratio = 10;
constexpr double false_attractor_ratio = 2;
constexpr double tolerated_false_share = 0.02;
/// Where Cao's E1 has levelled off.
constexpr double level_e1 = 0.85;
/// How far apart neighbours may end up, as a share of the distance between unrelated samples.
constexpr double tolerated_forecast_error = 0.5;
constexpr double sharp_forecast_error = 0.12;

double false_share(Trajectory& trajectory, const Samples& samples, std::size_t dim) {
  const double far = false_attractor_ratio * samples.deviation;
  const Gauge gauge{.measure = Measure::is_false,
                    .dim = base::uint32(dim),
                    .squared_ratio = false_distance_ratio * false_distance_ratio,
                    .squared_reach = far * far * static_cast<double>(samples.channels.size())};
  return trajectory.neighbour_mean(Metric::euclidean, gauge);
}

/// Cao's E and E*.
struct CaoMeans {
  double growth;
  double next_distance;
};

CaoMeans cao_means(Trajectory& trajectory, std::size_t dim) {
  return {trajectory.neighbour_mean(Metric::maximum, {Measure::growth, base::uint32(dim)}),
          trajectory.neighbour_mean(Metric::maximum, {Measure::next_distance, base::uint32(dim)})};
}

/// The distance between neighbours `horizon` after their last samples, as a share of that between vectors
/// that are paired blindly. Noise gives about 1.
double forecast_error(Trajectory& trajectory, Metric metric, std::size_t dim, std::size_t horizon) {
  return trajectory.neighbour_mean(metric, {Measure::later_distance, base::uint32(dim), horizon}) /
         trajectory.neighbour_mean(metric, {Measure::blind_distance, base::uint32(dim), horizon});
}

/// The lowest of the dimensions for which `finding` holds whose neighbours stay together.
Estimate first_unlike_noise(Trajectory& trajectory, TimeScales scales, Metric metric,
                            const std::vector<std::size_t>& dims, const std::string& finding) {
  for (const std::size_t dim : dims) {
    if (neighbours_stay_together(trajectory, scales, metric, dim)) return {dim, finding};
  }
  return like_noise(finding, dims.front());
}

}  // namespace

bool neighbours_stay_together(Trajectory& trajectory, TimeScales scales, Metric metric, std::size_t dim) {
  const std::size_t soon = 2 * scales.correlation;
  // Oscillating noise can be foretold roughly for many periods, over which chaos may be lost too. But only
  // chaos can be foretold sharply at first.
  return forecast_error(trajectory, metric, dim, soon) < sharp_forecast_error ||
         forecast_error(trajectory, metric, dim, std::max(soon, scales.memory)) < tolerated_forecast_error;
}

Estimate like_noise(const std::string& finding, std::size_t dim) {
  return {std::nullopt,
          fmt::format(
              "nothing saturates reliably: {} in dimension {}, but neighbours part as fast as those of noise",
              finding, dim)};
}

void measure_false_neighbours(Trajectory& trajectory, const Samples& samples,
                              std::vector<DimCurves>& curves) {
  for (DimCurves& step : curves) step.false_neighbours = false_share(trajectory, samples, step.dim);
}

Estimate by_false_neighbours(Trajectory& trajectory, TimeScales scales, const Samples& samples,
                             std::vector<DimCurves>& curves) {
  measure_false_neighbours(trajectory, samples, curves);
  std::vector<std::size_t> unfolded;
  for (const DimCurves& step : curves) {
    if (step.false_neighbours < tolerated_false_share) unfolded.push_back(step.dim);
  }
  const double percent = 100 * tolerated_false_share;
  if (unfolded.empty()) {
    return {std::nullopt,
            fmt::format("nothing saturates: false neighbours stay above {:g}% up to dimension {}", percent,
                        curves.size())};
  }
  return first_unlike_noise(trajectory, scales, Metric::euclidean, unfolded,
                            fmt::format("false neighbours fall below {:g}%", percent));
}

Estimate by_cao(Trajectory& trajectory, TimeScales scales, std::vector<DimCurves>& curves) {
  std::vector<std::size_t> level;
  CaoMeans lower = cao_means(trajectory, 1);
  for (std::size_t dim = 1; dim < curves.size(); ++dim) {
    const CaoMeans higher = cao_means(trajectory, dim + 1);
    curves[dim - 1].cao_e1 = base::ratio(higher.growth, lower.growth);
    curves[dim - 1].cao_e2 = base::ratio(higher.next_distance, lower.next_distance);
    if (dim > 1 && curves[dim - 2].cao_e1 >= level_e1 && curves[dim - 1].cao_e1 >= level_e1)
      level.push_back(dim - 1);
    lower = higher;
  }
  if (level.empty()) {
    return {std::nullopt,
            fmt::format("nothing saturates: E1 does not level off up to dimension {}", curves.size())};
  }
  return first_unlike_noise(trajectory, scales, Metric::maximum, level, "E1 levels off");
}

}  // namespace clrecur::embedding
