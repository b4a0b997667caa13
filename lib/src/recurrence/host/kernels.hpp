#pragma once

#include "recurrence/host/bit_kernels.hpp"
#include "recurrence/host/distance_kernels.hpp"
#include "recurrence/host/screen_kernels.hpp"

// The host's inner loops, in the widest vectors that the CPU has.
namespace clrecur::recurrence::host {

struct Kernels : ScreenKernels, BitKernels, DistanceKernels {};

inline Kernels best_kernels() { return {best_screen_kernels(), best_bit_kernels(), best_distance_kernels()}; }

}  // namespace clrecur::recurrence::host
