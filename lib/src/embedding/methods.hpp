#pragma once

#include <cstddef>

#include "clrecur/embedding.hpp"
#include "embedding/lag_statistics.hpp"
#include "embedding/trajectory.hpp"

// The methods that choose a delay and a dimension from the sums of either side.
namespace clrecur::embedding {

/// Fills in all but the timings.
DelayResult search_delay(runtime::Stream& stream, const Samples& samples, const LagStatistics& statistics,
                         const EmbedSpec& spec);

/// How far chance may move an estimate of mutual information from one lag to another.
double information_jitter(double information, std::size_t samples);

/// In samples.
struct TimeScales {
  /// Where the autocorrelation has fallen to 1/e of its value at lag 1, which unlike that at lag 0 holds no
  /// measurement noise.
  std::size_t correlation;
  /// Where the swings of an oscillating autocorrelation have died down. Without any, or if they last, it is
  /// `correlation`.
  std::size_t memory;
};

TimeScales time_scales(const Samples& samples, const LagStatistics& statistics,
                       const std::vector<double>& autocorrelation);

/// Completes a result that holds the spec and the delay, but for its timings.
void search_dim(runtime::Stream& stream, const Samples& samples, TimeScales scales, EmbedResult& result);

/// Fills in the radii, each dimension's correlation sums, slopes and scaling region, and from them
/// `dim_by_correlation` and `correlation_dimension`.
void analyse_correlation(const DistanceCounts& counts, const Samples& samples, EmbedResult& result);

/// Every method's curve can level off for smooth noise too. That is told apart by its neighbours, which are
/// as far from each other as any two vectors once the autocorrelation has died down.
bool neighbours_stay_together(Trajectory& trajectory, TimeScales scales, Metric metric, std::size_t dim);

/// The answer in place of a `finding` in a dimension whose neighbours do not stay together.
Estimate like_noise(const std::string& finding, std::size_t dim);

/// Fills in each dimension's `false_neighbours`.
void measure_false_neighbours(Trajectory& trajectory, const Samples& samples, std::vector<DimCurves>& curves);

/// Measures them first.
Estimate by_false_neighbours(Trajectory& trajectory, TimeScales scales, const Samples& samples,
                             std::vector<DimCurves>& curves);

/// Also fills in each dimension's `cao_e1` and `cao_e2`.
Estimate by_cao(Trajectory& trajectory, TimeScales scales, std::vector<DimCurves>& curves);

/// The result's `dim`, or else what its delay curves and its false neighbours support best.
Estimate best_supported_dim(const EmbedResult& result);

}  // namespace clrecur::embedding
