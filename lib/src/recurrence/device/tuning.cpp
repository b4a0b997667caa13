#include "recurrence/device/tuning.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/device_size.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::recurrence {
namespace {

bool is_nvidia(const DeviceInfo& device) { return device.platform.starts_with("NVIDIA"); }

Tuning tuning_of_kind(const DeviceInfo& device) {
  const bool is_cpu = device.kind == DeviceKind::cpu;
  Tuning tuning;
  if (is_cpu) {
    tuning = {.lanes = 16,
              .group = 1,
              .input = InputPath::buffer,
              .tile = 256,
              .unrolled_cells = 8,
              .cull_block = 8,
              .counted_lengths = 1,
              .min_shared_dim = 4,
              .cluster_lanes = 16,
              .cluster_sets = 4,
              .cluster_group = 1,
              .min_cluster_rows = 4096,
              .min_long_rows = SIZE_MAX,
              .min_stored_rows = SIZE_MAX,
              .short_lines = 256,
              .strip_bytes = std::size_t{16} << 20};
  }
  const std::size_t units = std::max<std::uint32_t>(device.compute_units, 1);
  tuning.busy_groups = 32 * units;
  tuning.max_launch_cells =
      static_cast<std::size_t>(runtime::full_units(device) * (is_cpu ? 2.5e8 : 1e9) / (device.fp64 ? 1 : 16));
  tuning.stored_bytes =
      static_cast<std::size_t>(std::min<std::uint64_t>(device.global_memory_bytes / 32, 1 << 30));
  tuning.max_image_texels = device.max_image_texels;
  tuning.native_float64 = device.fp64;
  tuning.builds_beside = device.kind == DeviceKind::gpu;
  return tuning;
}

void adjust_to_vendor(Tuning& tuning, const DeviceInfo& device) {
  if (is_nvidia(device)) tuning.cluster_tile = 512;
}

void adjust_to_device(Tuning& tuning, const DeviceInfo& device) {
  // Their float64 is so fast that doubtful cells cannot make a launch very long.
  if (device.name.starts_with("NVIDIA H100") || device.name.starts_with("NVIDIA H200"))
    tuning.max_launch_cells *= 2;
  if (runtime::ends_long_loops(device)) {
    // Each item's loops then stay short, even if all its cells are doubtful.
    tuning.lanes = tuning.cluster_lanes = 2;
    tuning.group = tuning.cluster_group = 8;
    tuning.cluster_sets = 1;
    tuning.cull_block = 0;
    tuning.max_steps = 128;
  }
}

}  // namespace

Tuning default_tuning(const DeviceInfo& device, InputPath input) {
  Tuning tuning = tuning_of_kind(device);
  adjust_to_vendor(tuning, device);
  adjust_to_device(tuning, device);
  return fitted(tuning, device, input);
}

Tuning fitted(Tuning tuning, const DeviceInfo& device, InputPath input) {
  for (std::size_t* group : {&tuning.group, &tuning.cluster_group})
    *group = std::bit_floor(std::clamp<std::size_t>(device.max_work_group_size, 1, *group));
  const std::size_t lines = std::max(tuning.group_lines(), tuning.cluster_rows());
  tuning.max_steps = std::min(tuning.max_steps, (std::size_t{1} << 31) / lines);
  if (input != InputPath::automatic) tuning.input = input;
  return tuning;
}

const char* compiler_options(Compilation compilation, const DeviceInfo& device) {
  if (compilation == Compilation::no_signed_zeros) return "-cl-no-signed-zeros";
  return compilation == Compilation::few_registers && is_nvidia(device) ? "-cl-nv-maxrregcount=48" : "";
}

}  // namespace clrecur::recurrence
