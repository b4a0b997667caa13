#pragma once

#include <cstddef>
#include <vector>

#include "clrecur/hmm.hpp"
#include "hmm/excerpt.hpp"

// A variance that shrinks onto one value makes the likelihood grow without bound.
namespace clrecur::hmm {

/// For each feature, its values in rising order, each once.
using DistinctValues = std::vector<std::vector<double>>;

DistinctValues distinct_values(const Excerpt& excerpt, std::size_t features);

/// For each feature, the least variance that training may give a model that starts as this one. With no
/// `values`, it is the least that can be computed with.
std::vector<double> variance_floors(const Model& start, const DistinctValues& values, double min_covar);

struct Collapse {
  /// The log-likelihood that is owed to variances below what the values can show.
  double gain = 0;
  /// Whether a Gaussian has no spread at all, or too few steps to have one.
  bool is_whole = false;
};

Collapse find_collapse(const Model& start, const Fit& fit, const std::vector<double>& visits,
                       const DistinctValues& values);

}  // namespace clrecur::hmm
