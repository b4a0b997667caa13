// What both kernels share. Baked-in parameters:
//   DIMS      the highest dimension
//   CHANNELS  values in each sample
//   LANES     vectors that one work item owns: 1, or 8 on a CPU
//
// A vector is a row of DIMS + 1 samples. Its values lie within (-1/2, 1/2) on a grid so coarse that neither a
// difference nor its square is denormal, so every device computes the same bits.

#define COMPONENTS (DIMS * CHANNELS)
#define ROW_LENGTH (COMPONENTS + CHANNELS)

#if LANES == 1
typedef float floats;
typedef uint uints;
#define AS_UINTS as_uint
#define LOAD_LANES(pointer) (*(pointer))
#define STORE_LANES(value, pointer) (*(pointer) = (value))
#else
typedef float8 floats;
typedef uint8 uints;
#define AS_UINTS as_uint8
#define LOAD_LANES(pointer) vload8(0, pointer)
#define STORE_LANES(value, pointer) vstore8(value, 0, pointer)
#endif

// Lanes past the last vector repeat it.
INLINE void load_own(global const float* rows, uint vectors, uint first, floats own[COMPONENTS]) {
  // Unrolling keeps a short vector in registers, but would take half a minute to compile for a long one.
#if COMPONENTS <= 64
#pragma unroll
#endif
  for (int component = 0; component < COMPONENTS; ++component) {
    float values[LANES];
    for (int lane = 0; lane < LANES; ++lane) {
      values[lane] = rows[(size_t)min(first + lane, vectors - 1) * ROW_LENGTH + component];
    }
    own[component] = LOAD_LANES(values);
  }
}

INLINE floats larger(floats a, floats b) {
#if LANES == 1
  return fmax(a, b);
#else
  // On a CPU this is one instruction, and fmax, which must mind NaN, is several.
  return a > b ? a : b;
#endif
}
