#pragma once

#include <span>

#include "clrecur/rqa.hpp"
#include "runtime/stream.hpp"

namespace clrecur::recurrence {

/// Gives the results of a settled input, or of its windows, the intervals that their specs ask for.
void add_intervals(runtime::Stream& stream, const RqaInput& input, std::span<RqaResult> results);

}  // namespace clrecur::recurrence
