// The probability of each step's observation in each state, as rows of a tile.
//
// Baked-in parameters: those of numbers.cl.

// The layout of a model's table, which emissions.hpp describes, in blocks of 8 states. As TableArguments
// there.
typedef struct {
  ulong size;  // in blocks
  uint states;
  uint blocks;   // in a row
  uint symbols;  // the symbol of a missing observation is one past the last
  uint is_full;  // whether covariances are matrices
  uint has_patterns;
  uint order;
  uint components;
  uint part;  // the blocks of one component
} Table;

INLINE uint symbol_at(global const void* values, Series series, Table table, uint step) {
  const real value = observation(values, series, step, 0).x;
  return isnan(value) ? table.symbols : (uint)value;
}

// `column` is a block of the table's first row. A missing value gives 0.
INLINE real8 deviation(Wide value, global const real8* column, Table table, uint channel) {
  if (isnan(value.x)) return 0;
  const real8 difference = value.x - column[(2 * channel) * table.blocks];
  return FLOAT64 ? difference : difference + (value.y - column[(2 * channel + 1) * table.blocks]);
}

INLINE real8 gaussian(global const void* values, Series series, uint step, global const real8* column,
                      Table table, uint pattern) {
  const uint channels = series.channels;
  const size_t rows_each = 1 + channels * (channels + 1) / 2;
  global const real8* next = column + (2 * channels + pattern * rows_each) * table.blocks;
  real8 normaliser = *next;
  real8 squares = 0;
  for (uint channel = 0; channel < channels; ++channel) {
    real8 whitened = 0;
    for (uint other = table.is_full ? 0 : channel; other <= channel; ++other) {
      next += table.blocks;
      whitened = MULTIPLY_ADD(
          *next, deviation(observation(values, series, step, other), column, table, other), whitened);
    }
    squares = MULTIPLY_ADD(whitened, whitened, squares);
    if (!table.is_full) {
      next += table.blocks;
      if (!isnan(observation(values, series, step, channel).x)) normaliser += *next;
    }
  }
  // Infinite terms of both signs would leave NaN.
  return fmax(MULTIPLY_ADD(squares, (real8)(-0.5f), normaliser), (real8)(LOG_ZERO));
}

// `shares` holds a row of log-densities for each component, and is left with each one's share of their sum.
INLINE real8 mix_components(global real8* shares, Table table) {
  real8 top = -REAL_MAX;
  for (uint m = 0; m < table.components; ++m) top = fmax(top, shares[m * table.blocks]);
  real8 sum = 0;
  for (uint m = 0; m < table.components; ++m)
    sum += shares[m * table.blocks] = exp(shares[m * table.blocks] - top);
  const real8 inverse = 1 / fmax(sum, (real8)(1));
  for (uint m = 0; m < table.components; ++m) shares[m * table.blocks] *= inverse;
  return top + log(sum);
}

// The channels past the series' own are those of the following steps.
INLINE real8 regression(global const void* values, Series series, uint step, global const real8* column,
                        Table table) {
  const uint width = series.channels * (table.order + 1);
  global const real8* next = column + 2 * width * table.blocks;
  const real8 normaliser = *next;
  real8 squares = 0;
  for (uint feature = 0; feature < series.channels; ++feature) {
    real8 whitened = *(next += table.blocks);
    for (uint channel = 0; channel < width; ++channel) {
      const Wide value = observation(values, series, step - table.order, channel);
      whitened = MULTIPLY_ADD(*(next += table.blocks), deviation(value, column, table, channel), whitened);
    }
    squares = MULTIPLY_ADD(whitened, whitened, squares);
  }
  return fmax(MULTIPLY_ADD(squares, (real8)(-0.5f), normaliser), (real8)(LOG_ZERO));
}

// log(k^k / k!) - k. In float64, NVIDIA's driver 580 took one turn too many of a loop for this.
constant real small_peaks[16] = {REAL_OF(0.0),
                                 REAL_OF(-1.0),
                                 REAL_OF(-1.3068528194400546),
                                 REAL_OF(-1.4959226032237258),
                                 REAL_OF(-1.6328763858683832),
                                 REAL_OF(-1.7403021806115442),
                                 REAL_OF(-1.828694396641771),
                                 REAL_OF(-1.9037903176782212),
                                 REAL_OF(-1.9690705693065629),
                                 REAL_OF(-2.0268062840554952),
                                 REAL_OF(-2.0785616431350586),
                                 REAL_OF(-2.12545984509181),
                                 REAL_OF(-2.168334698205882),
                                 REAL_OF(-2.207822206123445),
                                 REAL_OF(-2.244418568125061),
                                 REAL_OF(-2.2785183673077407)};

// The logarithm of Poisson's probability of a count whose mean is that count.
INLINE real log_peak(real count) {
  if (count < 16) return small_peaks[(uint)count];
  const real q = 1 / (count * count);
  return -log(TWO_PI * count) / 2 - (1 - q * ((real)1 / 30 - q * ((real)1 / 105 - q / 140))) / (12 * count);
}

// Multinomial counts are Poisson's with means in proportion to their total, given that total. Returns the
// part of the log-likelihood that all states share, and the factor on their rates.
INLINE Wide survey_counts(global const void* values, Series series, uint step) {
  real peaks = 0;
  real total = 0;
  for (uint channel = 0; channel < series.channels; ++channel) {
    const real count = observation(values, series, step, channel).x;
    if (!isnan(count)) peaks += log_peak(count);
    total += count;
  }
  return series.emission == POISSON ? (Wide)(peaks, 1) : (Wide)(peaks - log_peak(total), total);
}

// Relative to the peak, so that large counts cost no precision.
INLINE real8 poisson(global const void* values, Series series, uint step, global const real8* column,
                     Table table, real factor) {
  global const real8* constant_row = column + 2 * series.channels * table.blocks;
  real8 sum = *constant_row;
  for (uint channel = 0; channel < series.channels; ++channel) {
    const real count = observation(values, series, step, channel).x;
    const real8 mean = factor * constant_row[(1 + 2 * channel) * table.blocks];
    if (count > 0) {
      const real8 ratio = mean / count;
      sum += count * (log(ratio) - (ratio - 1));
    } else if (count == 0) {
      sum -= mean;
    }
  }
  return fmax(sum, (real8)(LOG_ZERO));
}

INLINE void fill_missing(Table table, global real* row) {
  for (uint state = 0; state < table.blocks * 8; ++state) row[state] = state < table.states ? 0 : LOG_ZERO;
}

INLINE void copy_given(global const void* values, Series series, uint step, Table table, global real* row) {
  bool is_missing = false;
  for (uint state = 0; state < table.blocks * 8; ++state) {
    const Wide value = state < table.states ? observation(values, series, step, state) : (Wide)(LOG_ZERO, 0);
    is_missing |= isnan(value.x);
    row[state] = value.x + value.y;
  }
  if (is_missing) fill_missing(table, row);
}

// Fills `row` with log-likelihoods, and returns what must be added to them all.
INLINE real log_densities(global const void* values, Series series, uint step, uint pattern,
                          global const real8* own, Table table, global real8* row, global real8* shares) {
  if (pattern == NONE) {
    fill_missing(table, (global real*)row);
  } else if (series.emission == GIVEN) {
    copy_given(values, series, step, table, (global real*)row);
  } else if (series.emission == AUTOREGRESSIVE) {
    for (uint b = 0; b < table.blocks; ++b) row[b] = regression(values, series, step, own + b, table);
  } else if (has_counts(series)) {
    const Wide common = survey_counts(values, series, step);
    for (uint b = 0; b < table.blocks; ++b) row[b] = poisson(values, series, step, own + b, table, common.y);
    return common.x;
  } else {
    global real8* out = series.emission == MIXTURE ? shares : row;
    for (uint m = 0; m < table.components; ++m) {
      for (uint b = 0; b < table.blocks; ++b)
        out[m * table.blocks + b] = gaussian(values, series, step, own + m * table.part + b, table, pattern);
    }
    for (uint b = 0; series.emission == MIXTURE && b < table.blocks; ++b)
      row[b] = mix_components(shares + b, table);
  }
  return 0;
}

INLINE real largest_lane(real8 block) {
  const real4 halved = fmax(block.lo, block.hi);
  return fmax(fmax(halved.x, halved.y), fmax(halved.z, halved.w));
}

INLINE uint segment_of_row(global const Segment* segments, Tile tile, uint row) {
  uint low = tile.first;
  for (uint high = tile.first + tile.count; high - low > 1;) {
    const uint middle = low + (high - low) / 2;
    if (segments[middle].row <= row) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

// An item fills `run` rows for the model of the second dimension. Each row is divided by its largest value,
// whose logarithm goes to `shifts`, so that a far outlier costs no range. `steps` gets the step of each row,
// and `shares` the part that each component of a mixture has in it.
kernel void emit(global const Segment* segments, Tile tile, uint run, uint as_logs, global const void* values,
                 Series series, global const uint* patterns, global const real8* tables, Table table,
                 global real8* emissions, global real* shifts, global uint* steps, global real8* shares) {
  const uint first = get_global_id(0) * run;
  if (first >= tile.rows) return;
  const size_t model = get_global_id(1);
  global const real8* own = tables + model * table.size;
  uint index = segment_of_row(segments, tile, first);
  for (uint row = first; row < min(first + run, tile.rows); ++row) {
    if (row == segments[index].row + segments[index].length) ++index;
    const uint step = segments[index].step + (row - segments[index].row);
    if (model == 0) steps[row] = step;
    const size_t place = (model * tile.row_capacity + row) * table.blocks;
    global real8* out = emissions + place;
    real shift = LOG_ZERO;
    if (series.emission == CATEGORICAL) {
      const size_t symbol = symbol_at(values, series, table, step);
      for (uint b = 0; b < table.blocks; ++b) out[b] = own[symbol * table.blocks + b];
      shift = ((global const real*)(own + (size_t)(table.symbols + 1) * table.blocks))[symbol];
    } else if (series.emission == GAUSSIAN && series.channels == 1) {
      // Computing these again costs a GPU less than reading them back.
      const uint pattern = table.has_patterns ? patterns[step] : 0;
      for (uint b = 0; b < table.blocks; ++b)
        shift = fmax(shift, largest_lane(gaussian(values, series, step, own + b, table, pattern)));
      for (uint b = 0; b < table.blocks; ++b) {
        const real8 lowered =
            gaussian(values, series, step, own + b, table, pattern) - fmax(shift, -REAL_MAX);
        out[b] = as_logs ? lowered : exp(lowered);
      }
    } else {
      const real common =
          log_densities(values, series, step, table.has_patterns ? patterns[step] : 0, own, table, out,
                        series.emission == MIXTURE ? shares + place * table.components : out);
      for (uint b = 0; b < table.blocks; ++b) shift = fmax(shift, largest_lane(out[b]));
      for (uint b = 0; b < table.blocks; ++b) {
        const real8 lowered = out[b] - fmax(shift, -REAL_MAX);
        out[b] = as_logs ? lowered : exp(lowered);
      }
      shift += common;
    }
    shifts[model * tile.row_capacity + row] = shift;
  }
}
