// Sums blocks of samples, bit for bit as summarise_on_host in summaries.cpp does.
// Baked-in parameters: none of its own.

// The next two mirror summaries.cpp.

typedef struct {
  ulong first;  // in values
  uint stride;
  uint length;
  Float64 centre;
  Float64 scale;
  Float64 mean;
} SumBlock;

typedef struct {
  Float64 least;
  Float64 greatest;
  Float64 sum;
  Float64 squares;
  ulong count;
} BlockSums;

kernel void summarise(global const uint* values, uint is_float32, global const SumBlock* blocks, uint count,
                      global BlockSums* results) {
  if (get_global_id(0) >= count) return;
  const SumBlock block = blocks[get_global_id(0)];
  BlockSums sums = {FLOAT64_INFINITY, FLOAT64_SIGN | FLOAT64_INFINITY, 0, 0, 0};
  for (uint sample = 0; sample < block.length; ++sample) {
    const Float64 x = float64_load(values, is_float32, block.first + (ulong)sample * block.stride);
    if (float64_is_nan(x)) continue;
    if (float64_less(x, sums.least)) sums.least = x;
    if (float64_less(sums.greatest, x)) sums.greatest = x;
    sums.count += 1;
    if (block.scale == 0) continue;
    const Float64 gap =
        float64_subtract(float64_multiply(float64_subtract(x, block.centre), block.scale), block.mean);
    sums.sum = float64_add(sums.sum, gap);
    sums.squares = float64_add(sums.squares, float64_multiply(gap, gap));
  }
  results[get_global_id(0)] = sums;
}
