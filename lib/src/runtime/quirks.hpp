#pragma once

#include "clrecur/device.hpp"

// The faults of particular drivers, each under a name.
namespace clrecur::runtime {

/// Oclgrind cannot run all that its own compiler emits: llvm.fshl when it optimises, and
/// llvm.experimental.noalias when it inlines.
inline bool breaks_when_optimising(const DeviceInfo& device) { return device.platform == "Oclgrind"; }

/// Oclgrind finds accesses past the end of a buffer, which a larger one from the pool would hide.
inline bool checks_accesses(const DeviceInfo& device) { return device.platform == "Oclgrind"; }

/// PoCL's sin, cos and tan of a vector are wrong in lanes with small angles if another lane has a huge one.
inline bool mixes_up_angles(const DeviceInfo& device) {
  return device.platform == "Portable Computing Language";
}

/// Apple's events count the ticks of the system's clock, which on its own processors are no nanoseconds.
inline bool counts_mach_ticks(const DeviceInfo& device) { return device.platform == "Apple"; }

/// Not every device takes this option. Where it is a source's only one, it is left out for those.
inline constexpr const char* exact_division_option = "-cl-fp32-correctly-rounded-divide-sqrt";

/// Mesa's CPU driver builds each fma from integers, and takes minutes to compile many on vectors.
inline bool emulates_fma(const DeviceInfo& device) { return device.name.starts_with("llvmpipe"); }

/// Mesa's CPU driver silently ends a work item's loops after 65,535 iterations.
inline bool ends_long_loops(const DeviceInfo& device) { return device.name.starts_with("llvmpipe"); }

/// NVIDIA's driver gives every kernel a limit of 256 work items, even one that requires more. Its compiler
/// fits such a kernel's registers to the required size, and the kernel runs.
inline bool understates_group_limit(const DeviceInfo& device) { return device.platform == "NVIDIA CUDA"; }

}  // namespace clrecur::runtime
