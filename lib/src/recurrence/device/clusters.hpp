#pragma once

#include <cstdint>

#include "recurrence/device/walk.hpp"

// Verticals are independent, so they can be taken in any order. Rows that are near in space share nearly all
// their far columns, which one test for the whole cluster then skips.
namespace clrecur::recurrence {

/// Whether the verticals of `shape` can be counted by clusters, and are enough to repay the sorting and the
/// programs.
bool suits_clusters(const DevicePlots& plots, const WalkShape& shape);

/// Adds their lengths to the histograms that start at `section` of `counters`.
void count_clustered_lines(const DevicePlots& plots, WalkShape shape, const runtime::Buffer& counters,
                           std::uint32_t section);

}  // namespace clrecur::recurrence
