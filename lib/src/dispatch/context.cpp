#include "clrecur/context.hpp"
#include "base/text.hpp"
#include "dispatch/placement/side_chooser.hpp"
#include "dispatch/several.hpp"
#include "runtime/device.hpp"
#include "runtime/platforms.hpp"

namespace clrecur {

Context::Context(std::shared_ptr<runtime::Device> device) : device_(std::move(device)) {}

Context::Context() : Context(std::string_view()) {}

Context::Context(std::string_view device, ContextOptions options) {
  const std::string selector = dispatch::selector_or_default(device);
  if (base::lower_case(selector) == "auto") {
    chooser_ = std::make_shared<placement::SideChooser>(std::move(options));
  } else if (dispatch::names_several(selector)) {
    *this = dispatch::open_several(selector, options);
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
  copy.chooser_ = chooser_;
  copy.resources_ = resources_;
  copy.progress_ = std::move(progress);
  return copy;
}

const std::shared_ptr<runtime::Device>& Context::opened() const {
  return chooser_ ? chooser_->device() : device_;
}

const DeviceInfo& Context::device() const { return opened()->info(); }

bool Context::is_host() const { return opened()->is_host(); }

_cl_command_queue* Context::queue() const { return is_host() ? nullptr : opened()->queue()(); }

Placement Context::last_placement() const {
  return chooser_ ? chooser_->describe_last() : dispatch::forced_placement(*this, {});
}

}  // namespace clrecur
