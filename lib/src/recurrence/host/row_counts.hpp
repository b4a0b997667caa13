#pragma once

#include "recurrence/host/samples.hpp"
#include "recurrence/host/threads.hpp"

namespace clrecur::recurrence::host {

/// The recurrent cells of each row.
std::vector<std::uint32_t> count_rows(const Samples& samples, const Plot& plot, Threads& threads);

}  // namespace clrecur::recurrence::host
