// Each vector's nearest neighbour in every dimension at once. Baked-in parameters: those of lanes.cl.

// Rises as the distance falls. It is 0, which never wins, for distance 0, so duplicates are passed over.
INLINE uints closeness(floats distance) { return -AS_UINTS(distance); }

INLINE bool any_at_least(uints a, uints b) {
#if LANES == 1
  return a >= b;
#else
  const ulong4 pairs = as_ulong4(a >= b);
  const ulong2 halves = pairs.lo | pairs.hi;
  return (halves.x | halves.y) != 0;
#endif
}

typedef struct {
  uints closeness[DIMS];
  uints index[DIMS];
  // No more than any of `closeness`. Distances only grow with the dimension, so a column that is less close
  // than this can win in no higher dimension either.
  uints bar;
} Nearest;

INLINE void raise_bar(Nearest* nearest) {
  nearest->bar = nearest->closeness[0];
#pragma unroll
  for (int dim = 1; dim < DIMS; ++dim) nearest->bar = min(nearest->bar, nearest->closeness[dim]);
}

INLINE void try_column(Nearest* nearest, const floats own[COMPONENTS], global const float* other, uint column,
                       uints allowed, bool euclidean) {
  floats distance = 0;
#pragma unroll
  for (int dim = 0; dim < DIMS; ++dim) {
    for (int c = dim * CHANNELS; c < (dim + 1) * CHANNELS; ++c) {
      const floats difference = own[c] - other[c];
      distance = euclidean ? distance + difference * difference : larger(distance, fabs(difference));
    }
    // The complement is the closeness less 1, but highest for a duplicate, which may yet part from its twin.
    if (dim < 2 && !any_at_least(~AS_UINTS(distance), nearest->bar)) return;
    const uints close = closeness(distance) & allowed;
    nearest->index[dim] = close > nearest->closeness[dim] ? (uints)column : nearest->index[dim];
    nearest->closeness[dim] = max(close, nearest->closeness[dim]);
  }
  raise_bar(nearest);
}

// Carries the search on over [first_column, end_column). Columns come in rising order, so the lowest wins a
// tie. `best_closeness` starts as zeros, and `best_index` as zeros too: it holds the neighbour's index
// plus 1.
INLINE void search(global const float* rows, global const uint* window_begin, global const uint* window_end,
                   uint vectors, uint stride, uint first_column, uint end_column, global uint* best_closeness,
                   global uint* best_index, bool euclidean) {
  const uint first = get_global_id(0) * LANES;
  if (first >= vectors) return;
  floats own[COMPONENTS];
  load_own(rows, vectors, first, own);
  const uints begin = LOAD_LANES(window_begin + first);
  const uints width = LOAD_LANES(window_end + first) - begin;

  Nearest nearest;
#pragma unroll
  for (int dim = 0; dim < DIMS; ++dim) {
    nearest.closeness[dim] = LOAD_LANES(best_closeness + (size_t)dim * stride + first);
    nearest.index[dim] = LOAD_LANES(best_index + (size_t)dim * stride + first);
  }
  raise_bar(&nearest);
  for (uint column = first_column; column < end_column; ++column) {
    const uints allowed = column - begin < width ? (uints)0 : (uints)UINT_MAX;
    try_column(&nearest, own, rows + (size_t)column * ROW_LENGTH, column + 1, allowed, euclidean);
  }
#pragma unroll
  for (int dim = 0; dim < DIMS; ++dim) {
    STORE_LANES(nearest.closeness[dim], best_closeness + (size_t)dim * stride + first);
    STORE_LANES(nearest.index[dim], best_index + (size_t)dim * stride + first);
  }
}

kernel void nearest_euclidean(global const float* rows, global const uint* window_begin,
                              global const uint* window_end, uint vectors, uint stride, uint first_column,
                              uint end_column, global uint* best_closeness, global uint* best_index) {
  search(rows, window_begin, window_end, vectors, stride, first_column, end_column, best_closeness,
         best_index, true);
}

kernel void nearest_maximum(global const float* rows, global const uint* window_begin,
                            global const uint* window_end, uint vectors, uint stride, uint first_column,
                            uint end_column, global uint* best_closeness, global uint* best_index) {
  search(rows, window_begin, window_end, vectors, stride, first_column, end_column, best_closeness,
         best_index, false);
}
