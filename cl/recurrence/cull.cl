// Tells that a whole word of a vertical walk is far from every lane, from the box around the word's vectors.
// A group of many items would have to agree to gain from that, so it is for CPUs.
//
// Baked-in parameters:
//   CULL  1 to test boxes, which needs LANES of 16 and no image

#if CULL

// The greatest of 32 samples, given as two halves.
INLINE float greatest_of(float16 first, float16 second) {
  const float16 sixteen = LARGER(first, second);
  const float8 eight = LARGER(sixteen.lo, sixteen.hi);
  const float4 four = LARGER(eight.lo, eight.hi);
  const float2 two = LARGER(four.lo, four.hi);
  return LARGER(two.x, two.y);
}

// For each lane, at most the least of cell_keys over the current word: the same operations on gaps that are
// no greater give no greater a result, rounding included.
INLINE Floats least_keys(const Cursor* cursor, Input input, Embedding embedding, Floats bias) {
  Floats key = bias;
  UNROLL_COMPONENTS
  for (int component = 0; component < embedding.dim * embedding.channels; ++component) {
    const int channel = embedding.first_channel + component % embedding.channels;
    const int lag = component / embedding.channels * embedding.delay;
    const float16 first = vload16(0, SAMPLES_AT(channel, cursor->shared) + lag);
    const float16 second = vload16(1, SAMPLES_AT(channel, cursor->shared) + lag);
    const Floats own = read_lanes(cursor, input, channel, lag);
    const Floats above = own - greatest_of(first, second);
    const Floats below = -greatest_of(-first, -second) - own;
    const Floats outside = LARGER(above, below);
    key = with_gap(key, LARGER(outside, (Floats)(0)), embedding.metric, component);
  }
  return embedding.metric == MAXIMUM ? key + bias : key;
}

#endif

INLINE bool is_far(const Cursor* cursor, Input input, Embedding embedding, global const Limit* limit) {
#if !CULL
  return false;
#elif EXACT
  const Floats keys = least_keys(cursor, input, embedding, NO_BIAS);
  return !any_cell(WIDE(as_uint)(fma(keys, (Floats)(limit->gain), (Floats)(limit->bias)) < 2));
#else
  return !any_cell(WIDE(as_uint)(least_keys(cursor, input, embedding, (Floats)(limit->bias))) & FIRST_CELL);
#endif
}
