#pragma once

#include <memory>

#include "recurrence/terms/engine.hpp"
#include "runtime/stream.hpp"

namespace clrecur::recurrence {

/// The host twin: the mathematics in plain C++, one row of the plot at a time. It is always exact.
std::unique_ptr<Engine> make_host_engine(runtime::Stream& stream, const Job& job);

}  // namespace clrecur::recurrence
