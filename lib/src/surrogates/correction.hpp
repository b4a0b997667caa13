#pragma once

#include <span>

#include "clrecur/significance.hpp"

namespace clrecur::surrogate {

/// Sets `p_corrected` and the simultaneous band of each measure that has a band. The null distribution for
/// all of them is that of each surrogate's most extreme measure, in any window.
void correct_together(std::span<SignificanceResult> results);

}  // namespace clrecur::surrogate
