#include <algorithm>
#include <cmath>
#include <limits>

#include "base/arithmetic.hpp"
#include "embedding/pairs.hpp"

namespace clrecur::embedding {
namespace {

/// Calls `visit(dim - 1, distance)` for each dimension in turn. The euclidean distance is left squared.
template <class Visit>
void for_each_distance(const Vectors& vectors, std::size_t i, std::size_t j, Metric metric, Visit visit) {
  const float* a = vectors.row(i);
  const float* b = vectors.row(j);
  const std::size_t dims = vectors.embedding.dims;
  const std::size_t channels = vectors.embedding.channels;
  float distance = 0;
  for (std::size_t dim = 0; dim < dims; ++dim) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const float difference = *a++ - *b++;
      distance = metric == Metric::euclidean ? distance + difference * difference
                                             : std::max(distance, std::abs(difference));
    }
    visit(dim, distance);
  }
}

}  // namespace

DistanceCounts count_distances_on_host(runtime::Stream& stream, const Vectors& vectors) {
  DistanceCounts counts(vectors.embedding.dims, std::vector<std::uint64_t>(radius_count));
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    stream.progress("correlation sums", base::ratio(i * i, vectors.size() * vectors.size()));
    for (std::size_t j = 0; j < vectors.window_begin[i]; ++j) {
      for_each_distance(vectors, i, j, Metric::maximum, [&](std::size_t dim, float distance) {
        ++counts[dim][std::max(std::bit_cast<std::uint32_t>(distance) >> bin_shift, first_bin) - first_bin];
      });
    }
  }
  return counts;
}

Neighbours find_neighbours_on_host(runtime::Stream& stream, const Vectors& vectors, Metric metric) {
  Neighbours neighbours(vectors.embedding.dims, std::vector<std::uint32_t>(vectors.size(), no_neighbour));
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    stream.progress("neighbours", base::ratio(i, vectors.size()));
    std::vector<float> nearest(vectors.embedding.dims, std::numeric_limits<float>::infinity());
    for (std::uint32_t j = 0; j < vectors.size(); ++j) {
      if (j >= vectors.window_begin[i] && j < vectors.window_end[i]) continue;
      for_each_distance(vectors, i, j, metric, [&](std::size_t dim, float distance) {
        if (distance >= nearest[dim] || distance == 0) return;
        nearest[dim] = distance;
        neighbours[dim][i] = j;
      });
    }
  }
  return neighbours;
}

}  // namespace clrecur::embedding
