#pragma once

#include "recurrence/host/samples.hpp"
#include "recurrence/host/threads.hpp"

namespace clrecur::recurrence::host {

/// Engine::lines for one plot.
LineCounts count_lines(const Samples& samples, const Plot& plot, const LineRequest& request,
                       Threads& threads);

/// The calls of Threads::run that it takes.
std::size_t passes_for(const LineRequest& request);

/// Of all the rules of a plot.
std::size_t components_of(const Job& job, const Plot& plot);

}  // namespace clrecur::recurrence::host
