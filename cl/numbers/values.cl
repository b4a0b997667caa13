// The vectors of one type, and their way from and to memory.
//
// Baked-in parameters:
//   F(name) the name with the type's after it, such as name_float32
//   SCALAR  one value in memory, such as float or float2
//   MASK    the signed integer of that size

typedef VECTOR(SCALAR) T;
#if LANES == 1
typedef int Mask;
#else
typedef VECTOR(MASK) Mask;
#endif

// `count` values that are `step` apart; further lanes repeat the last. `aligned` promises that a whole vector
// starts at a multiple of its size.
INLINE T F(load)(global const SCALAR* values, long step, int count, bool aligned) {
#if LANES == 1
  return *values;
#else
  if (step == 1 && count == LANES) return aligned ? *(global const T*)values : JOIN(vload, LANES)(0, values);
  SCALAR lanes[LANES];
  for (int lane = 0; lane < LANES; ++lane) lanes[lane] = values[min(lane, count - 1) * step];
  return JOIN(vload, LANES)(0, lanes);
#endif
}

INLINE void F(store)(T x, global SCALAR* values, long step, int count, bool aligned) {
#if LANES == 1
  *values = x;
#else
  if (step != 1 || count != LANES) {
    SCALAR lanes[LANES];
    JOIN(vstore, LANES)(x, 0, lanes);
    for (int lane = 0; lane < LANES; ++lane) {
      if (lane < count) values[lane * step] = lanes[lane];
    }
  } else if (aligned) {
    *(global T*)values = x;
  } else {
    JOIN(vstore, LANES)(x, 0, values);
  }
#endif
}
