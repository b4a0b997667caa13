// The histogram of distances in every dimension at once. Baked-in parameters, beside those of lanes.cl:
//   BINS, BIN_SHIFT, FIRST_BIN  a distance is in bin (its bits >> BIN_SHIFT) - FIRST_BIN; 1 is in the last
//   COPIES                      of the local histogram, so that equal bins seldom wait for each other;
//                               0 counts in global memory

#define SLOTS (DIMS * BINS)
#define SLOT_STRIDE (COPIES > 0 ? COPIES : 1)

#if COPIES == 0
typedef global Counter* Histogram;
#else
typedef local uint* Histogram;
#endif

INLINE void count_distance(Histogram histogram, floats distance) {
  uint slots[LANES];
  STORE_LANES(((AS_UINTS(distance) >> BIN_SHIFT) - FIRST_BIN) * SLOT_STRIDE, slots);
#pragma unroll
  for (int lane = 0; lane < LANES; ++lane) {
#if COPIES == 0
    counter_add(histogram + slots[lane], 1);
#elif LANES == 1
    atomic_inc(histogram + slots[lane] + get_local_id(0) % COPIES);
#else
    // The group is this one item.
    ++histogram[slots[lane] + lane % COPIES];
#endif
  }
}

// A pair inside the Theiler window starts at distance 1, which no radius exceeds.
INLINE void count_pair(Histogram histogram, const floats own[COMPONENTS], global const float* other,
                       floats distance) {
#pragma unroll
  for (int dim = 0; dim < DIMS; ++dim) {
    for (int c = dim * CHANNELS; c < (dim + 1) * CHANNELS; ++c) {
      distance = larger(distance, fabs(own[c] - other[c]));
    }
    count_distance(histogram + dim * BINS * SLOT_STRIDE, distance);
  }
}

// Pairs each vector with those before its Theiler window, among the `tile` columns that the second index
// picks from [first_column, end_column). Rows start at `first_column`, since earlier ones have no such pair.
kernel void count_distances(global const float* rows, global const uint* window_begin, uint vectors,
                            uint first_column, uint end_column, uint tile, global Counter* counts) {
#if COPIES == 0
  const Histogram histogram = counts;
#else
  local uint histogram[SLOTS * COPIES];
  for (uint slot = get_local_id(0); slot < SLOTS * COPIES; slot += get_local_size(0)) histogram[slot] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#endif

  const uint first = first_column / LANES * LANES + get_global_id(0) * LANES;
  if (first < vectors) {
    floats own[COMPONENTS];
    load_own(rows, vectors, first, own);
    const uints limit = LOAD_LANES(window_begin + first);
    const uint begin = first_column + get_global_id(1) * tile;
    const uint end = min(min(begin + tile, end_column), window_begin[min(first + LANES, vectors) - 1]);
    const floats nearest = as_float((uint)FIRST_BIN << BIN_SHIFT);
    for (uint column = begin; column < end; ++column) {
      count_pair(histogram, own, rows + (size_t)column * ROW_LENGTH, column < limit ? nearest : (floats)1);
    }
  }

#if COPIES > 0
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint slot = get_local_id(0); slot < SLOTS; slot += get_local_size(0)) {
    uint count = 0;
    for (int copy = 0; copy < COPIES; ++copy) count += histogram[slot * COPIES + copy];
    if (count != 0) counter_add(counts + slot, count);
  }
#endif
}
