#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "recurrence/device/plots.hpp"

namespace clrecur::runtime {
class Pacer;
}

namespace clrecur::recurrence {

/// Past this, unrolling the cells of a word costs more in compile time and instruction cache than it gains.
inline constexpr std::size_t max_components_for_unrolled_cells = 12;

/// `upper_diagonals` are those of a symmetric plot above its band, which is at least 1.
enum class Lines { verticals, diagonals, upper_diagonals };

struct WalkShape {
  Lines lines = Lines::verticals;
  std::size_t band = 0;
  std::span<const Embedding> embeddings;  ///< those that the kernel takes keys of
  std::size_t local_bytes = 0;            ///< what the kernel needs beside the tiles
  /// What a line carries from one launch to the next. With nothing, its steps are walked in parallel too.
  std::size_t carry_bytes = 0;
  LineRange range;  ///< the lines that for_each_range covers
  /// Whether the kernel has one limit for each task, and scales its tiles by that limit's `scale` if asked
  /// to.
  bool can_fold_gain = false;
  /// Unless it is 0, lines are ranks of rows, in groups of the clusters' shape with so many sets for each
  /// item.
  std::size_t cluster_sets = 0;
};

/// The lines and steps of a launch, for some tasks.
struct WalkRange {
  std::size_t first_task = 0;
  std::size_t tasks = 1;
  std::int64_t first_line = 0;
  std::int64_t end_line = 0;
  std::int64_t first_step = 0;
  std::int64_t end_step = 0;
};

/// A kernel that starts with WALK_PARAMETERS, and the slicing of its work into launches.
class Walker {
 public:
  /// A program as far as decide.cl, to which the caller adds its kernel.
  static runtime::Source source(std::string name, const DeviceTasks& tasks, const WalkShape& shape,
                                Tier tier);

  /// Whether the baked walk takes the way of shared_samples.cl, whose cost hardly grows with the dimension.
  static bool shares_comparisons(const Tuning& tuning, const WalkShape& shape);

  /// What the choice of a tier needs to know of the walk.
  static Pass pass(const ResidentJob& resident, Tasks tasks, const WalkShape& shape);

  /// Takes the tier that suits the walk.
  Walker(const DeviceTasks& tasks, const WalkShape& shape, const Recipe& recipe, const char* kernel_name);
  Walker(const DeviceTasks& tasks, const WalkShape& shape, const runtime::Source& source,
         const char* kernel_name);

  /// Pacer's units for one cell.
  [[nodiscard]] double cell_work() const { return cell_work_; }

  /// Of a work group.
  [[nodiscard]] std::size_t group_lines() const { return group_lines_; }

  /// Another kernel of the same program.
  [[nodiscard]] runtime::Kernel other_kernel(const char* name) const;

  void launch(const WalkRange& range, Arguments arguments) const;

  /// Calls `walk` for ranges that cover every task once, in launches of about 100 ms. `carry` is null where a
  /// range holds whole lines.
  using RangeCallback = std::function<void(const WalkRange& range, const runtime::Buffer& carry)>;
  void for_each_range(std::string_view stage, const RangeCallback& walk) const;

 private:
  [[nodiscard]] WalkRange whole(std::size_t task) const;
  [[nodiscard]] double cells_in(const WalkRange& range) const;
  [[nodiscard]] std::size_t launch_cells(const runtime::Pacer& pacer) const;
  std::size_t walk_whole_tasks(std::size_t first, runtime::Pacer& pacer, const RangeCallback& walk) const;
  void walk_in_slices(std::size_t task, runtime::Pacer& pacer, const RangeCallback& walk) const;

  const DeviceTasks& tasks_;
  const Tuning& tuning_;
  WalkShape shape_;
  GroupKernel kernel_;
  std::size_t group_lines_;
  double cell_work_ = 0;
};

}  // namespace clrecur::recurrence
