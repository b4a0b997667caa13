#pragma once

#include <optional>
#include <span>
#include <vector>

#include "clrecur/rqa.hpp"

namespace clrecur::recurrence {

/// Estimates each of `specs` on a checked input, or on each of its windows. The host does that, whatever the
/// context's device is. With `receive`, it hands over all but the last result before it returns.
std::vector<RqaResult> estimated(const Context& context, const RqaInput& input,
                                 std::span<const RqaSpec> specs, const std::optional<Windows>& windows,
                                 const ResultCallback& receive);

}  // namespace clrecur::recurrence
