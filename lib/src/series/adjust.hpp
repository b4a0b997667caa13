#pragma once

#include <optional>

#include "clrecur/message.hpp"
#include "runtime/stream.hpp"

namespace clrecur::series {

/// Throws OptionError for a period that is out of range.
void check_period(std::optional<double> deseason);

/// What is left of each channel after a least-squares fit of a mean for each phase, and of a slope.
Series adjusted(runtime::Stream& stream, const Series& series, bool detrend, std::optional<double> deseason,
                const Message& name);

}  // namespace clrecur::series
