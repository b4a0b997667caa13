// A tube holds stretches that are near each other, and has their least and greatest sample at each offset.
// A table tells, for each block of 32 rows and each tube, whether its words may have a recurrent cell.
//
// Baked-in parameters:
//   EXACT    0 to trust float32
//   PER_ROW  whether each row has a limit of its own

// Stretches that are off the plot or mostly missing come last, so that they widen few tubes.
kernel void place_stretches(PLOT_PARAMETERS, global const float* planes, float zoom, int task, int stretches,
                            global uint* places) {
  const Plot plot = PLOT_OF(task);
  const int stretch = get_global_id(0);
  if (stretch >= stretches) return;
  const int column = STRETCH_COLUMN(stretch);
  const int place = column_place(&plot, column);
  uint coordinates[3];
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const int offset = axis * (CHANNELS - 1) / 2 * scene.plane + axis * (WORD_SPAN + 2) / 2;
    coordinates[axis] = curve_coordinate(planes[place + offset], zoom);
  }
  const bool is_whole = column >= 0 && column + 35 <= plot.task.columns &&
                        (!HAS_GAPS || popcount(valid_word(&plot, place)) >= 12);
  places[stretch] = is_whole ? hilbert_place(coordinates) : UINT_MAX;
}

// A tube takes `members` stretches of `order`. Its bounds hold those of all four diagonals.
kernel void bound_tubes(PLOT_PARAMETERS, global const float* planes, int task, int stretches, int members,
                        global const uint* order, global ushort* tube_of, global float2* bounds) {
  const Plot plot = PLOT_OF(task);
  const int sample = get_global_id(0);
  const int tube = get_global_id(1);
  if (sample >= CHANNELS * WORD_SPAN) return;
  global const float* samples = planes + sample / WORD_SPAN * scene.plane + sample % WORD_SPAN;
  float4 least = 2;
  float4 greatest = -2;
  for (int rank = tube * members; rank < min((tube + 1) * members, stretches); ++rank) {
    const int stretch = order[rank];
    const float4 values = vload4(0, samples + column_place(&plot, STRETCH_COLUMN(stretch)));
    least = min(least, values);
    greatest = max(greatest, values);
    if (sample == 0) tube_of[TUBE_MARGIN + stretch] = tube;
  }
  bounds[tube * CHANNELS * WORD_SPAN + sample] = (float2)(least_lane4(least), -least_lane4(-greatest));
}

INLINE float gap_to(float value, float2 bounds) { return value - min(max(value, bounds.x), bounds.y); }

// `table` has `words` words for each block of rows, with the first tube in the highest bit. It starts as
// zeros. `live` counts its bits.
kernel void find_live_tubes(PLOT_PARAMETERS, global const float* restrict planes, int task,
                            global const Limit* restrict limits, global const float2* restrict bounds,
                            int words, global uint* table, global Counter* live) {
  const Plot plot = PLOT_OF(task);
  const int block = get_global_id(0);
  const int word = get_global_id(1);
  if (32 * block >= plot.task.rows) return;
  global const float* rows = planes + row_place(&plot, 32 * block);
#if PER_ROW
  Limit limit = {0, FLT_MAX, 1};
  for (int i = 32 * block; i < 32 * block + 32; ++i) {
    if (is_used(&plot, false, i)) limit.gain = min(limit.gain, covering_gain(limits + plot.task.slot + i));
  }
#else
  const Limit limit = limits[task];
#endif
  uint bits = 0;
#pragma unroll 1
  for (int bit = 0; bit < 32; ++bit) {
    global const float2* tube = bounds + (32 * word + bit) * CHANNELS * WORD_SPAN;
    float least = INFINITY;
#define GAP_TO_TUBE(channel, offset) \
  gap_to(rows[channel * scene.plane + offset], tube[channel * WORD_SPAN + offset])
#define KEEP_LEAST(cell, key) least = min(least, key)
    FOR_WORD_KEYS(float, EXACT ? -0.0f : limit.bias, GAP_TO_TUBE, KEEP_LEAST);
    bits = bits << 1 | (uint)(EXACT ? fma(least, limit.gain, limit.bias) < 2 : least <= 0);
  }
  table[(ulong)block * words + word] = bits;
  // One in some words tells the share well enough.
  if (block % 16 == 0) counter_add(live, popcount(bits));
}
