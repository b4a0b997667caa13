#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "hmm/observations.hpp"
#include "hmm/reals.hpp"

namespace clrecur::hmm {

struct KMeansResult {
  std::vector<double> centres;  ///< by features
  /// Of each feature: around the nearest centre, and around its mean.
  std::vector<double> variances_within;
  std::vector<double> variances;
};

/// k-means with k-means++ seeding on a random selection of the steps, whose features count in units of their
/// deviation: the tightest of `tries` results. It uses the random streams from `first_stream` on, fewer than
/// 2^16. With no tries, random steps are the centres. `given` centres are only measured.
KMeansResult find_centres(const Reals& reals, const Observations& data, std::size_t count, std::size_t tries,
                          std::uint64_t seed, std::uint64_t first_stream, const std::vector<double>& given);

}  // namespace clrecur::hmm
