#pragma once

#include <string_view>

#include "clrecur/error.hpp"
#include "clrecur/export.h"

namespace clrecur {

/// A job is refused, since it would not fit into the memory that is free.
class CLRECUR_API MemoryError : public InputError {
 public:
  using InputError::InputError;
};

/// The bytes that this process can still take: the least that the machine, the process's control groups and
/// its resource limits leave. Infinite where the system does not tell, which is anywhere but on Linux.
CLRECUR_API double free_memory();

/// Throws MemoryError unless `bytes` are free. `what` is such as "1000 surrogates", and `advice` tells which
/// option to change.
CLRECUR_API void check_memory(double bytes, std::string_view what, const Message& advice);

}  // namespace clrecur
