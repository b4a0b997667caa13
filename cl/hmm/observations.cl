// Reads observations where they lie, as float32 or float64, and surveys them.
//
// Baked-in parameters: those of numbers.cl.

// As Emission of hmm.hpp.
#define CATEGORICAL 0
#define GAUSSIAN 1
#define GIVEN 2
#define MIXTURE 3
#define POISSON 4
#define MULTINOMIAL 5
#define AUTOREGRESSIVE 6

// As SeriesArguments of observations.hpp.
typedef struct {
  ulong offset;
  uint steps;
  uint channels;
  uint is_float64;
  uint emission;
} Series;

// Without float64, a double becomes two floats by integer arithmetic. A deviation from a mean then keeps its
// precision however large the signal's offset is.
INLINE Wide observation(global const void* values, Series series, uint step, uint channel) {
  const ulong index = series.offset + (ulong)step * series.channels + channel;
  if (!series.is_float64) return (Wide)(((global const float*)values)[index], 0);
#if FLOAT64
  return (Wide)(((global const double*)values)[index], 0);
#else
  const ulong bits = ((global const ulong*)values)[index];
  const uint sign = (uint)(bits >> 32) & 0x80000000U;
  const int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
  if (exponent > 127)
    return (Wide)(exponent == 1024 && bits << 12 != 0 ? NAN : as_float(sign | 0x7f800000U), 0);
  if (exponent < -126) return 0;
  const uint power = sign | (uint)(exponent + 127) << 23;
  return (Wide)(as_float(power | ((uint)(bits >> 29) & 0x7fffffU)),
                (float)((uint)bits & 0x1fffffffU) * 0x1p-52f * as_float(power));
#endif
}

INLINE bool has_counts(Series series) { return series.emission == POISSON || series.emission == MULTINOMIAL; }

INLINE bool is_valid(Series series, Wide value, uint symbols) {
  if (isnan(value.x)) return true;
  if (series.emission == GIVEN) return value.x < INFINITY;
  if (series.emission != CATEGORICAL && !has_counts(series)) return isfinite(value.x);
  return value.x >= 0 && value.x < symbols && value.x == floor(value.x) && value.y == 0;
}

// `findings` gets the first step that is not valid, the largest and the smallest total of a complete step of
// symbols or counts, and whether a value is missing. An item takes `run` steps at a time. If asked, bit c of
// a step's words in `gaps` tells whether channel c is missing.
kernel void survey(global const void* values, Series series, uint symbols, uint run, uint wants_gaps,
                   global uint* findings, global uint* gaps) {
  const uint words = (series.channels + 31) / 32;
  uint first_invalid = NONE;
  uint largest = 0;
  uint smallest = NONE;
  bool has_gaps = false;
  for (ulong first = get_global_id(0) * run; first < series.steps; first += get_global_size(0) * run) {
    for (uint step = first; step < min(first + run, (ulong)series.steps); ++step) {
      uint word = 0;
      uint total = 0;
      bool is_complete = true;
      for (uint channel = 0; channel < series.channels; ++channel) {
        const Wide value = observation(values, series, step, channel);
        if (!is_valid(series, value, symbols)) {
          first_invalid = min(first_invalid, step);
        } else if (isnan(value.x)) {
          is_complete = false;
          word |= 1U << channel % 32;
        } else if (series.emission == CATEGORICAL || series.emission == MULTINOMIAL) {
          total = add_sat(total, (uint)value.x);
        }
        if (wants_gaps && (channel % 32 == 31 || channel == series.channels - 1)) {
          gaps[(size_t)step * words + channel / 32] = word;
          word = 0;
        }
      }
      has_gaps |= !is_complete;
      if (is_complete) largest = max(largest, total);
      if (is_complete) smallest = min(smallest, total);
    }
  }
  if (first_invalid != NONE) atomic_min(findings, first_invalid);
  if (largest > 0) atomic_max(findings + 1, largest);
  if (series.emission == MULTINOMIAL) atomic_min(findings + 2, smallest);
  if (has_gaps) atomic_or(findings + 3, 1);
}
