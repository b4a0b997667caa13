#pragma once

#include <memory>

#include "dispatch/shards/run.hpp"
#include "recurrence/terms/engine.hpp"

namespace clrecur::recurrence {

/// The engine of one stream: that of the host, or that of its device with the stored tuning.
std::unique_ptr<Engine> make_engine(runtime::Stream& stream, const Job& job);

/// With a `run`, an engine that cuts each request into ranges of whole lines, and hands them to the engines
/// of the run's devices; pictures and rows of the matrix are left to the stream, and the job's series must be
/// in host memory. `scope` tells apart the analyses of one run. Without one, make_engine.
EngineMaker shared_over(shards::Run* run, std::uint64_t scope = 0);

}  // namespace clrecur::recurrence
