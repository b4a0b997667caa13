// Makes the float32 samples that the filter reads: a plane for each channel, centred and scaled into [-1, 1].
//
// Baked-in parameters:
//   FLOAT32  whether the series holds float32 rather than float64

// Mirrors ChannelMap in filter.hpp.
typedef struct {
  Float64 centre;
  Float64 scale;
} ChannelMap;

// Mirrors Shift in shifts.hpp. The samples from `least` up to the next shift's are moved such that it is at
// `place`.
typedef struct {
  Float64 least;
  Float64 place;
} Shift;

INLINE Float64 shifted(Float64 x, global const Shift* shifts, uint first, uint end) {
  if (first == end) return x;
  while (end - first > 1) {
    const uint middle = (first + end) / 2;
    if (float64_less(x, shifts[middle].least)) {
      end = middle;
    } else {
      first = middle;
    }
  }
  return float64_add(float64_subtract(x, shifts[first].least), shifts[first].place);
}

// No cell that reads a missing sample is used. One from nearby keeps boxes and tubes tight; else it is NaN.
INLINE Float64 sample_near(global const uint* values, RawLayout layout, uint sample, uint channel) {
  Float64 x = FLOAT64_NAN;
  for (int turn = 0; turn < 9 && float64_is_nan(x); ++turn) {
    const uint other = turn % 2 == 0 ? sample + turn / 2 : sample - (turn + 1) / 2;
    if (other < layout.length) x = raw_value(values, FLOAT32, layout, other, channel);
  }
  return x;
}

// Writes one series from the place `start` of each plane on, with a margin on either side. NaN becomes 0.
// `first_shifts` is null, or has where each channel's shifts start, and where the last end.
kernel void narrow(global const uint* values, RawLayout layout, global const ChannelMap* maps,
                   global const Shift* shifts, global const uint* first_shifts, uint start, uint margin,
                   uint plane, global uint* planes) {
  const uint place = get_global_id(0);
  const uint channel = get_global_id(1);
  if (place >= layout.length + 2 * margin) return;
  const Float64 x = sample_near(values, layout, place - margin, channel);
  const ChannelMap map = maps[channel];
  const Float64 moved =
      first_shifts == 0 ? x : shifted(x, shifts, first_shifts[channel], first_shifts[channel + 1]);
  planes[channel * plane + start + place] =
      float64_is_nan(x)
          ? 0
          : float64_to_float_bits(float64_multiply(float64_subtract(moved, map.centre), map.scale));
}
