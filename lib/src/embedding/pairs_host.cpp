#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "base/arithmetic.hpp"
#include "embedding/block_kernels.hpp"
#include "embedding/pairs.hpp"
#include "runtime/threads.hpp"

namespace clrecur::embedding {
namespace {

/// The vectors in some order, as the kernels read them.
class VectorBlocks {
 public:
  VectorBlocks(const Vectors& vectors, const std::vector<std::uint32_t>& order)
      : vectors_(vectors),
        components_(std::size_t{vectors.embedding.dims} * vectors.embedding.channels),
        values_(base::round_up(vectors.size(), block_vectors) * components_) {
    for (std::size_t j = 0; j < order.size(); ++j) {
      for (std::size_t component = 0; component < components_; ++component) {
        values_[(j / block_vectors * components_ + component) * block_vectors + j % block_vectors] =
            vectors.row(order[j])[component];
      }
    }
  }

  /// Of all pairs, as run_ranges counts them.
  [[nodiscard]] double operations() const {
    return std::pow(static_cast<double>(vectors_.size()), 2) * static_cast<double>(components_) / 3;
  }

  /// Of vector i with the block that begins at the place `first`.
  [[nodiscard]] BlockPairs pairs(std::size_t i, std::size_t first) const {
    return {vectors_.row(i), &values_[first * components_], vectors_.embedding.dims,
            vectors_.embedding.channels};
  }

 private:
  const Vectors& vectors_;
  std::size_t components_;
  std::vector<float> values_;
};

std::vector<std::uint32_t> in_order_of_time(const Vectors& vectors) {
  std::vector<std::uint32_t> order(vectors.size());
  std::iota(order.begin(), order.end(), 0U);
  return order;
}

/// With the vectors sorted by their first component, a search can end once that alone is too far.
class NeighbourSearch {
 public:
  NeighbourSearch(const Vectors& vectors, Metric metric)
      : vectors_(vectors), metric_(metric), order_(sorted(vectors)), blocks_(vectors, order_) {
    for (std::size_t first = 0; first < order_.size(); first += block_vectors)
      earliest_.push_back(std::ranges::min(block_at(first)));
  }

  [[nodiscard]] double operations() const { return blocks_.operations(); }

  /// Sets the neighbours of the vector at this place in the order.
  void search(std::size_t place, Neighbours& neighbours) const {
    const std::size_t dims = vectors_.embedding.dims;
    Found found{order_[place], std::vector(dims, std::numeric_limits<float>::infinity()),
                std::vector(dims, no_neighbour), std::vector<float>(dims)};
    const auto is_in_reach = [&](std::size_t other) {
      return grown(0, *vectors_.row(found.own) - *vectors_.row(order_[other])) <= found.reach;
    };
    std::size_t below = place / block_vectors * block_vectors;
    for (std::size_t above = below;;) {
      const bool goes_up = above < order_.size() && (above <= place || is_in_reach(above));
      if (goes_up) search_block(std::exchange(above, above + block_vectors), found);
      const bool goes_down = below > 0 && is_in_reach(below - 1);
      if (goes_down) search_block(below -= block_vectors, found);
      if (!goes_up && !goes_down) break;
    }
    for (std::size_t dim = 0; dim < dims; ++dim) neighbours[dim][found.own] = found.nearest[dim];
  }

 private:
  struct Found {
    std::uint32_t own;
    // These are by dimension.
    std::vector<float> distances;
    std::vector<std::uint32_t> nearest;
    std::vector<float> bounds;
    float reach = std::numeric_limits<float>::infinity();  // the greatest of the distances
  };

  static std::vector<std::uint32_t> sorted(const Vectors& vectors) {
    std::vector<std::uint32_t> order = in_order_of_time(vectors);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t j) { return *vectors.row(j); });
    return order;
  }

  [[nodiscard]] std::span<const std::uint32_t> block_at(std::size_t first) const {
    return std::span(order_).subspan(first, std::min(block_vectors, order_.size() - first));
  }

  [[nodiscard]] float grown(float distance, float gap) const {
    return metric_ == Metric::euclidean ? distance + gap * gap : std::max(distance, std::abs(gap));
  }

  void search_block(std::size_t first, Found& found) const {
    // A block of later vectors cannot win a tie, so its bound is the next float32 down.
    for (std::size_t dim = 0; dim < found.bounds.size(); ++dim) {
      const std::uint32_t is_later = earliest_[first / block_vectors] > found.nearest[dim] ? 1 : 0;
      found.bounds[dim] = std::bit_cast<float>(std::bit_cast<std::uint32_t>(found.distances[dim]) - is_later);
    }
    const std::span block = block_at(first);
    std::uint64_t near = kernels_.near_pairs(blocks_.pairs(found.own, first), metric_, found.bounds.data());
    for (near &= ~std::uint64_t{0} >> (block_vectors - block.size()); near != 0; near &= near - 1)
      consider(block[static_cast<std::size_t>(std::countr_zero(near))], found);
  }

  void consider(std::uint32_t j, Found& found) const {
    if (j >= vectors_.window_begin[found.own] && j < vectors_.window_end[found.own]) return;
    const float* own = vectors_.row(found.own);
    const float* other = vectors_.row(j);
    float distance = 0;
    found.reach = 0;
    for (std::size_t dim = 0; dim < found.distances.size(); ++dim) {
      for (std::size_t channel = 0; channel < vectors_.embedding.channels; ++channel)
        distance = grown(distance, *own++ - *other++);
      auto best = std::tie(found.distances[dim], found.nearest[dim]);
      if (distance > 0 && std::tuple(distance, j) < best) best = std::tuple(distance, j);
      found.reach = std::max(found.reach, found.distances[dim]);
    }
  }

  const Vectors& vectors_;
  Metric metric_;
  BlockKernels kernels_ = best_block_kernels();
  std::vector<std::uint32_t> order_;
  VectorBlocks blocks_;
  std::vector<std::uint32_t> earliest_;  // of each block's vectors
};

}  // namespace

DistanceCounts count_distances_on_host(runtime::Stream& stream, const Vectors& vectors) {
  // Counting takes most of the time, so two dimensions share a table, and a pair is counted once for both.
  constexpr std::size_t table_size = radius_count * radius_count;
  const std::size_t dims = vectors.embedding.dims;
  const std::size_t tables = base::divide_up(dims, 2);
  const BlockKernels kernels = best_block_kernels();
  const VectorBlocks blocks(vectors, in_order_of_time(vectors));
  std::vector<std::vector<std::uint64_t>> by_thread(
      runtime::threads_for(stream, vectors.size(), blocks.operations()));
  runtime::run_ranges(
      stream, "correlation sums", vectors.size(), blocks.operations(), [&](const runtime::UnitRange& range) {
        by_thread[range.thread].resize(tables * table_size);
        std::uint64_t* const own = by_thread[range.thread].data();
        std::vector<std::uint32_t> bins(tables * block_vectors);
        for (std::size_t unit = range.first; unit < range.end; ++unit) {
          // Long and short rows take turns, which keeps the progress even.
          const std::size_t i = unit % 2 == 0 ? unit / 2 : vectors.size() - 1 - unit / 2;
          for (std::size_t first = 0; first < vectors.window_begin[i]; first += block_vectors) {
            kernels.paired_bins(blocks.pairs(i, first), bins.data());
            const std::size_t count = std::min(block_vectors, vectors.window_begin[i] - first);
            // Neighbouring pairs mostly share a counter, so the tables take turns.
            for (std::size_t j = 0; j < count; ++j) {
              for (std::size_t table = 0, end = bins.size() / block_vectors; table < end; ++table)
                ++own[table * table_size + bins[table * block_vectors + j]];
            }
          }
        }
      });
  DistanceCounts counts(2 * tables, std::vector<std::uint64_t>(radius_count));
  for (const std::vector<std::uint64_t>& own : by_thread) {
    for (std::size_t place = 0; place < own.size(); ++place) {
      counts[place / table_size * 2][place % table_size / radius_count] += own[place];
      counts[place / table_size * 2 + 1][place % radius_count] += own[place];
    }
  }
  counts.resize(dims);
  return counts;
}

Neighbours find_neighbours_on_host(runtime::Stream& stream, const Vectors& vectors, Metric metric) {
  const NeighbourSearch search(vectors, metric);
  Neighbours neighbours(vectors.embedding.dims, std::vector<std::uint32_t>(vectors.size()));
  runtime::run_ranges(stream, "neighbours", vectors.size(), search.operations(),
                      [&](const runtime::UnitRange& range) {
                        for (std::size_t place = range.first; place < range.end; ++place)
                          search.search(place, neighbours);
                      });
  return neighbours;
}

}  // namespace clrecur::embedding
