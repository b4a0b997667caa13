// Tells that a block of a word's cells is far in every lane, from the boxes around the block's vectors.
// A group of many items would have to agree to gain from that, so it is for CPUs.
//
// Baked-in parameters:
//   CULL   1 to test blocks, which needs a buffer that boxes.cl has extended
//   BLOCK  cells in a block: 8, 16 or 32, and 32 only without CULL

#if CULL

// For each lane, at most the least of cell_keys over the block from `cell` on: the same operations on gaps
// that are no greater give no greater a result, rounding included.
INLINE Floats least_keys(const Cursor* cursor, Input input, Embedding embedding, int cell, Floats bias) {
  global const float* least = input + CHANNELS * cursor->plane;
  global const float* greatest = least + CHANNELS * cursor->plane;
  Floats key = bias;
  UNROLL_COMPONENTS
  for (int component = 0; component < embedding.dim * embedding.channels; ++component) {
    const int channel = embedding.first_channel + component % embedding.channels;
    const int lag = component / embedding.channels * embedding.delay;
    const int own = lag + (DIAGONAL ? cell : 0);
    const Floats above = read_lanes(cursor, DIAGONAL ? least : input, channel, own) -
                         read_one(cursor, greatest, channel, cursor->shared, lag + cell);
    const Floats below = read_one(cursor, least, channel, cursor->shared, lag + cell) -
                         read_lanes(cursor, DIAGONAL ? greatest : input, channel, own);
    const Floats outside = LARGER(above, below);
    key = with_gap(key, LARGER(outside, (Floats)(0)), embedding.metric, component);
  }
  return embedding.metric == MAXIMUM ? key + bias : key;
}

#endif

// Bit b is set if the filter would find the whole block from cell b on surely outside a limit; or, unless
// `exact`, if float32 alone would. All blocks are tested before any branch, so that their long latencies
// overlap.
INLINE uint far_blocks(const Cursor* cursor, Input input, Embedding embedding, bool exact, Floats gain,
                       Floats bias) {
#if CULL
  Words close = 0;
#pragma unroll
  for (int block = 0; block < 32; block += BLOCK) {
    const Floats keys = least_keys(cursor, input, embedding, block, exact ? NO_BIAS : bias);
    close |= WIDE(as_uint)(exact ? fma(keys, gain, bias) < 2 : WIDE(as_int)(keys) < 0) & 1U << block;
  }
  return ~WIDE(merge_lanes)(close);
#else
  return 0;
#endif
}
