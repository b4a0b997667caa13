#pragma once

#include <cstddef>

#include "clrecur/context.hpp"

namespace clrecur::recurrence {

/// Compiler options that cannot change a result.
enum class Compilation { plain, no_signed_zeros, few_registers };

/// What the kernels know as constants.
enum class Baking {
  structure,      ///< the baked tier of tiers.hpp
  nothing,        ///< the general tier
  when_repaid,    ///< either, as suits each pass
  threshold_too,  ///< there to be measured, and right only for the lines of one plot of one series
};

/// The shape of the kernels. It changes their speed and never their results.
struct Tuning {
  // Walks.
  std::size_t lanes = 2;    ///< lines for each work item: 2, 4, 8 or 16
  std::size_t group = 128;  ///< work items in a group; fewer where a kernel cannot have as many
  InputPath input = InputPath::local;
  std::size_t tile = 512;           ///< steps between refills of local memory, a multiple of 32
  std::size_t unrolled_cells = 32;  ///< of a word, where vectors are short
  std::size_t cull_block = 0;  ///< cells that are skipped together if they are far: 8, 16, or 0 for never
  std::size_t counted_lengths = 2;  ///< runs up to this length are counted by their bits
  Compilation compilation = Compilation::plain;
  /// From this dimension on, diagonals under the maximum metric share their comparisons.
  std::size_t min_shared_dim = 3;

  // Verticals by clusters.
  bool clusters = true;
  std::size_t cluster_lanes = 2;
  std::size_t cluster_sets = 1;  ///< vectors of rows for each work item
  std::size_t cluster_group = 128;
  std::size_t cluster_tile = 256;
  std::size_t cluster_counted_lengths = 1;
  std::size_t min_cluster_rows = 16384;

  // Shortcuts for plots with at least so many rows and columns.
  std::size_t min_long_rows = 100'000;
  std::size_t min_stored_rows = 65536;
  /// The cost of a word that tubes leave live, against that of a word of a plain walk.
  double tube_cost = 2.2;

  // These follow from the device.
  std::size_t short_lines = 1024;  ///< lengths that are counted in local memory
  std::size_t busy_groups = 1;     ///< work groups that keep the whole device busy
  std::size_t strip_bytes = std::size_t{64} << 20;
  std::size_t stored_bytes = 0;  ///< for the words of a strip of rows
  /// Steps in a launch, a multiple of 32. A group's cells in one launch must fit its 32-bit counters.
  std::size_t max_steps = std::size_t{1} << 21;
  /// Of short vectors. It keeps a launch to seconds even if all its cells are suddenly doubtful.
  std::size_t max_launch_cells = 1;
  std::size_t max_image_texels = 0;
  bool native_float64 = true;
  bool builds_beside = false;  ///< whether the compiler can run while kernels do, and not on their cores

  Baking baking = Baking::structure;

  bool operator==(const Tuning&) const = default;
  [[nodiscard]] bool culls() const { return cull_block > 0 && input == InputPath::buffer; }
  [[nodiscard]] std::size_t group_lines() const { return lanes * group; }
  [[nodiscard]] std::size_t cluster_rows() const { return cluster_lanes * cluster_sets * cluster_group; }
};

/// What is built in for this very device, or else for its vendor, or else for its kind.
Tuning default_tuning(const DeviceInfo& device, InputPath input);

/// With groups that the device can hold, launches that their counters can, and `input` unless that is
/// automatic.
Tuning fitted(Tuning tuning, const DeviceInfo& device, InputPath input = InputPath::automatic);

/// The options of `compilation` for the device's compiler.
const char* compiler_options(Compilation compilation, const DeviceInfo& device);

}  // namespace clrecur::recurrence
