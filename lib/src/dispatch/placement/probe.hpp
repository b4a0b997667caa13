#pragma once

#include <string>

#include "clrecur/context.hpp"
#include "dispatch/placement/speeds.hpp"

namespace clrecur::placement {

/// What tells one device's measurements from another's.
std::string identity_of(const DeviceInfo& device);

/// Times commands, transfers and copies, in some tens of milliseconds. It builds no kernel: the rate of
/// operations comes from the device's size, and jobs then correct it.
DeviceSpeeds probe(const Context& device);

}  // namespace clrecur::placement
