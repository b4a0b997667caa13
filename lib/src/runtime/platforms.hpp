#pragma once

#include <optional>
#include <string_view>

#include "clrecur/device.hpp"
#include "runtime/opencl.hpp"

namespace clrecur::runtime {

struct FoundDevice {
  cl::Device handle;
  DeviceInfo info;
};

/// The best device that `selector` names. Empty only for "auto" where there is no usable device;
/// an absent or unusable device that was asked for throws DeviceError.
std::optional<FoundDevice> select_device(std::string_view selector);

/// The description of an application's device.
DeviceInfo identify_device(const cl::Device& device);

}  // namespace clrecur::runtime
