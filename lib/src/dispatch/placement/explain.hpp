#pragma once

#include "clrecur/context.hpp"
#include "dispatch/placement/cost_model.hpp"

namespace clrecur::placement {

/// A decision in words. `side` is where the job runs.
Placement explain(const Decision& decision, const DeviceInfo& side);

/// Of a context that names its device.
Placement explain_forced(std::string_view kind, const DeviceInfo& side);

}  // namespace clrecur::placement
