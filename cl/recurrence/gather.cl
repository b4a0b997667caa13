// Packs the counters that are not zero, so that little crosses the bus. Baked-in parameters: none.

// Mirrors GatheredCount in device_lines.cpp.
typedef struct {
  uint index;
  uint low;
  uint high;
} GatheredCount;

// An item takes `block` counters. `blocks` gets where its entries start and how many they are, and then,
// after the last block, the number of all entries. It must start as zeros.
kernel void gather(global const Counter* counters, uint count, uint block, global uint* blocks,
                   global GatheredCount* entries) {
  const uint item = get_global_id(0);
  const uint block_count = (count + block - 1) / block;
  if (item >= block_count) return;
  const uint end = min(count, (item + 1) * block);
  uint used = 0;
  for (uint index = item * block; index < end; ++index)
    used += (counters[index].low | counters[index].high) != 0;
  if (used == 0) return;

  uint place = atomic_add(blocks + 2 * block_count, used);
  blocks[2 * item] = place;
  blocks[2 * item + 1] = used;
  for (uint index = item * block; index < end; ++index) {
    const GatheredCount entry = {index, counters[index].low, counters[index].high};
    if ((entry.low | entry.high) != 0) entries[place++] = entry;
  }
}
