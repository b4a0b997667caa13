// What the kernels of surrogates share. Unless a file names another, their host twin is
// lib/src/surrogates/host_generator.cpp.
//
// The first dimension of a launch counts samples or frequencies, and the second one rows: surrogates, or each
// channel of each. A batch holds fewer than 2^31 values.
//
// Baked-in parameters: none of its own.

// Mirrors Layout in device_batch.hpp.
typedef struct {
  ulong seed;
  ulong first;        // the number of the first surrogate, which is also its random stream
  ulong first_block;  // of each stream
  uint length;
  uint channels;
} Batch;

#define ITEM ((uint)get_global_id(0))
#define ROW ((uint)get_global_id(1))

INLINE RandomBlock draw(Batch batch, uint surrogate, uint index) {
  return random_block(batch.seed, batch.first + surrogate, batch.first_block + index);
}

// Keys whose order is a random permutation. Unless `samples` is null, the missing ones among them come last.
kernel void draw_keys(Batch batch, uint units, global const Float64* samples, uint random,
                      global ulong* keys) {
  if (ITEM >= units) return;
  const RandomBlock block = draw(batch, ROW, ITEM);
  ulong key = random ? (ulong)block.x << 31 | block.y >> 1 : 0;
  for (uint channel = 0; samples != 0 && channel < batch.channels; ++channel) {
    if (float64_is_nan(samples[ITEM * batch.channels + channel])) key = ULONG_MAX;
  }
  keys[ROW * units + ITEM] = key;
}
