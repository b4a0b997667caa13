#pragma once

#include <span>
#include <vector>

#include "recurrence/analysis.hpp"

// Coupling that follows from the plot which each channel has by itself.
namespace clrecur::studies {

/// Fills the `matrix` with CPR of the channels' own results, but for its main diagonal.
void correlate_profiles(runtime::Stream& stream, std::span<const RqaResult> own, std::span<double> matrix);

enum class Overlap {
  joint_rate,   ///< RR of the joint plot, where no vector is invalid
  conditional,  ///< MCR
};

/// Fills the `matrix` of the `channels` plots from `first` on, but for its main diagonal.
void compare_cells(runtime::Stream& stream, recurrence::Analysis& analysis,
                   const recurrence::ResolvedPlots& resolved, std::size_t first, std::size_t channels,
                   Overlap measure, std::span<double> matrix);

}  // namespace clrecur::studies
