// Finds what the host must know of a series that it never sees.
//
// Baked-in parameters:
//   FLOAT32  whether the series holds float32 rather than float64

// Mirrors SurveyPart in device_samples.cpp.
typedef struct {
  Float64 least;
  Float64 greatest;
  Float64 last;  // of those that are not missing
  uint infinite;
  uint fractional;
  uint missing;
  uint unused;
} SurveyPart;

// Orders numbers of either sign.
INLINE long signed_order(Float64 x) { return (x & FLOAT64_SIGN) != 0 ? -(long)float64_abs(x) : (long)x; }

INLINE bool is_whole(Float64 x) {
  const Unpacked parts = float64_unpack(x);
  return parts.exponent >= 0 || (parts.significand & ((1UL << min(-parts.exponent, 63)) - 1)) == 0;
}

// An item takes `chunk` samples of one channel, a multiple of 32. `missing_bits` gets a bit for each sample,
// the first in the lowest place, and has `chunks * chunk` of them for each channel.
kernel void survey(global const uint* values, RawLayout layout, uint chunk, uint chunks,
                   global SurveyPart* parts, global uint* missing_bits) {
  const uint item = get_global_id(0);
  const uint channel = get_global_id(1);
  if (item >= chunks) return;
  SurveyPart part = {FLOAT64_INFINITY, FLOAT64_SIGN | FLOAT64_INFINITY, FLOAT64_NAN, 0, 0, 0, 0};
  for (uint first = item * chunk; first < (item + 1) * chunk; first += 32) {
    uint missing = 0;
    for (uint sample = first; sample < min(layout.length, first + 32); ++sample) {
      const Float64 x = raw_value(values, FLOAT32, layout, sample, channel);
      if (float64_abs(x) > FLOAT64_INFINITY) {
        missing |= 1U << sample % 32;
        continue;
      }
      part.last = x;
      part.infinite |= float64_abs(x) == FLOAT64_INFINITY;
      part.fractional |= !is_whole(x);
      if (signed_order(x) < signed_order(part.least)) part.least = x;
      if (signed_order(x) > signed_order(part.greatest)) part.greatest = x;
    }
    part.missing |= missing;
    missing_bits[(channel * chunks * chunk + first) / 32] = missing;
  }
  parts[channel * chunks + item] = part;
}
