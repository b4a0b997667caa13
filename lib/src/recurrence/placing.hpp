#pragma once

#include <span>

#include "clrecur/rqa.hpp"
#include "dispatch/placement/work.hpp"

// Analyses in the terms of the cost model. The options need not be valid yet.
namespace clrecur::recurrence {

placement::Work work_of(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep = {});
placement::Work work_of(std::span<const RqaInput> batch, const RqaSpec& spec);
placement::Work rates_work_of(const RqaInput& input, const RqaSpec& spec, std::size_t thresholds);

}  // namespace clrecur::recurrence
