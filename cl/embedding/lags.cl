// The sums behind the delay curves. lag_sums.hpp defines them, and lag_sums_host.cpp is the twin.
//
// Baked-in parameters:
//   BINS, BIN_BITS  a code is level << BIN_BITS | bin, and BINS where the sample is missing
//   BLUR            the weights of the blur, TAPS of them, which add up to BLUR_SUM
//   LOCAL_CELLS     1 if the joint histogram fits in local memory

#define CELLS (BINS * BINS)
#define LINES (BINS + TAPS - 1)

// Mirrors lag_sums.hpp.
typedef struct {
  float floor;
  float ceiling;
  float levels_per_unit;
  float low;
  Float64 bins_per_unit;
} Coding;

// Mirrors lag_sums.hpp. The signed sums are in two's complement.
typedef struct {
  Counter pairs;
  Counter levels;
  Counter products_low;
  Counter products_high;
} PairSums;

kernel void encode_channel(global const float* samples, ulong length, ulong place, ulong channels,
                           Coding coding, global int* codes) {
  const ulong time = get_global_id(0);
  if (time >= length) return;
  const float value = samples[time * channels + place];
  int code = BINS;
  if (!isnan(value)) {
    const int level = (int)rint(clamp(value, coding.floor, coding.ceiling) * coding.levels_per_unit);
    const Float64 height = float64_subtract(float64_from_float_bits(as_uint(max(value, coding.low))),
                                            float64_from_float_bits(as_uint(coding.low)));
    const ulong bin = float64_whole_part(float64_multiply(height, coding.bins_per_unit));
    code = level * (1 << BIN_BITS) + (int)min(bin, (ulong)BINS - 1);
  }
  codes[time] = code;
}

// A group takes `chunk` pairs of the lag that the second index picks.
GROUP_KERNEL void count_lag_pairs(global const int* codes, ulong length, ulong first_lag, uint chunk,
                                  global PairSums* all_sums, global Counter* histograms) {
  const ulong lag = first_lag + get_global_id(1);
  global Counter* histogram = histograms + get_global_id(1) * CELLS;
#if LOCAL_CELLS
  local uint cells[CELLS];
  group_clear(cells, CELLS);
#endif
  const ulong begin = (ulong)get_group_id(0) * chunk;
  const ulong end = min(begin + chunk, length - lag);
  uint pairs = 0;
  long levels = 0;
  long products = 0;
  for (ulong time = begin + get_local_id(0); time < end; time += GROUP) {
    const int earlier = codes[time];
    const int later = codes[time + lag];
    if (((earlier | later) & BINS) != 0) continue;
    ++pairs;
    levels += (earlier >> BIN_BITS) + (later >> BIN_BITS);
    products += (long)(earlier >> BIN_BITS) * (later >> BIN_BITS);
    const int cell = (earlier & (BINS - 1)) * BINS + (later & (BINS - 1));
#if LOCAL_CELLS
    group_increment(cells + cell);
#else
    counter_add(histogram + cell, 1);
#endif
  }
  if (pairs != 0) {
    global PairSums* sums = all_sums + get_global_id(1);
    counter_add(&sums->pairs, pairs);
    counter_add(&sums->levels, levels);
    counter_add(&sums->products_low, (uint)products);
    counter_add(&sums->products_high, products >> 32);
  }
#if LOCAL_CELLS
  group_flush(cells, CELLS, histogram);
#endif
}

constant uint blur[TAPS] = {BLUR};

static Float64 weighted_log(ulong weight) {
  const Float64 x = float64_scaled((long)weight, 0);
  return weight == 0 ? 0 : float64_multiply(x, logarithm(x));
}

// An item takes one row and one column of a blurred histogram.
kernel void weigh_lines(global const ulong* histograms, global Float64* terms) {
  const int line = get_global_id(0);
  if (line >= LINES) return;
  global const ulong* histogram = histograms + get_global_id(1) * CELLS;
  ulong row[BINS];
  ulong row_total = 0;
  ulong column_total = 0;
  for (int bin = 0; bin < BINS; ++bin) {
    row[bin] = 0;
    for (int tap = max(line - BINS + 1, 0); tap <= min(line, TAPS - 1); ++tap) {
      row[bin] += blur[tap] * histogram[(line - tap) * BINS + bin];
      column_total += blur[tap] * histogram[bin * BINS + line - tap];
    }
    row_total += row[bin];
  }
  Float64 term = 0;
  for (int column = 0; column < LINES; ++column) {
    ulong cell = 0;
    for (int tap = max(column - BINS + 1, 0); tap <= min(column, TAPS - 1); ++tap) {
      cell += blur[tap] * row[column - tap];
    }
    term = float64_add(term, weighted_log(cell));
  }
  term = float64_subtract(term, weighted_log(BLUR_SUM * row_total));
  terms[get_global_id(1) * LINES + line] = float64_subtract(term, weighted_log(BLUR_SUM * column_total));
}
