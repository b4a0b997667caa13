#pragma once

#include <memory>

#include "dispatch/shards/run.hpp"
#include "recurrence/terms/engine.hpp"

namespace clrecur::recurrence {

/// The run that an analysis splits its plots over.
struct Sharing {
  shards::Run* run = nullptr;  ///< null where the analysis has its device to itself
  std::uint64_t scope = 0;     ///< tells apart the analyses of one run
};

/// An engine that cuts each request into ranges of whole lines, and hands them to the engines of a run's
/// devices. Pictures and rows of the matrix are left to `stream`. The job's series must be in host memory.
std::unique_ptr<Engine> make_shared_engine(runtime::Stream& stream, const Job& job, const Sharing& sharing);

}  // namespace clrecur::recurrence
