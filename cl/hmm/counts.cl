// The expected counts of Baum-Welch, from the rows that the backward walk has left. Each slice of `run` rows
// gives partial sums, which `fold` adds up in a fixed order. The second dimension is the model.
//
// Baked-in parameters: those of numbers.cl.

// An item sums 4 rows by 8 columns of the matrix. Scaled, the sums still lack their transition's probability.
kernel void count_transitions(Tile tile, uint blocks, uint run, uint as_logs, global const real8* models,
                              global const real4* departures, global const real8* arrivals,
                              global real8* partials) {
  const size_t model = get_global_id(1);
  const uint column = get_global_id(0) % blocks;
  const uint quad = get_global_id(0) / blocks % (2 * blocks);
  const size_t slice = get_global_id(0) / blocks / (2 * blocks);
  const uint slices = (tile.rows + run - 1) / run;
  if (slice >= slices) return;
  const size_t first = model * tile.row_capacity + slice * run;
  const size_t end = first + min(run, (uint)(tile.rows - slice * run));
  const size_t matrix_blocks = (size_t)8 * blocks * blocks;
  const uint corner = 4 * quad * blocks + column;
  global real8* out = partials + (model * slices + slice) * matrix_blocks + corner;

  if (as_logs) {
    global const real8* matrix = models + model * (2 * matrix_blocks + blocks) + blocks + corner;
#pragma unroll 1
    for (uint i = 0; i < 4; ++i) {
      real8 sum = 0;
      for (size_t row = first; row < end; ++row) {
        const real departure = ((global const real*)(departures + row * 2 * blocks + quad))[i];
        // Huge terms that cancel can round to more than a probability of 1.
        sum += exp(fmin(departure + arrivals[row * blocks + column] + matrix[i * blocks], (real8)(0)));
      }
      out[i * blocks] = sum;
    }
    return;
  }
  real8 x = 0, y = 0, z = 0, w = 0;
  for (size_t row = first; row < end; ++row) {
    const real4 departure = departures[row * 2 * blocks + quad];
    const real8 arrival = arrivals[row * blocks + column];
    x = MULTIPLY_ADD((real8)(departure.x), arrival, x);
    y = MULTIPLY_ADD((real8)(departure.y), arrival, y);
    z = MULTIPLY_ADD((real8)(departure.z), arrival, z);
    w = MULTIPLY_ADD((real8)(departure.w), arrival, w);
  }
  out[0] = x;
  out[blocks] = y;
  out[2 * blocks] = z;
  out[3 * blocks] = w;
}

// As Term of emissions.hpp.
typedef struct {
  uint degree;
  uint channel;
  uint other;
  uint component;
} Term;

// An item sums one term for 8 states, weighted by their posteriors, apart for each of `kinds` kinds of step.
kernel void count_moments(Tile tile, uint run, global const void* values, Series series,
                          global const uint* patterns, global const real8* tables, Table table,
                          global const Term* terms, uint term_count, uint kinds, global const uint* steps,
                          global const real8* posteriors, global const real8* shares,
                          global real8* partials) {
  const size_t model = get_global_id(1);
  const uint block = get_global_id(0) % table.blocks;
  const uint index = get_global_id(0) / table.blocks % term_count;
  const size_t slice = get_global_id(0) / table.blocks / term_count;
  const uint slices = (tile.rows + run - 1) / run;
  if (slice >= slices) return;
  const Term term = terms[index];
  global const real8* column = tables + model * table.size + term.component * table.part + block;
  const size_t stride = (size_t)term_count * table.blocks;
  global real8* out = partials + (model * slices + slice) * kinds * stride + index * table.blocks + block;
  for (uint kind = 0; kind < kinds; ++kind) out[kind * stride] = 0;

  uint open_kind = 0;
  real8 sum = 0;
  for (uint row = slice * run; row < min((uint)slice * run + run, tile.rows); ++row) {
    uint kind = table.has_patterns ? patterns[steps[row]] : 0;
    if (kind == NONE) continue;
    const uint step = steps[row] - table.order;
    const size_t place = model * tile.row_capacity + row;
    real8 addend = posteriors[place * table.blocks + block];
    if (series.emission == MIXTURE)
      addend *= shares[(place * table.components + term.component) * table.blocks + block];
    if (series.emission == CATEGORICAL) {
      kind = symbol_at(values, series, table, step);
    } else if (term.channel != NONE) {
      const Wide value = observation(values, series, step, term.channel);
      if (isnan(value.x)) continue;
      if (term.degree > 0) addend *= deviation(value, column, table, term.channel);
      if (term.degree > 1)
        addend *= deviation(observation(values, series, step, term.other), column, table, term.other);
    }
    if (kind != open_kind) {
      out[open_kind * stride] += sum;
      open_kind = kind;
      sum = 0;
    }
    sum += addend;
  }
  out[open_kind * stride] += sum;
}

// Adds `slices` rows of `width` blocks to `piles` rows of wide totals, which hold a block of rounded sums and
// one of what those have lost. An item owns one block of one pile.
kernel void fold(global const real8* partials, uint slices, uint width, uint piles, global real8* totals) {
  const size_t model = get_global_id(1);
  const uint pile = get_global_id(0) / width;
  if (pile >= piles) return;
  global real8* total = totals + 2 * (model * piles * width + get_global_id(0));
  real8 sum = total[0];
  real8 lost = total[1];
  for (uint slice = pile; slice < slices; slice += piles) {
    const real8 term = partials[(model * slices + slice) * width + get_global_id(0) % width];
    const real8 rounded = sum + term;
    const real8 taken = rounded - sum;
    lost += (sum - (rounded - taken)) + (term - taken);
    sum = rounded;
  }
  total[0] = sum;
  total[1] = lost;
}
