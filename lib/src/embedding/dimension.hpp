#pragma once

#include "clrecur/embedding.hpp"
#include "embedding/delay.hpp"

namespace clrecur::embedding {

/// Completes a result that holds the spec and the delay, but for its timings.
void search_dim(runtime::Stream& stream, const Samples& samples, TimeScales scales, EmbedResult& result);

}  // namespace clrecur::embedding
