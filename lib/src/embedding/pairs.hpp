#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clrecur/rqa_spec.hpp"
#include "embedding/distance_bins.hpp"
#include "embedding/vectors.hpp"
#include "primitives/values.hpp"
#include "runtime/stream.hpp"

// The two passes over all pairs of vectors. The host and the device give equal integers.
namespace clrecur::embedding {

/// By dimension less 1, then by bin: the pairs outside the Theiler window whose maximum distance lies there.
using DistanceCounts = std::vector<std::vector<std::uint64_t>>;

/// By dimension less 1, then by vector: the nearest one outside the Theiler window that is not at distance 0.
/// The lowest index wins a tie.
using Neighbours = std::vector<std::vector<std::uint32_t>>;
inline constexpr std::uint32_t no_neighbour = 0xffffffff;

/// The host counts each pair in each dimension, or finds where along a diagonal each distance is the peak.
enum class Counting { cheaper, by_pairs, by_peaks };
/// The highest dimension whose peaks can be counted.
inline constexpr std::size_t most_peak_dims = 25;

DistanceCounts count_distances_on_host(runtime::Stream& stream, const Samples& samples,
                                       const Vectors& vectors, Counting counting = Counting::cheaper);
/// `metric` is euclidean or maximum.
Neighbours find_neighbours_on_host(runtime::Stream& stream, const Vectors& vectors, Metric metric);

/// The kernels for vectors on the device. In the shape for GPUs, a work item owns one vector and shares a
/// histogram with its group; in that for CPUs it owns eight and works alone. The stream and the vectors must
/// outlive it.
class DevicePairs {
 public:
  DevicePairs(runtime::Stream& stream, const DeviceVectors& vectors,
              primitives::KernelShape shape = primitives::KernelShape::automatic);

  DistanceCounts count_distances();
  /// As Neighbours, with `stride()` values for each dimension. They count from 1, and 0 is none.
  runtime::Buffer find_neighbours(Metric metric);
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  [[nodiscard]] runtime::Grid grid(const runtime::Kernel& kernel, std::size_t rows) const;

  runtime::Stream& stream_;
  const DeviceVectors& vectors_;
  std::size_t dims_;
  std::size_t components_;
  std::size_t lanes_;
  /// The vectors in whole work items.
  std::size_t stride_;
  /// The most columns that an item takes in one launch.
  std::size_t tile_;
  runtime::Source source_;
};

}  // namespace clrecur::embedding
