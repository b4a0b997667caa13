#pragma once

#include <algorithm>
#include <cstdint>

#include "clrecur/device.hpp"

namespace clrecur::runtime {

/// A compute unit's arithmetic lanes, as a share of the 128 that NVIDIA's and Apple's have. AMD's have 64.
/// Intel's have 8, and other GPUs are taken to be as small. Work for a launch that cannot be measured first
/// is scaled by this, so that it ends before the display driver resets the GPU.
inline double unit_share(const DeviceInfo& device) {
  const auto is_from = [&](const char* vendor) { return device.vendor.starts_with(vendor); };
  if (device.kind != DeviceKind::gpu || is_from("NVIDIA") || is_from("Apple")) return 1;
  return is_from("Advanced Micro") || is_from("AMD") ? 0.5 : 0.0625;
}

/// The device's compute units, weighted by unit_share().
inline double full_units(const DeviceInfo& device) {
  return std::max<std::uint32_t>(device.compute_units, 1) * unit_share(device);
}

}  // namespace clrecur::runtime
