#pragma once

#include <cstddef>

#include "clrecur/embedding.hpp"
#include "embedding/samples.hpp"
#include "runtime/stream.hpp"

namespace clrecur::embedding {

/// Fills in all but the timings.
DelayResult search_delay(runtime::Stream& stream, const Samples& samples, const EmbedSpec& spec);

/// The lag at which the autocorrelation has fallen to 1/e of its value at lag 1, which unlike that at lag 0
/// holds no measurement noise. Unset if the curve ends before that.
std::optional<std::size_t> correlation_time(const std::vector<double>& autocorrelation);

}  // namespace clrecur::embedding
