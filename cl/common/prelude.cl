// Opens every program. Baked-in parameters: none.

// Compilers contract a * b + c differently, so fma is written wherever it is meant.
#pragma OPENCL FP_CONTRACT OFF

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Constant arguments of a helper fold away only after it is inlined.
#ifdef NO_INLINING
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

// A 64-bit count that is added to with 32-bit atomics alone. The host reads it as a uint64_t.
typedef struct {
  uint low;
  uint high;
} Counter;

INLINE void counter_add(volatile global Counter* counter, ulong amount) {
  const uint low = (uint)amount;
  const uint carry = atomic_add(&counter->low, low) > UINT_MAX - low;
  const uint high = (uint)(amount >> 32) + carry;
  if (high != 0) atomic_add(&counter->high, high);
}
