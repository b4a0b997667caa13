// Brings a user's LLRs into the decoder's form. lib/src/ldpc/scaling.hpp is the twin.
//
// Baked-in parameters:
//   SAMPLE  float or double
//   LANES   as in ldpc/frames.cl

// As in Octaves.
#define OCTAVES 320

// Counts each frame's values by their exponent. A work item takes one value.
kernel void count_octaves(global const SAMPLE* values, ulong first, uint width, global uint* counts) {
  const size_t frame = get_global_id(1);
  if (get_global_id(0) >= width) return;
  const SAMPLE value = values[first + frame * width + get_global_id(0)];
  if (value != 0 && isfinite(value))
    atomic_inc(counts + frame * OCTAVES + clamp(ilogb(value) + OCTAVES / 2, 0, OCTAVES - 1));
}

typedef struct {
  int exponent;
  float limit;
} Scale;

// A work item takes one bit of one frame, which stands at `places` from `starts[bit]` on among `width`
// values. Frames from `count` on only fill a pack, and become a codeword. `first_nan` counts from `first`.
kernel void load(global const SAMPLE* values, ulong first, uint width, uint count, global const uint* starts,
                 global const uint* places, uint length, uint stride, global const Scale* scales,
                 float units_per_nat, float rounding, global int* frames, global uint* first_nan) {
  const uint bit = get_global_id(0);
  const uint frame = get_global_id(1);
  if (bit >= length) return;
  const Scale scale = scales[min(frame, count - 1)];
  float llr = frame < count ? 0.0f : INFINITY;
  for (uint at = starts[bit]; at < starts[bit + 1] && frame < count; ++at) {
    const uint index = frame * width + places[at];
    const SAMPLE value = values[first + index];
    if (isnan(value)) atomic_min(first_nan, index);
    llr +=
        (float)(isinf(value) ? value
                             : fmin(fmax(ldexp(value, -scale.exponent), (SAMPLE)-0x1p60f), (SAMPLE)0x1p60f));
  }
  float units = fmin(fmax(llr * units_per_nat, -scale.limit), scale.limit);
  units = isinf(llr) ? copysign(0x1p28f, llr) : isnan(llr) ? 0.0f : units + copysign(rounding, units);
  frames[((size_t)(frame / LANES) * stride + bit) * LANES + frame % LANES] = 4 * (int)units;
}
