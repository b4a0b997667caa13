#pragma once

#include <string>
#include <string_view>

#include "dispatch/shards/resources.hpp"

// Contexts with several devices, ranks or a checkpoint.
namespace clrecur::dispatch {

/// The selector itself, or for an empty one CLRECUR_DEVICE, or else "auto".
std::string selector_or_default(std::string_view selector);

/// Whether a selector is "all" or a list.
bool names_several(std::string_view selector);

/// The context of such a selector.
Context open_several(std::string_view selector, const ContextOptions& options);

/// The context's own, or else its device alone.
shards::Resources resources_of(const Context& context);

/// Where a context that is not automatic runs a job of that kind.
Placement forced_placement(const Context& context, std::string_view kind);

}  // namespace clrecur::dispatch
