#include "embedding/neighbours.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"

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

double squared_distance(const float* a, const float* b, std::size_t count) {
  double sum = 0;
  for (std::size_t c = 0; c < count; ++c) sum += (double{a[c]} - b[c]) * (double{a[c]} - b[c]);
  return sum;
}

double maximum_distance(const float* a, const float* b, std::size_t count) {
  double distance = 0;
  for (std::size_t c = 0; c < count; ++c) distance = std::max(distance, std::abs(double{a[c]} - b[c]));
  return distance;
}

/// The mean of `measure(i, j)` over the vectors i that have a neighbour j, where it is not NaN.
template <class Measure>
double neighbour_mean(const std::vector<std::uint32_t>& neighbours, Measure measure) {
  double sum = 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    const double value = neighbours[i] == no_neighbour ? base::not_a_number : measure(i, neighbours[i]);
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return base::ratio(sum, count);
}

double false_share(const Trajectory& trajectory, const Neighbours& neighbours, std::size_t dim) {
  const Vectors& vectors = trajectory.vectors;
  const std::size_t known = dim * vectors.channels;
  const double far = false_attractor_ratio * trajectory.samples.deviation;
  return neighbour_mean(neighbours[dim - 1], [&](std::size_t i, std::size_t j) {
    const double before = squared_distance(vectors.row(i), vectors.row(j), known);
    const double added = squared_distance(vectors.row(i) + known, vectors.row(j) + known, vectors.channels);
    return added > false_distance_ratio * false_distance_ratio * before ||
                   before + added > far * far * static_cast<double>(vectors.channels)
               ? 1.0
               : 0.0;
  });
}

/// Cao's E and E*: by what factor neighbours part in one more dimension, and how far apart that sample is.
struct CaoMeans {
  double growth;
  double next_distance;
};

CaoMeans cao_means(const Vectors& vectors, const Neighbours& neighbours, std::size_t dim) {
  const std::size_t known = dim * vectors.channels;
  const auto next_distance = [&](std::size_t i, std::size_t j) {
    return maximum_distance(vectors.row(i) + known, vectors.row(j) + known, vectors.channels);
  };
  const auto growth = [&](std::size_t i, std::size_t j) {
    return std::max(1.0, next_distance(i, j) / maximum_distance(vectors.row(i), vectors.row(j), known));
  };
  return {neighbour_mean(neighbours[dim - 1], growth), neighbour_mean(neighbours[dim - 1], next_distance)};
}

/// The distance between neighbours `horizon` after their last samples, as a share of that between vectors
/// that are paired blindly. Noise gives about 1.
double forecast_error(const Trajectory& trajectory, const Neighbours& neighbours, std::size_t dim,
                      std::size_t horizon) {
  const Samples& samples = trajectory.samples;
  const std::vector<std::uint32_t>& times = trajectory.vectors.times;
  const std::size_t ahead = (dim - 1) * trajectory.vectors.delay + horizon;
  const auto later_distance = [&](std::size_t i, std::size_t j) {
    if (std::max(times[i], times[j]) + ahead >= samples.length()) return base::not_a_number;
    return std::sqrt(squared_distance(samples.sample(times[i] + ahead).data(),
                                      samples.sample(times[j] + ahead).data(), samples.channels));
  };
  constexpr std::uint64_t scattering_prime = 2654435761;
  const auto blind_distance = [&](std::size_t i, std::size_t) {
    return later_distance(i, (i * scattering_prime >> 8) % times.size());
  };
  return neighbour_mean(neighbours[dim - 1], later_distance) /
         neighbour_mean(neighbours[dim - 1], blind_distance);
}

/// The lowest of the dimensions for which `finding` holds whose neighbours stay together.
Estimate first_unlike_noise(const Trajectory& trajectory, const Neighbours& neighbours,
                            const std::vector<std::size_t>& dims, const std::string& finding) {
  for (const std::size_t dim : dims) {
    if (neighbours_stay_together(trajectory, neighbours, dim)) return {dim, finding};
  }
  return like_noise(finding, dims.front());
}

}  // namespace

bool neighbours_stay_together(const Trajectory& trajectory, const Neighbours& neighbours, std::size_t dim) {
  const std::size_t soon = 2 * trajectory.scales.correlation;
  // Oscillating noise can be foretold roughly for many periods, over which chaos may be lost too. But only
  // chaos can be foretold sharply at first.
  return forecast_error(trajectory, neighbours, dim, soon) < sharp_forecast_error ||
         forecast_error(trajectory, neighbours, dim, std::max(soon, trajectory.scales.memory)) <
             tolerated_forecast_error;
}

Estimate like_noise(const std::string& finding, std::size_t dim) {
  return {std::nullopt,
          fmt::format(
              "nothing saturates reliably: {} in dimension {}, but neighbours part as fast as those of noise",
              finding, dim)};
}

Estimate by_false_neighbours(const Trajectory& trajectory, const Neighbours& euclidean,
                             std::vector<DimCurves>& curves) {
  std::vector<std::size_t> unfolded;
  for (DimCurves& step : curves) {
    step.false_neighbours = false_share(trajectory, euclidean, step.dim);
    if (step.false_neighbours < tolerated_false_share) unfolded.push_back(step.dim);
  }
  const double percent = 100 * tolerated_false_share;
  if (unfolded.empty()) {
    return {std::nullopt,
            fmt::format("nothing saturates: false neighbours stay above {:g}% up to dimension {}", percent,
                        curves.size())};
  }
  return first_unlike_noise(trajectory, euclidean, unfolded,
                            fmt::format("false neighbours fall below {:g}%", percent));
}

Estimate by_cao(const Trajectory& trajectory, const Neighbours& maximum, std::vector<DimCurves>& curves) {
  std::vector<std::size_t> level;
  CaoMeans lower = cao_means(trajectory.vectors, maximum, 1);
  for (std::size_t dim = 1; dim < curves.size(); ++dim) {
    const CaoMeans higher = cao_means(trajectory.vectors, maximum, dim + 1);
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
  return first_unlike_noise(trajectory, maximum, level, "E1 levels off");
}

}  // namespace clrecur::embedding
