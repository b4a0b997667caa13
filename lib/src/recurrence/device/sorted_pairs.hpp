#pragma once

#include <string_view>

#include "recurrence/device/walk.hpp"

namespace clrecur::recurrence {

/// Counts cells by their distance alone, with both rows and columns sorted in space (sorted_pairs.cl). It
/// takes the same cells as a walk of `shape` does.
class SortedPairs {
 public:
  /// Whether the walk takes whole triangles or plots, and they are large enough to repay the sorting.
  static bool suit(const ResidentJob& resident, const WalkShape& shape, Tasks tasks);

  /// `most_limits` is 0 for the passes of a bracket.
  SortedPairs(const ResidentJob& resident, const WalkShape& shape, Tasks tasks, std::size_t most_limits);

  /// The arguments are the kernel's TALLY_PARAMETERS.
  void count(std::string_view stage, const runtime::Buffer& limits, std::uint32_t size,
             const runtime::Buffer& output) const;

 private:
  DeviceTasks tasks_;
  Walker walker_;
  std::size_t row_pitch_ = 0;
  std::size_t column_pitch_ = 0;
  runtime::Buffer row_order_;
  runtime::Buffer column_order_;
  runtime::Buffer blocks_;
  runtime::Buffer boxes_;
  runtime::Buffer used_;
};

}  // namespace clrecur::recurrence
