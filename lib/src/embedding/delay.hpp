#pragma once

#include <cstddef>

#include "clrecur/embedding.hpp"
#include "embedding/lag_statistics.hpp"
#include "embedding/samples.hpp"
#include "runtime/stream.hpp"

namespace clrecur::embedding {

/// Fills in all but the timings.
DelayResult search_delay(runtime::Stream& stream, const Samples& samples, const LagStatistics& statistics,
                         const EmbedSpec& spec);

/// In samples.
struct TimeScales {
  /// Where the autocorrelation has fallen to 1/e of its value at lag 1, which unlike that at lag 0 holds no
  /// measurement noise.
  std::size_t correlation;
  /// Where the swings of an oscillating autocorrelation have died down. Without any, or if they last, it is
  /// `correlation`.
  std::size_t memory;
};

TimeScales time_scales(const Samples& samples, const LagStatistics& statistics,
                       const std::vector<double>& autocorrelation);

}  // namespace clrecur::embedding
