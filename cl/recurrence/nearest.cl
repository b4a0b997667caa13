// Finds, for each row, a limit that just takes in its nearest neighbours. It is a radix selection on the pair
// (distance, j) that ends as soon as a whole bin is needed.
//
// Baked-in parameters:
//   EMBEDDING

#define DIGIT_BITS 10
#define DIGITS (1 << DIGIT_BITS)

typedef struct {
  uint digit;
  uint needed;  // of the cells in this digit's bin; 0 if it is all of them, or if there are too few in all
} Choice;

INLINE Choice choose_digit(local const uint* counts, uint needed, uint last_digit) {
  Choice choice = {0, needed};
  while (choice.digit < last_digit && counts[choice.digit] < choice.needed)
    choice.needed -= counts[choice.digit++];
  if (counts[choice.digit] <= choice.needed) choice.needed = 0;
  return choice;
}

// A work group takes a row, unless sorted_nearest.cl has. The limits' filters are left to the host.
GROUP_KERNEL void find_nearest(PLOT_PARAMETERS, int first_task, int first_row, uint neighbours,
                               global Limit* limits) {
  const Plot plot = PLOT_OF(first_task + get_global_id(2));
  const int i = first_row + get_global_id(1);
  if (i >= plot.task.rows || limits[plot.task.slot + i].gain != 0) return;
  local uint counts[DIGITS];
  local Choice chosen;

  // The candidates are the cells whose distance, or among ties whose j, is `least` but for its last `bits`
  // bits.
  bool among_ties = false;
  Float64 tie = 0;
  ulong least = 0;
  int bits = 63;
  for (uint needed = neighbours; needed != 0;) {
    if (bits == 0) {
      among_ties = true;
      tie = least;
      least = 0;
      bits = 32 - clz(plot.task.columns);
    }
    const int shift = max(bits - DIGIT_BITS, 0);
    group_clear(counts, DIGITS);
    for (int j = get_local_id(0); j < plot.task.columns; j += GROUP) {
      if (!is_open(&plot, i, j)) continue;
      const Float64 distance = exact_distance(&plot, EMBEDDING, i, j);
      const ulong offset = (among_ties ? (ulong)j : distance) - least;
      if (offset >> bits == 0 && (!among_ties || distance == tie))
        group_increment(counts + (offset >> shift));
    }
    group_barrier();
    if (get_local_id(0) == 0) chosen = choose_digit(counts, needed, (1U << (bits - shift)) - 1);
    group_barrier();
    least += (ulong)chosen.digit << shift;
    needed = chosen.needed;
    bits = shift;
  }

  const ulong end = least + (1UL << bits);
  const Limit limit = {among_ties ? tie : min(end - 1, FLOAT64_INFINITY), 0, 0, 0,
                       among_ties ? (uint)end : UINT_MAX};
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) limits[plot.task.slot + i] = limit;
}
