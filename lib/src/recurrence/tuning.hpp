#pragma once

#include <cstddef>

#include "clrecur/context.hpp"

namespace clrecur::recurrence {

/// The shape of the kernels. It changes their speed and never their results.
struct Tuning {
  std::size_t lanes = 2;    ///< lines for each work item: 2, 4, 8 or 16
  std::size_t group = 128;  ///< work items in a group; fewer where a kernel cannot have as many
  InputPath input = InputPath::local;
  std::size_t tile = 512;           ///< steps between refills of local memory, a multiple of 32
  std::size_t unrolled_cells = 32;  ///< of a word, where vectors are short
  std::size_t cull_block = 0;      ///< cells that are skipped together if they are far: 8, 16, or 0 for never
  std::size_t short_lines = 1024;  ///< lengths that are counted in local memory
  std::size_t busy_groups = 1;     ///< work groups that keep the whole device busy
  std::size_t strip_bytes = std::size_t{64} << 20;
  /// Steps in a launch, a multiple of 32. A group's cells in one launch must fit its 32-bit counters.
  std::size_t max_steps = std::size_t{1} << 21;
  /// Of short vectors. It keeps a launch to seconds even if all its cells are suddenly doubtful.
  std::size_t max_launch_cells = 1;
  std::size_t max_image_texels = 0;
  bool native_float64 = true;

  [[nodiscard]] bool culls() const { return cull_block > 0 && input == InputPath::buffer; }
  [[nodiscard]] std::size_t group_lines() const { return lanes * group; }
};

Tuning default_tuning(const DeviceInfo& device, InputPath input);

}  // namespace clrecur::recurrence
