#pragma once

#include <functional>

#include "recurrence/device/walk.hpp"

// Where distances are costly, the diagonal walk stores its words for a strip of rows, and the verticals are
// read from those. Each cell of a symmetric plot is then computed once instead of three times.
namespace clrecur::recurrence {

/// Whether the plots are large enough, the request takes all their lines, and there is room.
bool suits_stored_words(const DevicePlots& plots, const LineRequest& request);

/// Launches count_lines over a range, with `carry` and the first two of its STORE_PARAMETERS.
using StoringWalk = std::function<void(const WalkRange& range, const runtime::Buffer& carry,
                                       const runtime::Buffer& words, const layout::WordStrip& strip)>;

/// Walks the diagonals of all plots, and adds the lengths of their verticals to the histograms.
void count_stored_lines(const DevicePlots& plots, const Walker& walker, bool symmetric,
                        const Section& verticals, const StoringWalk& walk);

}  // namespace clrecur::recurrence
