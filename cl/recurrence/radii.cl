// Sorts the cells by the first of many rising limits that they are inside.
//
// Baked-in parameters:
//   EMBEDDING
//   MAX_RADII  the most limits in a launch
//   GUESSES    entries in the table of first guesses

INLINE int first_limit_around(global const Limit* limits, int radii, Float64 distance) {
  int radius = 0;
  for (int end = radii; radius < end;) {
    const int middle = (radius + end) / 2;
    if (is_inside(limits + middle, distance, 0)) {
      end = middle;
    } else {
      radius = middle + 1;
    }
  }
  return radius;
}

// `doubts` holds, for each limit, the float32 keys between which float64 must decide. `guesses` holds, for
// keys by their bits from `least_bits` on in strides of 2^shift, a limit before which all are surely too
// small.
GROUP_KERNEL void count_radii(WALK_PARAMETERS, global const Limit* limits, int radii,
                              global const float2* doubts, global const ushort* guesses, int least_bits,
                              int shift, global Counter* counters) {
  START_WALK;
  if (walk.begin >= walk.end) return;
  local float2 group_doubts[MAX_RADII];
  local ushort group_guesses[GUESSES];
  local uint counts[MAX_RADII];
  for (int at = get_local_id(0); at < radii; at += GROUP) group_doubts[at] = doubts[at];
  for (int at = get_local_id(0); at < GUESSES; at += GROUP) group_guesses[at] = guesses[at];
  group_clear(counts, radii);
  const float beyond = doubts[radii - 1].y;

  for (int step = walk.begin; step < walk.end; step += 32) {
    seek(&cursor, input, &walk, step);
    const WordLanes open = {valid_cells(&walk, step)};
    WordLanes doubtful = {(Words)(0)};
    UNROLL_CELLS
    for (int cell = 0; cell < 32; ++cell) {
      const FloatLanes keys = {cell_keys(&cursor, input, EMBEDDING, cell, NO_BIAS)};
      UNROLL_LANES
      for (int lane = 0; lane < LANES; ++lane) {
        const float key = keys.lane[lane];
        if (key > beyond || (open.lane[lane] & FIRST_CELL >> cell) == 0) continue;
        int radius = group_guesses[max((as_int(key) - least_bits) >> shift, 0)];
        float2 doubt = group_doubts[radius];
        while (key > doubt.y) doubt = group_doubts[++radius];
        if (key < doubt.x) {
          group_increment(counts + radius);
        } else {
          doubtful.lane[lane] |= FIRST_CELL >> cell;
        }
      }
    }
    for (Words cells = doubtful.all; any_cell(cells);) {
      const Cell cell = take_cell(&walk, step, &cells);
      const int radius =
          first_limit_around(limits, radii, exact_distance(&walk.plot, EMBEDDING, cell.i, cell.j));
      if (radius < radii) group_increment(counts + radius);
    }
  }
  group_flush(counts, radii, counters);
}
