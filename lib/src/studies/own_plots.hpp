#pragma once

#include <span>
#include <vector>

#include "recurrence/analysis.hpp"
#include "studies/overlaps.hpp"

// Coupling that follows from the plot which each channel has by itself.
namespace clrecur::studies {

/// Fills the `matrix` with CPR of the channels' own results, but for its main diagonal.
void correlate_profiles(runtime::Stream& stream, std::span<const RqaResult> own, std::span<double> matrix);

/// Of the `matrices` of `channels` plots each, fills those of some `windows`, but for their main diagonals.
/// Without a `device`, the host counts.
void compare_cells(runtime::Stream& stream, recurrence::Analysis& analysis, DeviceOverlaps* device,
                   const recurrence::ResolvedPlots& resolved, std::span<const std::size_t> windows,
                   std::size_t channels, Overlap measure, std::span<double> matrices);

}  // namespace clrecur::studies
