#pragma once

#include "recurrence/terms/engine.hpp"

namespace clrecur::recurrence {

/// The twin: the mathematics in plain C++, one row of the plot at a time. Tests and `selftest` hold the other
/// back ends against it.
EngineMaker reference_engine();

}  // namespace clrecur::recurrence
