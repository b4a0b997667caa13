#pragma once

#include <cstddef>

#include "clrecur/embedding.hpp"
#include "embedding/delay.hpp"
#include "embedding/trajectory.hpp"

namespace clrecur::embedding {

/// Every method's curve can level off for smooth noise too. That is told apart by its neighbours, which are
/// as far from each other as any two vectors once the autocorrelation has died down.
bool neighbours_stay_together(Trajectory& trajectory, TimeScales scales, Metric metric, std::size_t dim);

/// The answer in place of a `finding` in a dimension whose neighbours do not stay together.
Estimate like_noise(const std::string& finding, std::size_t dim);

/// Also fills in each dimension's `false_neighbours`.
Estimate by_false_neighbours(Trajectory& trajectory, TimeScales scales, const Samples& samples,
                             std::vector<DimCurves>& curves);

/// Also fills in each dimension's `cao_e1` and `cao_e2`.
Estimate by_cao(Trajectory& trajectory, TimeScales scales, std::vector<DimCurves>& curves);

}  // namespace clrecur::embedding
