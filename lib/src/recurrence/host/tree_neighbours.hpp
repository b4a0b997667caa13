#pragma once

#include <cstddef>
#include <span>

#include "recurrence/host/samples.hpp"
#include "recurrence/host/threads.hpp"

namespace clrecur::recurrence::host {

/// Engine::nearest by a search in a tree of the columns, if a trial on a few rows takes fewer operations than
/// `operations_for_a_row`. Otherwise it returns false. `limits` has an entry for each of `rows`, which stays
/// as it is where the open cells are too few.
bool find_nearest_in_tree(const Samples& samples, const Vectors& vectors, const Task& task, std::size_t band,
                          std::size_t count, const LineRange& rows, double operations_for_a_row,
                          Threads& threads, std::span<Limit> limits);

}  // namespace clrecur::recurrence::host
