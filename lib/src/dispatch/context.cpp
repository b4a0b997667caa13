#include "clrecur/context.hpp"

#include "base/system.hpp"
#include "base/text.hpp"
#include "dispatch/placement/explain.hpp"
#include "dispatch/placement/placer.hpp"
#include "dispatch/shards/team.hpp"
#include "runtime/device.hpp"
#include "runtime/open_device.hpp"

namespace clrecur {

Context::Context(std::shared_ptr<runtime::Device> device) : device_(std::move(device)) {}

Context::Context() : Context(std::string_view()) {}

Context::Context(std::string_view device, ContextOptions options) {
  const std::string selector =
      device.empty() ? base::environment("CLRECUR_DEVICE").value_or("auto") : std::string(device);
  if (base::lower_case(selector) == "auto") {
    placer_ = std::make_shared<placement::Placer>(std::move(options));
  } else if (shards::names_several(selector)) {
    *this = shards::open_several(selector, options);
  } else {
    device_ = runtime::open_device(selector, std::move(options));
    device_->log_warnings();
  }
}

Context Context::adopt(_cl_command_queue* queue, ContextOptions options) {
  Context adopted(runtime::adopt_queue(queue, std::move(options)));
  adopted.device_->log_warnings();
  return adopted;
}

Context Context::with_progress(ProgressCallback progress) const {
  Context copy(device_);
  copy.placer_ = placer_;
  copy.team_ = team_;
  copy.progress_ = std::move(progress);
  return copy;
}

const std::shared_ptr<runtime::Device>& Context::opened() const {
  return placer_ ? placer_->device() : device_;
}

const DeviceInfo& Context::device() const { return opened()->info(); }

bool Context::is_host() const { return opened()->is_host(); }

_cl_command_queue* Context::queue() const { return is_host() ? nullptr : opened()->queue()(); }

Placement Context::last_placement() const {
  return placer_ ? placer_->describe_last()
                 : shards::with_team(placement::explain_forced({}, device()), *this);
}

}  // namespace clrecur
