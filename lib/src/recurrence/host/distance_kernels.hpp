#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "embedding/box_tree.hpp"
#include "recurrence/terms/job.hpp"

// The inner loops on exact distances, in float64.
namespace clrecur::recurrence::host {

/// A row's vector, and a bracket of exact keys around it.
struct RowProbe {
  Metric metric;
  std::span<const double> vector;
  double last_below;
  double last_within;
  /// The columns that are not open.
  std::uint32_t band_first;
  std::uint32_t band_size;
};

/// The open cells of a leaf.
struct SiftedLeaf {
  std::uint32_t below;  ///< their number
  embedding::FanMask within;
};

/// Distances in whole units.
struct UnitSum {
  std::uint64_t units = 0;  ///< of those below 2^52 units
  std::size_t small = 0;    ///< their number
  std::size_t cells = 0;    ///< all but NaN
};

struct DistanceKernels {
  /// The distances of the vector at `row` from `count` successive ones.
  void (*distances)(Metric metric, std::span<const std::size_t> offsets, const double* row,
                    const double* columns, std::size_t count, double* found);
  /// A distance is multiplied by both factors, and then rounded. It reads on to the end of a vector.
  UnitSum (*add_units)(std::span<const double> distances, const std::array<double, 2>& factors);

  /// The boxes of a tree's node that can hold a cell up to the bracket's end.
  embedding::FanMask (*reach)(const RowProbe& probe, const double* boxes);
  /// Writes the key of each vector too.
  SiftedLeaf (*sift_leaf)(const RowProbe& probe, const double* values, const std::uint32_t* columns,
                          embedding::FanMask members, double* keys);
};

DistanceKernels best_distance_kernels();

}  // namespace clrecur::recurrence::host
