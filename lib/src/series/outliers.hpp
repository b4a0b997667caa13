#pragma once

#include <optional>

#include "clrecur/message.hpp"
#include "clrecur/series.hpp"

namespace clrecur::series {

/// Set if a few samples far from all others make up most of some channel's standard deviation, and so of any
/// scale that is taken from the series. Samples in device memory are not examined.
std::optional<Caution> outlier_caution(const Series& series);

}  // namespace clrecur::series
