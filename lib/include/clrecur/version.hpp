#pragma once

#include "clrecur/export.h"

namespace clrecur {

/// The library's version, as "major.minor.patch".
CLRECUR_API const char* version();

}  // namespace clrecur
