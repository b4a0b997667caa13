#pragma once

#include "recurrence/device/plots.hpp"

namespace clrecur::recurrence {

/// Looks for the limits of Engine::nearest among columns that are sorted in space, if the tasks suit that. It
/// puts those that it finds into their slots of `limits`, and returns whether it has found all.
bool search_sorted_columns(const DeviceTasks& tasks, std::size_t embedding, std::size_t band,
                           std::size_t neighbours, const LineRange& rows, const runtime::Buffer& limits);

}  // namespace clrecur::recurrence
