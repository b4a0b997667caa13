#pragma once

#include <cstddef>

#include "clrecur/embedding.hpp"
#include "embedding/pairs.hpp"

namespace clrecur::embedding {

/// What neighbours are judged by.
struct Trajectory {
  const Samples& samples;
  const Vectors& vectors;
  /// Samples after which noise of the same autocorrelation has forgotten where it was.
  std::size_t horizon;
};

/// Fills in each dimension's `false_neighbours`, and `dim_by_false_neighbours`.
void analyse_false_neighbours(const Trajectory& trajectory, const Neighbours& euclidean, EmbedResult& result);

/// Fills in each dimension's `cao_e1` and `cao_e2`, and `dim_by_cao`.
void analyse_cao(const Trajectory& trajectory, const Neighbours& maximum, EmbedResult& result);

}  // namespace clrecur::embedding
