// Joins and transforms series, bit for bit as transform.cpp does.
//
// Baked-in parameters:
//   BLOCK_ITEMS  work items that share a block

// Consecutive samples of one channel. Mirrors device_transform.cpp.
typedef struct {
  ulong from;  // in values
  uint from_stride;
  uint to;  // in values
  uint length;
  uint patterns;  // how many samples from the first on begin a whole order pattern
  uint dim;       // of an order pattern, or 0
  uint delay;
  Float64 origin;
  Float64 unit;  // 0 leaves the samples unscaled
} CopyBlock;

#define FLOAT64_HALF 0x3fe0000000000000UL

// `from` may be `to`.
kernel void rescale(global const uint* from, uint is_float32, global const CopyBlock* blocks, uint count,
                    uint rounds, uint stride, global Float64* to) {
  if (get_global_id(0) / BLOCK_ITEMS >= count) return;
  const CopyBlock block = blocks[get_global_id(0) / BLOCK_ITEMS];
  for (uint sample = get_global_id(0) % BLOCK_ITEMS; sample < block.length; sample += BLOCK_ITEMS) {
    Float64 x = float64_load(from, is_float32, block.from + (ulong)sample * block.from_stride);
    if (!float64_is_nan(x)) {
      if (block.unit != 0)
        x = float64_divide(float64_subtract(float64_multiply(x, FLOAT64_HALF), block.origin), block.unit);
      if (rounds) x = float64_from_float_bits(float64_to_float_bits(x));
    }
    to[block.to + sample * stride] = x;
  }
}

INLINE Float64 pattern_number(global const Float64* first, uint dim, uint stride) {
  ulong number = 0;
  for (uint lag = 0; lag < dim; ++lag) {
    if (float64_is_nan(first[lag * stride])) return FLOAT64_NAN;
    number *= dim - lag;
    for (uint later = lag + 1; later < dim; ++later)
      number += float64_less(first[later * stride], first[lag * stride]);
  }
  return float64_pack(number, 0);
}

kernel void number_patterns(global const Float64* from, global const CopyBlock* blocks, uint count,
                            uint stride, global Float64* to) {
  if (get_global_id(0) / BLOCK_ITEMS >= count) return;
  const CopyBlock block = blocks[get_global_id(0) / BLOCK_ITEMS];
  for (uint sample = get_global_id(0) % BLOCK_ITEMS; sample < block.length; sample += BLOCK_ITEMS) {
    const uint index = block.to + sample * stride;
    Float64 number = block.dim == 0 ? from[index] : 0;
    if (sample < block.patterns) number = pattern_number(from + index, block.dim, block.delay * stride);
    to[index] = number;
  }
}
