#pragma once

#include <cstddef>
#include <cstdint>

#include "clrecur/rqa_spec.hpp"

// The host's inner loops over pairs of vectors, in the widest vectors that the CPU has.
namespace clrecur::embedding {

inline constexpr std::size_t block_vectors = 64;

/// The pairs of one vector with those of a block, which holds one component after another.
struct BlockPairs {
  const float* own;
  const float* others;
  std::size_t dims;
  std::size_t channels;
};

struct BlockKernels {
  /// Writes a row of `block_vectors` for each two dimensions: the bin of the maximum distance in the first of
  /// them times `radius_count`, plus that in the second.
  void (*paired_bins)(const BlockPairs& pairs, std::uint32_t* bins);
  /// A bit for each pair whose distance in some dimension is above 0 and at most that dimension's bound.
  /// Euclidean distances are left squared.
  std::uint64_t (*near_pairs)(const BlockPairs& pairs, Metric metric, const float* bounds);
};

BlockKernels best_block_kernels();

}  // namespace clrecur::embedding
