#pragma once

#include <cstddef>

#include "clrecur/embedding.hpp"
#include "embedding/delay.hpp"
#include "embedding/pairs.hpp"

namespace clrecur::embedding {

/// What neighbours are judged by.
struct Trajectory {
  const Samples& samples;
  const Vectors& vectors;
  TimeScales scales;
};

/// Every method's curve can level off for smooth noise too. That is told apart by its neighbours, which are
/// as far from each other as any two vectors once the autocorrelation has died down.
bool neighbours_stay_together(const Trajectory& trajectory, const Neighbours& neighbours, std::size_t dim);

/// The answer in place of a `finding` in a dimension whose neighbours do not stay together.
Estimate like_noise(const std::string& finding, std::size_t dim);

/// Also fills in each dimension's `false_neighbours`.
Estimate by_false_neighbours(const Trajectory& trajectory, const Neighbours& euclidean,
                             std::vector<DimCurves>& curves);

/// Also fills in each dimension's `cao_e1` and `cao_e2`.
Estimate by_cao(const Trajectory& trajectory, const Neighbours& maximum, std::vector<DimCurves>& curves);

}  // namespace clrecur::embedding
