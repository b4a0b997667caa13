#pragma once

// For files that Highway compiles once for each instruction set: there is one set for each width of vector.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSSE3 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
