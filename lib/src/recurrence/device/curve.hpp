#pragma once

#include <cstdint>
#include <string>

#include "recurrence/device/plots.hpp"

// What the kernels that take vectors in the order of a space-filling curve share. All are baked.
namespace clrecur::recurrence {

/// A work item keeps its rows' components and its cluster's box in registers.
inline constexpr std::size_t max_cluster_components = 32;

/// A program as far as vectors.cl.
runtime::Source curve_source(std::string name, const DeviceTasks& tasks, const Embedding& embedding);

/// A program as far as cluster.cl.
runtime::Source cluster_source(std::string name, const DeviceTasks& tasks, const Embedding& embedding,
                               std::size_t sets);

enum class Side { rows, columns };

/// For each task, the offsets from `first` of `pitch` rows or columns along the curve. Those that are invalid
/// or past the task's end come last.
runtime::Buffer along_curve(const DeviceTasks& tasks, const Embedding& embedding, Side side,
                            std::int32_t first, std::size_t pitch);

/// What blocks.cl makes of each task's columns.
struct SortedColumns {
  /// `gather` is that file's kernel. The pitch is a multiple of 32, and the order may be null.
  SortedColumns(const DeviceTasks& tasks, const Embedding& embedding, const runtime::Kernel& gather,
                std::size_t own_pitch, runtime::Buffer own_order);

  /// Whether there is room for so many columns with all their components.
  static bool fit(const ResidentJob& resident, const Embedding& embedding, std::size_t columns);

  std::size_t pitch;
  runtime::Buffer order;
  runtime::Buffer blocks;
  runtime::Buffer boxes;
};

}  // namespace clrecur::recurrence
