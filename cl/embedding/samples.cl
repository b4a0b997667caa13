// From a series to the Samples of samples.hpp, bit for bit as on the host.
// Baked-in parameters: none of its own.

// Mirrors samples_device.cpp. One channel of a series.
typedef struct {
  ulong first;  // in values
  ulong stride;
  ulong length;
  ulong is_float32;
} Strand;

INLINE Float64 load_sample(global const uint* series, Strand strand, ulong time) {
  return float64_load(series, strand.is_float32 != 0, strand.first + time * strand.stride);
}

kernel void gather_channel(global const uint* series, Strand strand, global Float64* channel) {
  const ulong time = get_global_id(0);
  if (time < strand.length) channel[time] = load_sample(series, strand, time);
}

// The step from each sorted value to the next, or NaN if they are equal.
kernel void sorted_steps(global const Float64* sorted, ulong count, global Float64* steps) {
  const ulong rank = get_global_id(0);
  if (rank >= count) return;
  const Float64 step = float64_abs(float64_subtract(sorted[rank + 1], sorted[rank]));
  steps[rank] = step != 0 ? step : FLOAT64_NAN;
}

// Writes the bits of float32 numbers, as the channel `place` of `channels`.
kernel void scale_channel(global const uint* series, Strand strand, Float64 median, Float64 divisor,
                          Float64 unit, ulong place, ulong channels, global uint* samples) {
  const ulong time = get_global_id(0);
  if (time >= strand.length) return;
  const Float64 x = load_sample(series, strand, time);
  uint bits = 0x7fc00000U;
  if (!float64_is_nan(x)) {
    const Float64 scaled = float64_divide(float64_divide(float64_subtract(x, median), divisor), unit);
    const ulong steps = (float64_whole_part(float64_multiply(scaled, float64_pack(1, 41))) + 1) / 2;
    bits = (uint)(scaled >> 63) << 31 | (uint)pack_magnitude(steps, -40, 23, -149, 0x7f800000U);
  }
  samples[time * channels + place] = bits;
}
