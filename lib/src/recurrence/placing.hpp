#pragma once

#include <span>

#include "clrecur/rqa.hpp"
#include "dispatch/placement/job.hpp"

// Analyses in the terms of the cost model. The options need not be valid yet.
namespace clrecur::recurrence {

placement::Job job_of(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep = {});
placement::Job job_of(std::span<const Series> batch, const RqaSpec& spec);
placement::Job rates_job_of(const RqaInput& input, const RqaSpec& spec);

}  // namespace clrecur::recurrence
