#pragma once

#include "recurrence/host/threads.hpp"
#include "recurrence/terms/engine.hpp"

namespace clrecur::recurrence {

/// The back end on the host's vectors and threads. It is always exact.
EngineMaker host_engine(const host::Grain& grain = {});

}  // namespace clrecur::recurrence
