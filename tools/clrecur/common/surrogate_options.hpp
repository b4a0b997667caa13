#pragma once

#include <cstddef>

#include "clrecur/surrogates.hpp"
#include "common/options.hpp"
#include "common/request.hpp"

// What `clrecur surrogate` and `clrecur significance` share.
namespace clrecur::cli {

/// Opens a group. `count` holds its default.
void add_surrogate_options(OptionSet& options, SurrogateSpec& spec, std::size_t& count);

/// Throws OptionError for an option of another method, and for lists.
void check_surrogate_options(const OptionSet& options, const SurrogateSpec& spec, const Request& request);

}  // namespace clrecur::cli
