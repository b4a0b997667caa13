#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "clrecur/rqa_spec.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/device/tuning.hpp"
#include "runtime/stream.hpp"

// The signals that devices are tuned and measured on. Each is the same on every machine.
namespace clrecur::diagnostics {

struct Workload {
  std::string_view name;
  std::vector<double> signal;
  RqaSpec spec;
};

/// The field's benchmark: long lines, and much to skip.
Workload roessler_workload(std::size_t samples);

/// The same in tenths, which put many cells on the threshold, where float64 must decide.
Workload tied_workload(std::size_t samples);

/// White noise at RR 5%: many short lines, and no diagonal to skip. It needs the same kernels as the
/// benchmark.
Workload noise_workload(std::size_t samples);

/// Heartbeats with a wandering baseline and noise, in whole numbers: dim 10, maximum metric, RR about 5%.
Workload heartbeat_workload(std::size_t samples);

/// A host stream has no use for the tuning.
recurrence::Analysis analysis_of(runtime::Stream& stream, const Workload& workload,
                                 const recurrence::Tuning& tuning);

enum class LineKinds { diagonals, verticals, both };

/// Diagonal and vertical histograms, of the kinds asked for.
using Histograms = std::vector<LineHistogram>;
Histograms count_lines(runtime::Stream& stream, const Workload& workload, const recurrence::Tuning& tuning,
                       LineKinds kinds = LineKinds::both);

double seconds_of(const std::function<void()>& work);

/// The samples of the benchmark that take about `seconds`.
std::size_t samples_that_take(double seconds, runtime::Stream& stream, const recurrence::Tuning& tuning);

}  // namespace clrecur::diagnostics
