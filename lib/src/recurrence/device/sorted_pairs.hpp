#pragma once

#include <string_view>

#include "recurrence/device/curve.hpp"
#include "recurrence/device/walk.hpp"

namespace clrecur::recurrence {

/// Counts cells by their distance alone, with both rows and columns sorted in space (sorted_pairs.cl). It
/// takes the same cells as a walk of `shape` does.
class SortedPairs {
 public:
  /// Whether the walk takes whole triangles or plots, and they are large enough to repay the sorting and the
  /// programs. `most_limits` is 0 for the passes of a bracket.
  static bool suit(const DeviceTasks& tasks, const WalkShape& shape, std::size_t most_limits);

  /// The tasks must outlive it.
  SortedPairs(const DeviceTasks& tasks, const WalkShape& shape, std::size_t most_limits);

  /// The arguments are the kernel's TALLY_PARAMETERS.
  void count(std::string_view stage, const runtime::Buffer& limits, std::uint32_t size,
             const runtime::Buffer& output) const;

 private:
  Walker walker_;
  std::size_t row_pitch_ = 0;
  runtime::Buffer row_order_;
  SortedColumns columns_;
  runtime::Buffer used_;
};

}  // namespace clrecur::recurrence
