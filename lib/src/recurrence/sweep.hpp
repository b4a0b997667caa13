#pragma once

#include "recurrence/plot_lists.hpp"

namespace clrecur::recurrence {

/// All results of a sweep. With `receive`, it hands over all but the last of them before it returns.
Results swept(const Context& context, const RqaInput& given, const RqaSpec& options, const Sweep& sweep,
              const ResultCallback& receive = {});

}  // namespace clrecur::recurrence
