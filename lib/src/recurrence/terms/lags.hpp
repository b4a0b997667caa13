#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace clrecur::recurrence {

/// The rising lags of a vector: one list for all channels, or one for each.
using Lags = std::vector<std::vector<std::size_t>>;

/// Of RqaSpec::lags. Throws OptionError.
Lags parse_lags(std::string_view text);

}  // namespace clrecur::recurrence
