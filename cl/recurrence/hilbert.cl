// Places vectors on a Hilbert curve through three of their components, so that sorting brings near ones
// together. The order changes the speed of a walk and never its result.
//
// Baked-in parameters: none of its own.

#define CURVE_BITS 10

// J. Skilling's method: turn and mirror the coordinates level by level, then read their bits as a Gray code.
INLINE uint hilbert_place(uint* coordinates) {
#pragma unroll
  for (uint level = 1U << (CURVE_BITS - 1); level > 1; level >>= 1) {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const bool mirrored = (coordinates[axis] & level) != 0;
      const uint exchanged = mirrored ? 0 : (coordinates[0] ^ coordinates[axis]) & (level - 1);
      coordinates[0] ^= mirrored ? level - 1 : exchanged;
      coordinates[axis] ^= exchanged;
    }
  }
  uint place = 0;
#pragma unroll
  for (int bit = 3 * CURVE_BITS - 1; bit >= 0; --bit)
    place = place << 1 | ((place ^ coordinates[2 - bit % 3] >> bit / 3) & 1);
  return place;
}

// `zoom` is what fills [-1, 1] with all samples but outliers.
INLINE uint curve_coordinate(float value, float zoom) {
  return (uint)clamp((value * zoom + 1) * (1 << (CURVE_BITS - 1)), 0.0f, (1 << CURVE_BITS) - 1.0f);
}

// For `pitch` rows or columns of each task, from `first` on. Those that are not used come last.
kernel void place_on_curve(PLOT_PARAMETERS, global const float* planes, float zoom, int of_columns, int first,
                           int pitch, global uint* places) {
  const Plot plot = PLOT_OF(get_global_id(1));
  const int rank = get_global_id(0);
  if (rank >= pitch) return;
  const int place = vector_place(&plot, of_columns, first + rank);
  const int last_component = EMBEDDING.dim * EMBEDDING.channels - 1;
  uint coordinates[3];
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const float value = planes[place + component_offset(scene, axis * last_component / 2)];
    coordinates[axis] = curve_coordinate(value, zoom);
  }
  places[get_global_id(1) * pitch + rank] =
      is_used(&plot, of_columns, first + rank) ? hilbert_place(coordinates) : UINT_MAX;
}
