#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>
#include <span>

#include "base/arithmetic.hpp"
#include "embedding/pairs.hpp"
#include "runtime/threads.hpp"

namespace clrecur::embedding {
namespace {

/// The vectors in blocks that hold one component after another, so that compilers vectorise their loops.
class VectorBlocks {
 public:
  static constexpr std::size_t size = 64;
  using Distances = std::array<float, size>;

  explicit VectorBlocks(const Vectors& vectors)
      : vectors_(vectors),
        components_(std::size_t{vectors.embedding.dims} * vectors.embedding.channels),
        values_(base::round_up(vectors.size(), size) * components_) {
    for (std::size_t j = 0; j < vectors.size(); ++j) {
      for (std::size_t component = 0; component < components_; ++component)
        values_[(j / size * components_ + component) * size + j % size] = vectors.row(j)[component];
    }
  }

  /// Of all pairs, as run_ranges counts them.
  [[nodiscard]] double operations() const {
    return std::pow(static_cast<double>(vectors_.size()), 2) * static_cast<double>(components_);
  }

  /// Calls `visit(dim - 1, distances)` for each dimension in turn, with the distances of vector i from the
  /// block that begins with the vector `first`. The euclidean distance is left squared.
  template <class Visit>
  void for_each_dim(std::size_t i, std::size_t first, Metric metric, Visit visit) const {
    const float* own = vectors_.row(i);
    const float* others = &values_[first * components_];
    Distances block{};
    float* distances = block.data();
    for (std::size_t dim = 0; dim < vectors_.embedding.dims; ++dim) {
      for (std::size_t channel = 0; channel < vectors_.embedding.channels; ++channel, others += size) {
        const float value = *own++;
        if (metric == Metric::euclidean) {
          for (std::size_t j = 0; j < size; ++j) distances[j] += (value - others[j]) * (value - others[j]);
        } else {
          for (std::size_t j = 0; j < size; ++j) {
            // GCC does not vectorise std::max here.
            const float known = distances[j];
            const float gap = std::abs(value - others[j]);
            distances[j] = known > gap ? known : gap;
          }
        }
      }
      visit(dim, distances);
    }
  }

 private:
  const Vectors& vectors_;
  std::size_t components_;
  std::vector<float> values_;
};

}  // namespace

DistanceCounts count_distances_on_host(runtime::Stream& stream, const Vectors& vectors) {
  // Neighbouring pairs mostly share a bin, and would wait for each other at a single counter.
  constexpr std::size_t copies = 4;
  const VectorBlocks blocks(vectors);
  DistanceCounts counts(vectors.embedding.dims, std::vector<std::uint64_t>(radius_count));
  std::mutex counts_mutex;
  runtime::run_ranges(
      stream, "correlation sums", vectors.size(), blocks.operations(), [&](const runtime::UnitRange& range) {
        std::vector<std::uint64_t> own(counts.size() * radius_count * copies);
        for (std::size_t unit = range.first; unit < range.end; ++unit) {
          // Long and short rows take turns, which keeps the progress even.
          const std::size_t i = unit % 2 == 0 ? unit / 2 : vectors.size() - 1 - unit / 2;
          for (std::size_t first = 0; first < vectors.window_begin[i]; first += VectorBlocks::size) {
            const std::size_t count = std::min(VectorBlocks::size, vectors.window_begin[i] - first);
            blocks.for_each_dim(i, first, Metric::maximum, [&](std::size_t dim, const float* distances) {
              std::uint32_t places[VectorBlocks::size];
              for (std::uint32_t j = 0; j < VectorBlocks::size; ++j) {
                const std::uint32_t bin = std::bit_cast<std::uint32_t>(distances[j]) >> bin_shift;
                places[j] = (bin > first_bin ? bin - first_bin : 0) * copies + j % copies;
              }
              std::uint64_t* bins = &own[dim * radius_count * copies];
              for (const std::uint32_t place : std::span(places, count)) ++bins[place];
            });
          }
        }
        const std::lock_guard lock(counts_mutex);
        for (std::size_t place = 0; place < own.size(); ++place)
          counts[place / copies / radius_count][place / copies % radius_count] += own[place];
      });
  return counts;
}

Neighbours find_neighbours_on_host(runtime::Stream& stream, const Vectors& vectors, Metric metric) {
  const VectorBlocks blocks(vectors);
  Neighbours neighbours(vectors.embedding.dims, std::vector<std::uint32_t>(vectors.size(), no_neighbour));
  runtime::run_ranges(
      stream, "neighbours", vectors.size(), blocks.operations(), [&](const runtime::UnitRange& range) {
        for (std::size_t i = range.first; i < range.end; ++i) {
          std::vector<float> nearest(vectors.embedding.dims, std::numeric_limits<float>::infinity());
          for (std::size_t first = 0; first < vectors.size(); first += VectorBlocks::size) {
            blocks.for_each_dim(i, first, metric, [&](std::size_t dim, const float* distances) {
              float& least = nearest[dim];
              int nearer = 0;
              for (std::size_t j = 0; j < VectorBlocks::size; ++j) nearer += distances[j] < least ? 1 : 0;
              if (nearer == 0) return;
              for (std::size_t j = first; j < std::min(first + VectorBlocks::size, vectors.size()); ++j) {
                const float distance = distances[j - first];
                if (distance >= least || distance == 0 ||
                    (j >= vectors.window_begin[i] && j < vectors.window_end[i]))
                  continue;
                least = distance;
                neighbours[dim][i] = base::uint32(j);
              }
            });
          }
        }
      });
  return neighbours;
}

}  // namespace clrecur::embedding
