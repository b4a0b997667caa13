// The keys of a word's cells for vectors with too many components to unroll. All 32 are kept, and a loop adds
// some lags of a channel at a time, so that a sample is loaded once for all cells that read it.
//
// Baked-in parameters:
//   LONG_VECTORS  1 if the walk takes its keys this way

#if LONG_VECTORS

// Going through the samples in order keeps few differences in registers.
INLINE void add_lags(Floats* keys, const Cursor* cursor, Input input, Embedding embedding, int channel,
                     int first, int lags) {
  const int stride = embedding.delay < 32 ? embedding.delay : 32;
#pragma unroll
  for (int turn = 0; turn < 32 + (lags - 1) * stride; ++turn) {
#pragma unroll
    for (int lag = 0; lag < lags; ++lag) {
      const int cell = turn - lag * stride;
      if (cell < 0 || cell >= 32) continue;
      const int offset = first + lag * embedding.delay;
      const Floats gap = read_lanes(cursor, input, channel, offset + (DIAGONAL ? cell : 0)) -
                         read_one(cursor, input, channel, cursor->shared, offset + cell);
      keys[cell] = with_gap(keys[cell], gap, embedding.metric, 1);
    }
  }
}

INLINE void long_keys(Floats* keys, const Cursor* cursor, Input input, Embedding embedding) {
  // A multiple of 4 keeps the loads aligned.
  const int lags = embedding.delay <= 8 ? 20 : embedding.delay <= 16 ? 12 : 4;
  const int whole = embedding.dim / lags * lags;
#pragma unroll
  for (int cell = 0; cell < 32; ++cell) keys[cell] = 0;
#pragma unroll 1
  for (int channel = embedding.first_channel; channel < embedding.first_channel + embedding.channels;
       ++channel) {
#pragma unroll 1
    for (int lag = 0; lag < whole; lag += lags)
      add_lags(keys, cursor, input, embedding, channel, lag * embedding.delay, lags);
    add_lags(keys, cursor, input, embedding, channel, whole * embedding.delay, embedding.dim - whole);
  }
}

#endif
