#pragma once

#include <cstddef>
#include <cstdint>

#include "clrecur/rqa_spec.hpp"
#include "embedding/box_tree.hpp"
#include "embedding/distance_bins.hpp"

// The host's inner loops over pairs of vectors, in the widest vectors that the CPU has.
namespace clrecur::embedding {

/// Kernels take whole blocks, so their arrays have room for one more.
inline constexpr std::size_t block_vectors = 64;

/// The bins of distances, and then that of 1 and more, which only a missing sample reaches.
inline constexpr std::size_t bin_slots = radius_count + 1;

/// The pairs of one vector with those of a block, which holds one component after another.
struct BlockPairs {
  const float* own;
  const float* others;
  std::size_t dims;
  std::size_t channels;
};

/// Two stretches of samples, with each channel `pitch` after the one before.
struct SamplePairs {
  const float* own;
  const float* others;
  std::size_t channels;
  std::size_t pitch;
};

/// The search for one vector's neighbours in the dimensions from `first_dim` to `last_dim`.
struct Probe {
  const float* own;
  std::size_t first_dim;
  std::size_t last_dim;
  std::size_t channels;
  std::uint32_t window_begin;
  std::uint32_t window_end;
  /// For each of those dimensions, the best so far. Euclidean distances are left squared.
  float* distances;
  std::uint32_t* nearest;
};

struct NearKernels {
  /// Takes the vectors of a leaf that are better.
  void (*improve)(const Probe& probe, const float* values, const std::uint32_t* vectors);
  /// The boxes of a node that can hold such a vector.
  FanMask (*reach)(const Probe& probe, const float* boxes);
};

struct BlockKernels {
  /// Writes a row of `block_vectors` for each two dimensions: the bin of the maximum distance in the first of
  /// them times `bin_slots`, plus that in the second.
  void (*paired_bins)(const BlockPairs& pairs, std::uint32_t* bins);
  void (*sample_bins)(const SamplePairs& pairs, std::size_t count, std::int8_t* bins);
  /// Looks up to `dims` - 1 steps of `delay` to either side of each bin. It writes (bin * dims + before) *
  /// dims + after, where `before` bins in a row are no greater, and `after` in a row are less.
  void (*peaks)(const std::int8_t* bins, std::size_t count, std::size_t dims, std::size_t delay,
                std::uint16_t* codes);
  NearKernels euclidean;
  NearKernels maximum;
};

BlockKernels best_block_kernels();

}  // namespace clrecur::embedding
