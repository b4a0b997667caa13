// Counts the cells that pairs of plots have in common, from the words of own_plots.cl.
//
// Baked-in parameters:
//   CONDITIONAL  1 to add up each row's share of common cells, and 0 to add up the cells

// For each pair, `counts` has this many runs of `height` rows: the common cells, and then those of the first
// plot and of the second whose vectors are valid in the other.
#define COUNTS (CONDITIONAL ? 3 : 1)

// Mirrors Tally in overlaps.hpp.
typedef struct {
  Float64 sum;
  ulong rows;
} Tally;

INLINE void put_counts(global uint* counts, Words found) {
  if (get_global_size(2) == 1) {
    WIDE(vstore)(found, 0, counts);
    return;
  }
  const WordLanes each = {found};
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) atomic_add(counts + lane, each.lane[lane]);
}

// An item takes LANES rows of a pair, and `segment` words of them. Where rows have several segments, `counts`
// must start at 0. `valid` has a row of words for each plot, with a bit for each valid vector.
kernel void count_overlaps(global const uint* words, global const uint* valid, uint height, uint pitch,
                           uint segment, global const uint2* pairs, uint first_pair, global uint* counts) {
  const uint row = get_global_id(0) * LANES;
  if (row >= height) return;
  const uint2 pair = pairs[first_pair + get_global_id(1)];
  const uint first = get_global_id(2) * segment;
  Words common = 0;
  Words of_first = 0;
  Words of_second = 0;
  for (uint word = first; word < min(first + segment, pitch); ++word) {
    const uint2 places = pair * pitch + word;
    const Words one = WIDE(vload)(0, words + (ulong)places.x * height + row);
    const Words other = WIDE(vload)(0, words + (ulong)places.y * height + row);
    common += popcount(one & other);
    if (CONDITIONAL) {
      of_first += popcount(one & valid[places.y]);
      of_second += popcount(other & valid[places.x]);
    }
  }
  global uint* own = counts + get_global_id(1) * COUNTS * height + row;
  put_counts(own, common);
  if (CONDITIONAL) {
    put_counts(own + height, of_first);
    put_counts(own + 2 * height, of_second);
  }
}

// An item takes one plot of a pair. It adds the rows in the host's order, which gives the host's bits.
kernel void add_overlaps(global const uint* counts, global const uint* valid, uint height, uint pitch,
                         uint first_row, uint rows, global const uint2* pairs, uint first_pair,
                         uint pair_count, global Tally* tallies) {
  const uint pair = get_global_id(0) / 2;
  const uint side = get_global_id(0) % 2;
  if (pair >= pair_count) return;
  global const uint* common = counts + pair * COUNTS * height;
  Tally tally = tallies[2 * first_pair + get_global_id(0)];
#if CONDITIONAL
  global const uint* cells = common + (1 + side) * height;
  const uint other = side == 0 ? pairs[first_pair + pair].y : pairs[first_pair + pair].x;
  for (uint row = 0; row < rows; ++row) {
    const uint i = first_row + row;
    if (cells[row] == 0 || (valid[other * pitch + i / 32] & FIRST_CELL >> i % 32) == 0) continue;
    const Float64 share = float64_divide(float64_pack(common[row], 0), float64_pack(cells[row], 0));
    tally.sum = float64_add(tally.sum, share);
    ++tally.rows;
  }
#else
  ulong cells = 0;
  for (uint row = 0; row < rows; ++row) cells += common[row];
  tally.sum = float64_add(tally.sum, float64_pack(cells, 0));
#endif
  tallies[2 * first_pair + get_global_id(0)] = tally;
}
