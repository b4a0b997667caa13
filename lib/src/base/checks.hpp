#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string_view>

#include "clrecur/error.hpp"

namespace clrecur::base {

/// Throws an OptionError that names the option and the bound which it passes.
inline void check_range(std::string_view name, std::size_t value, std::size_t least, std::size_t most) {
  if (value >= least && value <= most) return;
  throw OptionError(mention(name) + fmt::format(" must be at {} {}, not {}", value < least ? "least" : "most",
                                                value < least ? least : most, value));
}

}  // namespace clrecur::base
