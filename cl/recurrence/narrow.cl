// Makes the float32 samples that the filter reads: a plane for each channel, centred and scaled into [-1, 1].
//
// Baked-in parameters:
//   FLOAT32  whether the series holds float32 rather than float64

// Mirrors ChannelMap in filter.hpp.
typedef struct {
  Float64 centre;
  Float64 scale;
} ChannelMap;

// Writes one series from the place `start` of each plane on, with `margin` zeros on either side. A missing
// sample becomes 0 too: no cell that reads it is used.
kernel void narrow(global const uint* values, RawLayout layout, global const ChannelMap* maps, uint start,
                   uint margin, uint plane, global uint* planes) {
  const uint place = get_global_id(0);
  const uint channel = get_global_id(1);
  if (place >= layout.length + 2 * margin) return;
  const uint sample = place - margin;
  const Float64 x =
      sample < layout.length ? raw_value(values, FLOAT32, layout, sample, channel) : FLOAT64_NAN;
  const ChannelMap map = maps[channel];
  planes[channel * plane + start + place] =
      float64_abs(x) > FLOAT64_INFINITY
          ? 0
          : float64_to_float_bits(float64_multiply(float64_subtract(x, map.centre), map.scale));
}
