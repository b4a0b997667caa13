#pragma once

#include <cstdlib>
#include <string>

#include "clrecur/context.hpp"

namespace clrecur::test {

/// The device under test: the one that CLRECUR_DEVICE names, or else the OpenCL CPU device. Never `auto`,
/// which would quietly compare the host twin with itself where a driver is missing.
inline std::string device_name() {
  const char* name = std::getenv("CLRECUR_DEVICE");
  return name != nullptr ? name : "cpu";
}

inline const Context& device() {
  // Never destroyed: by the time statics are, Oclgrind has freed what its calls use.
  // No disk cache: PoCL compiles each kernel a second time to hand out its binary.
  static const Context* const context = new Context(device_name(), {.cache_dir = ""});
  return *context;
}

inline const Context& host() {
  static const Context context("host");
  return context;
}

}  // namespace clrecur::test
