#include "recurrence/tuning.hpp"

#include <algorithm>
#include <bit>

namespace clrecur::recurrence {

Tuning default_tuning(const DeviceInfo& device, InputPath input) {
  Tuning tuning;
  if (device.kind == DeviceKind::cpu) {
    tuning = {.lanes = 16,
              .group = 1,
              .input = InputPath::buffer,
              .tile = 256,
              .unrolled_cells = 8,
              .cull_block = 8,
              .short_lines = 256,
              .strip_bytes = std::size_t{16} << 20};
  }
  tuning.group = std::bit_floor(std::clamp<std::size_t>(device.max_work_group_size, 1, tuning.group));
  const std::size_t units = std::max<std::uint32_t>(device.compute_units, 1);
  tuning.busy_groups = 32 * units;
  tuning.max_launch_cells =
      units * (device.kind == DeviceKind::cpu ? 250'000'000 : 1'000'000'000) / (device.fp64 ? 1 : 16);
  tuning.max_image_texels = device.max_image_texels;
  tuning.native_float64 = device.fp64;
  if (input != InputPath::automatic) tuning.input = input;
  return tuning;
}

}  // namespace clrecur::recurrence
