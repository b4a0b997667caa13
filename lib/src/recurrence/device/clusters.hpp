#pragma once

#include "recurrence/device/walk.hpp"

// Verticals are independent, so they can be taken in any order. Rows that are near in space share nearly all
// their far columns, which one test for the whole cluster then skips.
namespace clrecur::recurrence {

/// Adds times.cl, for the recurrence times that `request` defines.
void add_times(runtime::Source& source, const LineRequest& request);

/// Whether the verticals of `shape` can be counted by clusters, and are enough to repay the sorting and the
/// programs. `times` is null, or asks for recurrence times instead of lines.
bool suits_clusters(const DevicePlots& plots, const WalkShape& shape, const LineRequest* times = nullptr);

/// Adds their lengths to the histograms.
void count_clustered_lines(const DevicePlots& plots, WalkShape shape, const Section& section,
                           const LineRequest* times = nullptr);

}  // namespace clrecur::recurrence
