#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "clrecur/rqa_spec.hpp"
#include "embedding/vectors.hpp"
#include "runtime/stream.hpp"

// The two passes over all pairs of vectors. The host twin and the device give equal integers.
namespace clrecur::embedding {

/// Radii are the float32 numbers with two bits of mantissa, so a distance's leading bits are its bin.
inline constexpr std::size_t radii_per_octave = 4;
inline constexpr int bin_shift = 21;
inline constexpr std::size_t radius_count = 24 * radii_per_octave;
/// The leading bits of the lowest bin, which holds all smaller distances too.
inline constexpr std::uint32_t first_bin = (std::bit_cast<std::uint32_t>(1.0F) >> bin_shift) - radius_count;

/// The upper edge of a bin; that of the last is 1.
constexpr float bin_radius(std::size_t bin) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(first_bin + bin + 1) << bin_shift);
}

/// By dimension less 1, then by bin: the pairs outside the Theiler window whose maximum distance lies there.
using DistanceCounts = std::vector<std::vector<std::uint64_t>>;

/// By dimension less 1, then by vector: the nearest one outside the Theiler window that is not at distance 0.
/// The lowest index wins a tie.
using Neighbours = std::vector<std::vector<std::uint32_t>>;
inline constexpr std::uint32_t no_neighbour = 0xffffffff;

DistanceCounts count_distances_on_host(runtime::Stream& stream, const Vectors& vectors);
/// `metric` is euclidean or maximum.
Neighbours find_neighbours_on_host(runtime::Stream& stream, const Vectors& vectors, Metric metric);

/// A work item owns one vector and shares a histogram with its group, or owns eight and works alone.
enum class KernelShape { gpu, cpu };

/// Vectors that have been uploaded, and the kernels for them. The stream and the vectors must outlive it.
class DevicePairs {
 public:
  DevicePairs(runtime::Stream& stream, const Vectors& vectors, KernelShape shape);

  DistanceCounts count_distances();
  Neighbours find_neighbours(Metric metric);

 private:
  [[nodiscard]] runtime::Grid grid(const runtime::Kernel& kernel, std::size_t rows) const;

  runtime::Stream& stream_;
  const Vectors& host_vectors_;
  std::size_t vectors_;
  std::size_t dims_;
  std::size_t components_;
  std::size_t lanes_;
  /// `vectors_` in whole work items.
  std::size_t stride_;
  /// The most columns that an item takes in one launch.
  std::size_t tile_;
  /// Of the histogram in local memory; 0 if not even one fits.
  std::size_t copies_;
  runtime::Source source_;
  runtime::Buffer rows_;
  runtime::Buffer window_begin_;
  runtime::Buffer window_end_;
};

}  // namespace clrecur::embedding
