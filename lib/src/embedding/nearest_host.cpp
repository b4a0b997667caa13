#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "base/arithmetic.hpp"
#include "embedding/block_kernels.hpp"
#include "embedding/box_tree.hpp"
#include "embedding/pairs.hpp"
#include "runtime/threads.hpp"

namespace clrecur::embedding {
namespace {

/// Dimensions that are searched together, in a tree that is sorted by the components which all of them have.
struct DimGroup {
  std::size_t first;
  std::size_t last;
};

// A tree of its own would suit each dimension best, but similar ones can share most of their work.
std::vector<DimGroup> dim_groups(const Embedding& embedding) {
  // Boxes with more components rule out little.
  constexpr std::size_t most_sorted_components = 12;
  std::vector<DimGroup> groups;
  for (std::size_t last = embedding.dims; last > 0; last = groups.front().first - 1) {
    const std::size_t first =
        std::min(base::divide_up(2 * last, 3), base::divide_up(most_sorted_components, embedding.channels));
    groups.insert(groups.begin(), {first, last});
  }
  return groups;
}

BoxTree<float> tree_of(const Vectors& vectors, DimGroup dims) {
  const Embedding& embedding = vectors.embedding;
  std::vector<std::size_t> offsets(dims.last * embedding.channels);
  std::iota(offsets.begin(), offsets.end(), 0);
  std::vector<std::uint32_t> order(vectors.size());
  std::iota(order.begin(), order.end(), 0U);
  const std::span sorted = std::span(offsets).first(dims.first * embedding.channels);
  sort_in_space<float>(order, {vectors.row(0), embedding.row_length(), sorted}, tree_fan);
  return {{vectors.row(0), embedding.row_length(), offsets}, std::move(order)};
}

// Sets the neighbours of the vectors at some places in the tree.
void search(const Vectors& vectors, const BoxTree<float>& tree, DimGroup dims, const NearKernels& kernels,
            const runtime::UnitRange& range, Neighbours& neighbours) {
  std::vector<float> distances(dims.last - dims.first + 1);
  std::vector<std::uint32_t> nearest(distances.size());
  for (std::size_t place = range.first; place < range.end; ++place) {
    if (place % 256 == 255) range.report(base::ratio(place - range.first, range.end - range.first));
    const std::uint32_t i = tree.order()[place];
    std::ranges::fill(distances, std::numeric_limits<float>::infinity());
    std::ranges::fill(nearest, no_neighbour);
    const Probe probe{vectors.row(i),
                      dims.first,
                      dims.last,
                      vectors.embedding.channels,
                      vectors.window_begin[i],
                      vectors.window_end[i],
                      distances.data(),
                      nearest.data()};
    tree.search(
        place / tree_fan, [&](const float* boxes) { return kernels.reach(probe, boxes); },
        [&](std::size_t leaf) { kernels.improve(probe, tree.values(leaf), tree.vectors(leaf)); });
    for (std::size_t dim = 0; dim < nearest.size(); ++dim) neighbours[dims.first - 1 + dim][i] = nearest[dim];
  }
}

}  // namespace

Neighbours find_neighbours_on_host(runtime::Stream& stream, const Vectors& vectors, Metric metric) {
  const Embedding& embedding = vectors.embedding;
  Neighbours neighbours(embedding.dims, std::vector<std::uint32_t>(vectors.size()));
  if (vectors.size() == 0) return neighbours;
  const NearKernels kernels =
      metric == Metric::euclidean ? best_block_kernels().euclidean : best_block_kernels().maximum;
  for (const DimGroup dims : dim_groups(embedding)) {
    const runtime::Stream::Part part(stream, "neighbours", dims.first - 1, embedding.dims,
                                     dims.last - dims.first + 1);
    const BoxTree<float> tree = tree_of(vectors, dims);
    const double operations = std::pow(static_cast<double>(vectors.size()), 1.5) *
                              static_cast<double>(dims.last * embedding.channels) * 4;
    runtime::run_ranges(
        stream, "neighbours", vectors.size(), operations,
        [&](const runtime::UnitRange& range) { search(vectors, tree, dims, kernels, range, neighbours); });
  }
  return neighbours;
}

}  // namespace clrecur::embedding
