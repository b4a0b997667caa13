#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clrecur/export.h"

namespace clrecur {

/// `cpu` is an OpenCL device; `host` is plain C++ without OpenCL.
enum class DeviceKind { host, cpu, gpu, accelerator };

struct DeviceInfo {
  /// The device's place among the devices of all platforms, from 0. Empty for the host.
  std::optional<std::size_t> index;
  std::string name;
  DeviceKind kind = DeviceKind::host;
  std::string vendor;
  std::string platform;
  std::string opencl_version;
  std::string driver_version;
  std::uint32_t compute_units = 0;
  std::uint32_t clock_mhz = 0;
  std::uint64_t global_memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t constant_memory_bytes = 0;
  std::size_t max_work_group_size = 0;
  bool shares_host_memory = false;
  bool images = false;
  std::size_t max_image_texels = 0;  ///< of a one-dimensional image over a buffer
  std::size_t max_image_width = 0;   ///< of a two-dimensional image
  std::size_t max_image_height = 0;
  bool fp64 = false;
  bool atomics64 = false;
  /// Why clrecur cannot use the device; empty if it can.
  std::string unusable_reason;
  /// Whether the selector "auto" takes this device.
  bool is_default = false;
};

struct PlatformInfo {
  std::string name;
  std::string vendor;
  std::string version;
  std::vector<DeviceInfo> devices;
};

/// Every OpenCL platform with its devices. Empty where no driver is installed.
CLRECUR_API std::vector<PlatformInfo> list_platforms();

/// A sentence that tells how to get an OpenCL driver.
CLRECUR_API const char* driver_advice();

}  // namespace clrecur
