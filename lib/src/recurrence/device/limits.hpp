#pragma once

#include "recurrence/device/layout.hpp"
#include "recurrence/terms/filter.hpp"

namespace clrecur::recurrence {

/// The limit, with a map of keys that is in doubt over all of `doubt`.
layout::Limit device_limit(const Limit& limit, const Filter::Doubt& doubt);

/// The limit, with the map that the job's precision asks for.
layout::Limit device_limit(const Limit& limit, const Filter& filter, bool exact);

}  // namespace clrecur::recurrence
