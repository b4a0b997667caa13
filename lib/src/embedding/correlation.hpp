#pragma once

#include "clrecur/embedding.hpp"
#include "embedding/pairs.hpp"
#include "embedding/samples.hpp"

namespace clrecur::embedding {

/// Fills in the radii, each dimension's correlation sums, slopes and scaling region, and from them
/// `dim_by_correlation` and `correlation_dimension`.
void analyse_correlation(const DistanceCounts& counts, const Samples& samples, EmbedResult& result);

}  // namespace clrecur::embedding
