// Draws distances at random. They only guide the search for a rank, and never decide its result.
//
// Baked-in parameters:
//   EMBEDDING

// The finaliser of SplitMix64.
INLINE ulong scrambled(ulong bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9UL;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebUL;
  return bits ^ bits >> 31;
}

// Writes `count` distances for each task, with NaN for a cell that is not open. Unless `tops` is null, it
// gets their upper halves, to sort them by, and `closed` counts the NaNs.
kernel void draw_distances(PLOT_PARAMETERS, uint first_draw, uint end_draw, uint count,
                           global Float64* distances, global uint* tops, global uint* closed) {
  const uint draw = first_draw + get_global_id(0);
  if (draw >= end_draw) return;
  const Plot plot = PLOT_OF(draw / count);
  const ulong random = scrambled((draw + 1) * 0x9e3779b97f4a7c15UL);
  const int i = mul_hi((uint)random, (uint)plot.task.rows);
  const int j = mul_hi((uint)(random >> 32), (uint)plot.task.columns);
  const Float64 distance = is_open(&plot, i, j) ? exact_distance(&plot, EMBEDDING, i, j) : FLOAT64_NAN;
  distances[draw] = distance;
  if (tops == 0) return;
  tops[draw] = distance >> 32;
  if (distance == FLOAT64_NAN) atomic_inc(closed);
}
