#pragma once

#include <memory>

#include "clrecur/context.hpp"
#include "dispatch/placement/side_chooser.hpp"

namespace clrecur::dispatch {

/// The parts of an automatic context, for work that has no choice of side.
struct Sides {
  /// Null unless the context is automatic.
  static const std::shared_ptr<placement::SideChooser>& chooser(const Context& context) {
    return context.chooser_;
  }

  /// These two keep the progress callback, and return any other context as it is.
  static Context host(const Context& context) {
    return context.chooser_ ? Context(context.chooser_->host()).with_progress(context.progress_) : context;
  }
  /// Opens the driver. It is the host where there is no device.
  static Context device(const Context& context) {
    return context.chooser_ ? Context(context.chooser_->device()).with_progress(context.progress_) : context;
  }
};

}  // namespace clrecur::dispatch
