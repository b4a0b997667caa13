#pragma once

#include "clrecur/recurrence_plot.hpp"
#include "recurrence/host/samples.hpp"
#include "recurrence/host/threads.hpp"

// The requests of Engine that need the exact distance of every cell.
namespace clrecur::recurrence::host {

/// Adds to `sums`, which has an entry for each pixel.
void sum_distances(const Samples& samples, std::size_t embedding, const Task& task, std::size_t band,
                   int unit_exponent, Pixels pixels, const LineRange& rows, Threads& threads,
                   std::span<DistanceSum> sums);

void send_distance_rows(runtime::Stream& stream, const Grain& grain, const Samples& samples, const Task& task,
                        const DistanceRowCallback& receive);

}  // namespace clrecur::recurrence::host
