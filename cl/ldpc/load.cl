// Brings a user's LLRs into the decoder's form. lib/src/ldpc/scaling.hpp is the twin.
//
// Baked-in parameters:
//   SAMPLE  float or double
//   LANES   as in ldpc/frames.cl

// As in Octaves.
#define OCTAVES 320

// Counts each frame's values by their exponent. A work item takes one value. `first_nan` counts from `first`.
kernel void count_octaves(global const SAMPLE* values, ulong first, uint width, global uint* counts,
                          global uint* first_nan) {
  const uint frame = get_global_id(1);
  if (get_global_id(0) >= width) return;
  const uint index = frame * width + get_global_id(0);
  const SAMPLE value = values[first + index];
  if (isnan(value)) atomic_min(first_nan, index);
  if (value != 0 && isfinite(value))
    atomic_inc(counts + frame * OCTAVES + clamp(ilogb(value) + OCTAVES / 2, 0, OCTAVES - 1));
}

// As Attempt of lib/src/ldpc/scaling.hpp.
typedef struct {
  ulong frame;
  int exponent;
  float limit;
  int offset_exponent;
  int erases_outliers;
} Attempt;

// As Quantiser of lib/src/ldpc/llr.hpp.
typedef struct {
  float units_per_nat;
  float limit;
  float rounding;
} Quantiser;

// A work item takes one bit of one attempt, which stands at `places` from `starts[bit]` on among `width`
// values. Those from `count` on only fill a pack, and become a codeword.
kernel void load(global const SAMPLE* values, ulong first, uint width, uint count, global const uint* starts,
                 global const uint* places, uint length, uint stride, global const Attempt* attempts,
                 Quantiser quantiser, global int* frames) {
  const uint bit = get_global_id(0);
  const uint frame = get_global_id(1);
  if (bit >= length) return;
  const Attempt attempt = attempts[min(frame, count - 1)];
  const SAMPLE limit = attempt.limit;
  float llr = frame < count ? 0.0f : INFINITY;
  for (uint at = starts[bit]; at < starts[bit + 1] && frame < count; ++at) {
    const SAMPLE value = values[first + attempt.frame * width + places[at]];
    const SAMPLE scaled = ldexp(value, -attempt.exponent);
    llr += (float)(isinf(value)              ? value
                   : fabs(scaled) <= limit   ? scaled
                   : attempt.erases_outliers ? 0
                                             : copysign(limit, scaled));
  }
  float units = fmin(fmax(llr * quantiser.units_per_nat, -quantiser.limit), quantiser.limit);
  units = isinf(llr)   ? copysign(0x1p28f, llr)
          : isnan(llr) ? 0.0f
                       : units + copysign(quantiser.rounding, units);
  frames[((size_t)(frame / LANES) * stride + bit) * LANES + frame % LANES] = 4 * (int)units;
}
