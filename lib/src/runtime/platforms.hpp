#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "clrecur/context.hpp"
#include "runtime/opencl.hpp"

namespace clrecur::runtime {

struct FoundDevice {
  cl::Device handle;
  DeviceInfo info;
};

/// The best device that `selector` names. Empty only for "auto" where there is no usable device;
/// an absent or unusable device that was asked for throws DeviceError.
std::optional<FoundDevice> select_device(std::string_view selector);

/// The device that a selector names. "auto" is the best one, or else the host. Nothing is logged yet.
std::shared_ptr<Device> open_device(std::string_view selector, ContextOptions options);

std::shared_ptr<Device> adopt_queue(_cl_command_queue* handle, ContextOptions options);

}  // namespace clrecur::runtime
