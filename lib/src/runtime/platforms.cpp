#include "runtime/platforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <tuple>

#include "base/system.hpp"
#include "base/text.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "runtime/device.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::runtime {
namespace {

// Drivers pad names with spaces and null characters.
std::string trimmed(const std::string& text) {
  constexpr std::string_view padding(" \0", 2);
  const std::size_t first = text.find_first_not_of(padding);
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(padding) - first + 1);
}

DeviceKind kind_of(cl_device_type type) {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return DeviceKind::gpu;
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::accelerator;
}

std::string unusable_reason(const cl::Device& device, std::string_view version) {
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) return "it lacks OpenCL 1.2";
  if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) return "its driver reports it as unavailable";
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) return "its driver has no compiler";
  if (device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == CL_FALSE) return "it is big-endian";
  return {};
}

void read_capabilities(const cl::Device& device, DeviceInfo& info) {
  info.name = trimmed(device.getInfo<CL_DEVICE_NAME>());
  info.kind = kind_of(device.getInfo<CL_DEVICE_TYPE>());
  info.vendor = trimmed(device.getInfo<CL_DEVICE_VENDOR>());
  info.platform = trimmed(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>());
  info.opencl_version = trimmed(device.getInfo<CL_DEVICE_VERSION>());
  info.driver_version = trimmed(device.getInfo<CL_DRIVER_VERSION>());
  info.unusable_reason = unusable_reason(device, info.opencl_version);
  info.compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
  info.clock_mhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
  info.global_memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  info.max_allocation_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  info.local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  info.constant_memory_bytes = device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>();
  info.max_work_group_size = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                      device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0));
  cl_bool unified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified);
  info.shares_host_memory = unified == CL_TRUE;
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  info.fp64 = extensions.find("cl_khr_fp64") != std::string::npos;
  info.atomics64 = extensions.find("cl_khr_int64_base_atomics") != std::string::npos;
  info.images = device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_TRUE;
  if (info.images) {
    info.max_image_width = device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>();
    info.max_image_height = device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
    device.getInfo(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, &info.max_image_texels);
  }
}

// One broken driver must not hide the other devices.
DeviceInfo describe(const cl::Device& device) {
  DeviceInfo info{.kind = DeviceKind::accelerator};
  try {
    read_capabilities(device, info);
  } catch (const cl::Error& error) {
    if (info.unusable_reason.empty()) info.unusable_reason = fmt::format("its driver fails {}", error.what());
  }
  return info;
}

// Any GPU beats any CPU, and one with memory of its own beats an integrated one.
auto merit(const DeviceInfo& info) {
  const bool gpu = info.kind == DeviceKind::gpu;
  return std::tuple(info.unusable_reason.empty(), gpu, gpu && !info.shares_host_memory, info.fp64,
                    std::uint64_t{info.compute_units} * info.clock_mhz);
}

bool matches(const DeviceInfo& info, const std::string& selector) {
  if (selector == "auto") return info.unusable_reason.empty() && !ends_long_loops(info);
  if (selector == "gpu" || selector == "cpu") return selector == to_name(info.kind);
  if (selector.find_first_not_of("0123456789") == std::string::npos &&
      selector.size() < 3) {  // longer numbers are parts of names, as in "4090"
    return selector == std::to_string(*info.index);
  }
  return base::lower_case(info.name).find(selector) != std::string::npos ||
         base::lower_case(info.platform).find(selector) != std::string::npos;
}

struct Census {
  std::vector<PlatformInfo> platforms;
  std::vector<FoundDevice> devices;

  [[nodiscard]] const FoundDevice* best(const std::string& selector) const {
    const FoundDevice* found = nullptr;
    for (const FoundDevice& device : devices) {
      if (!matches(device.info, selector)) continue;
      if (found == nullptr || merit(device.info) > merit(found->info)) found = &device;
    }
    return found;
  }
};

template <class Query>
void ignoring_driver_errors(Query&& query) {
  try {
    query();
  } catch (const cl::Error&) {  // NOLINT(bugprone-empty-catch): "none" is reported as an error
  }
}

/// Some releases of Khronos's loader split OCL_ICD_FILENAMES where it lies in the environment. It is set anew
/// here, or processes that start later would see only its first driver.
std::vector<cl::Platform> load_platforms() {
  constexpr const char* variable = "OCL_ICD_FILENAMES";
  const std::optional<std::string> drivers = base::environment(variable);
  std::vector<cl::Platform> platforms;
  ignoring_driver_errors([&] { cl::Platform::get(&platforms); });
  if (drivers && base::environment(variable) != drivers) base::set_environment(variable, *drivers);
  return platforms;
}

Census take_census() {
  check_process();
  // Loaders and drivers initialise themselves in the first query, and not all of them do so safely.
  static std::mutex first_queries;
  const std::lock_guard lock(first_queries);

  Census census;
  for (const cl::Platform& platform : load_platforms()) {
    PlatformInfo& listed = census.platforms.emplace_back();
    std::vector<cl::Device> devices;
    ignoring_driver_errors([&] {
      listed.name = trimmed(platform.getInfo<CL_PLATFORM_NAME>());
      listed.vendor = trimmed(platform.getInfo<CL_PLATFORM_VENDOR>());
      listed.version = trimmed(platform.getInfo<CL_PLATFORM_VERSION>());
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    });
    for (const cl::Device& device : devices) {
      DeviceInfo& info = listed.devices.emplace_back(describe(device));
      info.index = census.devices.size();
      census.devices.push_back({device, info});
    }
  }
  if (const FoundDevice* best = census.best("auto")) {
    const std::size_t index = *best->info.index;
    census.devices[index].info.is_default = true;
    for (PlatformInfo& platform : census.platforms) {
      for (DeviceInfo& info : platform.devices) info.is_default = info.index == index;
    }
  }
  return census;
}

DeviceInfo usable(const DeviceInfo& info) {
  if (info.unusable_reason.empty()) return info;
  throw DeviceError(fmt::format("cannot use {}: {}", info.name, info.unusable_reason));
}

/// The description of an application's device.
DeviceInfo identify_device(const cl::Device& device) {
  for (const FoundDevice& found : take_census().devices) {
    if (found.handle() == device()) return found.info;
  }
  return describe(device);  // a sub-device
}

}  // namespace

std::optional<FoundDevice> select_device(std::string_view selector) {
  const Census census = take_census();
  const std::string wanted = base::lower_case(selector);
  if (const FoundDevice* found = census.best(wanted)) return FoundDevice{found->handle, usable(found->info)};
  if (wanted == "auto") return std::nullopt;

  std::string present;
  for (const FoundDevice& device : census.devices) {
    present += fmt::format("{} {} ({}), ", *device.info.index, device.info.name, to_name(device.info.kind));
  }
  throw DeviceError(
      present.empty()
          ? fmt::format("no OpenCL device matches '{}': there is none. {}", selector, driver_advice())
          : fmt::format("no OpenCL device matches '{}'. There are: {}host", selector, present));
}

std::shared_ptr<Device> open_device(std::string_view selector, ContextOptions options) {
  if (base::lower_case(selector) == "host") return std::make_shared<Device>(std::move(options));
  return guarded([&] {
    const std::optional<FoundDevice> found = select_device(selector);
    if (!found) return std::make_shared<Device>(std::move(options), true);
    // On Intel's CPU runtime a queue does not keep its context valid.
    const cl::Context context(found->handle);
    const cl::CommandQueue queue(context, found->handle, CL_QUEUE_PROFILING_ENABLE);
    return std::make_shared<Device>(found->info, queue, std::move(options));
  });
}

std::shared_ptr<Device> adopt_queue(cl_command_queue handle, ContextOptions options) {
  if (handle == nullptr) throw OptionError("the queue to adopt is null");
  return guarded([&] {
    const cl::CommandQueue queue(handle, true);
    const DeviceInfo info = usable(identify_device(queue.getInfo<CL_QUEUE_DEVICE>()));
    return std::make_shared<Device>(info, queue, std::move(options));
  });
}

}  // namespace clrecur::runtime

namespace clrecur {

std::vector<PlatformInfo> list_platforms() { return runtime::take_census().platforms; }

const char* driver_advice() {
  return "Install your GPU vendor's OpenCL driver, or PoCL for the CPU (Debian and Ubuntu: sudo apt install "
         "pocl-opencl-icd).";
}

}  // namespace clrecur
