// Decides the cells of a word: all of them in float32, and the doubtful ones again in float64.
//
// Baked-in parameters:
//   EXACT         0 to trust float32
//   UNROLL_CELLS  a pragma for the loop over a word's cells
//   RULES(RULE)   RULE(index, embedding, per_row, outside) for each rule; a cell recurs if it meets them all
//   BAKED_GAIN, BAKED_BIAS  optional: those of the only limit

// `limits` is one limit, or the first of one for each row.
INLINE global const Limit* limit_of(const Walk* walk, global const Limit* limits, bool per_row, int i) {
  return per_row ? limits + min(i, walk->plot.task.rows - 1) : limits;
}

// The gain and bias of a row in the word at `step`, in one load. A word of limits follows those of the last
// row.
INLINE float2 row_map(global const Limit* limits, int step, int cell) {
  return *(global const float2*)&(limits + step)[cell].gain;
}

INLINE Verdict filter_word(const Walk* walk, Cursor* cursor, Input input, Embedding embedding,
                           global const Limit* limits, bool per_row, int step) {
#ifdef BAKED_GAIN
  FloatLanes gain = {(Floats)(BAKED_GAIN)};
  FloatLanes bias = {(Floats)(BAKED_BIAS)};
#else
  FloatLanes gain = {(Floats)(limits->gain)};
  FloatLanes bias = {(Floats)(limits->bias)};
#endif
#if SHARED_WORDS > 0
  if (!per_row)
    return filter_shared_samples(cursor, input, embedding, gain.all, bias.all, step == walk->begin);
#endif
  if (per_row && !DIAGONAL) {
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      gain.lane[lane] = limit_of(walk, limits, true, walk->line + lane)->gain;
      bias.lane[lane] = limit_of(walk, limits, true, walk->line + lane)->bias;
    }
  }
  const uint skipped =
      per_row && DIAGONAL ? 0 : far_blocks(cursor, input, embedding, true, gain.all, bias.all);
  const Verdict all_outside = {(Words)(0), (Words)(0)};
  if (skipped == ~0U) return all_outside;
  TopBits bits = {(Words)(0), (Words)(0)};
#if LONG_VECTORS
  Floats keys[32];
  long_keys(keys, cursor, input, embedding);
#pragma unroll
  for (int cell = 0; cell < 32; ++cell) {
    if (per_row && DIAGONAL) {
      const float2 map = row_map(limits, step, cell);
      gain.all = map.x;
      bias.all = map.y;
    }
    append_top_bits(&bits, FOLDED_GAIN ? keys[cell] + bias.all : fma(keys[cell], gain.all, bias.all));
  }
#else
#pragma unroll 1
  for (int block = 0; block < 32; block += BLOCK) {
    if (skipped >> block & 1) {
      const uint surely_outside = 0x55555555U >> (32 - BLOCK);
      bits.even = bits.even << BLOCK | surely_outside;
      bits.odd = bits.odd << BLOCK | surely_outside;
      continue;
    }
    UNROLL_CELLS
    for (int within = 0; within < BLOCK; ++within) {
      const int cell = block + within;
      if (per_row && DIAGONAL) {
        const float2 map = row_map(limits, step, cell);
        gain.all = map.x;
        bias.all = map.y;
      }
      const Floats keys = cell_keys(cursor, input, embedding, cell, FOLDED_GAIN ? bias.all : NO_BIAS);
      append_top_bits(&bits, FOLDED_GAIN ? keys : fma(keys, gain.all, bias.all));
    }
  }
#endif
  return verdict_of(bits);
}

// The cells that float32 alone puts inside a limit whose gain is 1.
INLINE Words plainly_inside(const Cursor* cursor, Input input, Embedding embedding,
                            global const Limit* limit) {
  const Floats bias = limit->bias;
  const uint skipped = far_blocks(cursor, input, embedding, false, (Floats)(1), bias);
  Words signs = 0;
#pragma unroll 1
  for (int block = 0; block < 32; block += BLOCK) {
    if (skipped >> block & 1) {
      signs <<= BLOCK;
      continue;
    }
    UNROLL_CELLS
    for (int within = 0; within < BLOCK; ++within) {
      signs = append_signs(signs, cell_keys(cursor, input, embedding, block + within, bias));
    }
  }
  return signs;
}

// Those of the `open` cells that are inside the limit.
INLINE Words cells_inside(const Walk* walk, Cursor* cursor, Input input, Embedding embedding,
                          global const Limit* limits, bool per_row, int step, Words open) {
#if !EXACT && SHARED_WORDS == 0 && !LONG_VECTORS
  return plainly_inside(cursor, input, embedding, limits) & open;
#endif
  const Verdict verdict = filter_word(walk, cursor, input, embedding, limits, per_row, step);
  Words inside = verdict.inside & open;
  if (!EXACT) return inside;
  for (Words doubtful = verdict.doubtful & open; any_cell(doubtful);) {
    const Cell cell = take_cell(walk, step, &doubtful);
    const Float64 distance = exact_distance(&walk->plot, embedding, cell.i, cell.j);
    inside = is_inside(limit_of(walk, limits, per_row, cell.i), distance, cell.j) ? inside | cell.mask
                                                                                  : inside & ~cell.mask;
  }
  return inside;
}

// Each rule has `stride` limits: one for each task, or one for each row of each task.
#define RULE_PARAMETERS global const Limit *restrict limits, uint stride

#ifdef RULES
INLINE Words recurrent_cells(const Walk* walk, Cursor* cursor, Input input, RULE_PARAMETERS, int task_index,
                             int step, Words valid) {
  Words cells = open_cells(walk, step, valid);
#define APPLY_RULE(index, embedding, per_row, outside)                                                    \
  cells &= (outside ? ~0U : 0U) ^                                                                         \
           cells_inside(walk, cursor, input, embedding,                                                   \
                        limits + index * stride + (per_row ? walk->plot.task.slot : task_index), per_row, \
                        step, cells);
  RULES(APPLY_RULE)
  return cells;
}
#endif
