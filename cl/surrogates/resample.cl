// Surrogates that are a selection of the original's samples. Baked-in parameters: none of its own.

INLINE void copy_sample(Batch batch, global const Float64* samples, uint from, global Float64* output,
                        uint to) {
  for (uint channel = 0; channel < batch.channels; ++channel)
    output[(ROW * batch.length + to) * batch.channels + channel] = samples[from * batch.channels + channel];
}

// A surrogate's picks go to `places`, or in order if that is null.
kernel void place_samples(Batch batch, global const Float64* samples, global const uint* picks,
                          global const uint* places, global Float64* output) {
  if (ITEM >= batch.length) return;
  copy_sample(batch, samples, picks[ROW * batch.length + ITEM], output, places != 0 ? places[ITEM] : ITEM);
}

// Each block goes to its slot. The last block may be short, and the slots after it then begin sooner.
kernel void place_blocks(Batch batch, global const Float64* samples, global const uint* slots, uint width,
                         global Float64* output) {
  if (ITEM >= batch.length) return;
  const uint blocks = (batch.length + width - 1) / width;
  const uint slot = slots[ROW * blocks + ITEM / width];
  const uint shortfall = slot > slots[ROW * blocks + blocks - 1] ? blocks * width - batch.length : 0;
  copy_sample(batch, samples, ITEM, output, slot * width - shortfall + ITEM % width);
}

// The series, turned by at least one sample.
kernel void place_shifted(Batch batch, global const Float64* samples, global Float64* output) {
  if (ITEM >= batch.length) return;
  const uint shift = 1 + random_below(batch.seed, batch.first + ROW, 4 * batch.first_block, batch.length - 1);
  copy_sample(batch, samples, (ITEM + shift) % batch.length, output, ITEM);
}

// Mirrors twins.hpp.
typedef struct {
  uint first;
  uint size;
} Family;

// An item takes some steps of one surrogate: from a sample to the successor of any of its twins, and from the
// last sample to any vector.
kernel void walk_twins(Batch batch, uint count, global const Family* families, global const uint* members,
                       uint vectors, uint first_step, uint end_step, global uint* picks) {
  if (ITEM >= count) return;
  global uint* walk = picks + ITEM * batch.length;
  const ulong stream = batch.first + ITEM;
  uint sample = first_step > 0 ? walk[first_step - 1] : 0;
  for (uint step = first_step; step < end_step; ++step) {
    const ulong word = 4 * (batch.first_block + step);
    const Family family = families[sample];
    if (family.size > 1) sample = members[family.first + random_below(batch.seed, stream, word, family.size)];
    if (++sample == batch.length || step == 0) sample = random_below(batch.seed, stream, word + 1, vectors);
    walk[step] = sample;
  }
}
