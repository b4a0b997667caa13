#include "clrecur/context.hpp"

#include <fmt/core.h>

#include "base/system.hpp"
#include "base/text.hpp"
#include "clrecur/error.hpp"
#include "runtime/device.hpp"
#include "runtime/platforms.hpp"

namespace clrecur {
namespace runtime {
namespace {

std::shared_ptr<Device> open_device(std::string_view name, ContextOptions options) {
  const std::string selector =
      name.empty() ? base::environment("CLRECUR_DEVICE").value_or("auto") : std::string(name);
  if (base::lower_case(selector) == "host") return std::make_shared<Device>(std::move(options));
  if (base::lower_case(selector) == "all") {
    throw OptionError("the device 'all' is not supported: an analysis runs on one device");
  }
  return guarded([&] {
    const std::optional<FoundDevice> found = select_device(selector);
    if (!found) {
      auto host = std::make_shared<Device>(std::move(options));
      host->log(
          LogLevel::warning,
          fmt::format("no OpenCL device was found, so the much slower host code runs. {}", driver_advice()));
      return host;
    }
    const cl::CommandQueue queue(cl::Context(found->handle), found->handle, CL_QUEUE_PROFILING_ENABLE);
    return std::make_shared<Device>(found->info, queue, std::move(options));
  });
}

std::shared_ptr<Device> adopt_queue(cl_command_queue handle, ContextOptions options) {
  if (handle == nullptr) throw OptionError("the queue to adopt is null");
  return guarded([&] {
    const cl::CommandQueue queue(handle, true);
    const DeviceInfo info = identify_device(queue.getInfo<CL_QUEUE_DEVICE>());
    if (!info.unusable_reason.empty()) {
      throw DeviceError(fmt::format("cannot use {}: {}", info.name, info.unusable_reason));
    }
    return std::make_shared<Device>(info, queue, std::move(options));
  });
}

}  // namespace
}  // namespace runtime

Context::Context(std::shared_ptr<runtime::Device> device) : device_(std::move(device)) {}

Context::Context() : Context(std::string_view()) {}

Context::Context(std::string_view device, ContextOptions options)
    : Context(runtime::open_device(device, std::move(options))) {}

Context Context::adopt(_cl_command_queue* queue, ContextOptions options) {
  return Context(runtime::adopt_queue(queue, std::move(options)));
}

Context Context::with_progress(ProgressCallback progress) const {
  Context copy(device_);
  copy.progress_ = std::move(progress);
  return copy;
}

const DeviceInfo& Context::device() const { return device_->info(); }

bool Context::is_host() const { return device_->is_host(); }

_cl_command_queue* Context::queue() const { return is_host() ? nullptr : device_->queue()(); }

}  // namespace clrecur
