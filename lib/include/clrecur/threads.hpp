#pragma once

#include <cstddef>

#include "clrecur/export.h"

namespace clrecur {

inline constexpr std::size_t max_threads = 1024;

/// CLRECUR_THREADS, or else one for each core that the process may use. Throws OptionError for a bad value.
CLRECUR_API std::size_t default_threads();

}  // namespace clrecur
