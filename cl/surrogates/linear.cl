// Surrogates of a fitted autoregression. lib/src/surrogates/linear.cpp is the host twin, with equal bits.
// Baked-in parameters: none of its own.

// These two mirror linear_model.hpp.
typedef struct {
  Float64 sine;
  Float64 cosine;
} Rotation;

typedef struct {
  Float64 cells_per_unit;
  Float64 origin;
  Float64 step;
} Output;

INLINE Float64 within_cell(global const Float64* edges, Float64 share) {
  return float64_add(edges[0], float64_multiply(share, float64_subtract(edges[1], edges[0])));
}

// A surrogate's `memory` holds the state of each stage, one to spare, and each channel's sum. It lies `count`
// values apart, so that neighbouring surrogates are neighbours there. Innovations are a stationary state too.
kernel void draw_innovations(Batch batch, uint count, uint stages, global const Float64* innovations,
                             uint quantiles, global Float64* memory, global Float64* output) {
  const uint values = batch.length * batch.channels;
  if (ITEM > values + stages + batch.channels) return;
  const RandomBlock block = draw(batch, ROW, ITEM);
  const Float64 drawn =
      within_cell(innovations + ITEM % batch.channels * quantiles + mul_hi(block.x, quantiles - 1),
                  float64_pack(block.y, -32));
  if (ITEM < values) {
    output[ROW * values + ITEM] = drawn;
  } else {
    memory[(ITEM - values) * count + ROW] = ITEM - values < stages ? drawn : 0;
  }
}

// An item passes some values of one surrogate through the lattice.
kernel void rotate_innovations(Batch batch, uint count, uint stages,
                               global const Rotation* restrict rotations, uint begin, uint end,
                               global Float64* restrict memory, global Float64* restrict output) {
  if (ITEM >= count) return;
  memory += ITEM;
  output += ITEM * batch.length * batch.channels;
  for (uint index = begin; index < end; ++index) {
    const uint channel = index % batch.channels;
    Float64 value = output[index];
    for (uint stage = stages; stage-- > 0;) {
      const Rotation rotation = rotations[channel * stages + stage];
      const Float64 state = memory[stage * count];
      memory[(stage + 1) * count] =
          float64_subtract(float64_multiply(rotation.cosine, state), float64_multiply(rotation.sine, value));
      value = float64_add(float64_multiply(rotation.cosine, value), float64_multiply(rotation.sine, state));
    }
    output[index] = memory[0] = value;
    global Float64* sum = memory + (stages + 1 + channel) * count;
    *sum = float64_add(*sum, value);
  }
}

// Centres each value, looks it up, and rounds it. Missing samples stay.
kernel void warp_back(Batch batch, uint count, uint stages, global const Float64* memory,
                      global const Float64* tables, uint cells, global const Output* outputs,
                      global const Float64* samples, global Float64* output) {
  const uint values = batch.length * batch.channels;
  if (ITEM >= values) return;
  const uint channel = ITEM % batch.channels;
  const Output own = outputs[channel];
  const Float64 mean =
      float64_divide(memory[(stages + 1 + channel) * count + ROW], float64_pack(batch.length, 0));
  Float64 place =
      float64_add(float64_multiply(float64_subtract(output[ROW * values + ITEM], mean), own.cells_per_unit),
                  float64_pack(cells / 2, 0));
  place = (place & FLOAT64_SIGN) != 0 ? 0 : min(place, float64_pack(cells, 0));
  const ulong cell = float64_whole_part(place);
  Float64 value =
      within_cell(tables + channel * (cells + 2) + cell, float64_subtract(place, float64_pack(cell, 0)));
  if (own.step != 0) {
    const Float64 whole_numbers_only = float64_pack(3, 51);
    value = float64_subtract(float64_add(value, whole_numbers_only), whole_numbers_only);
    value = float64_add(own.origin, float64_multiply(own.step, value));
  }
  output[ROW * values + ITEM] = float64_is_nan(samples[ITEM]) ? FLOAT64_NAN : value;
}
