// Counts vertical lines by clusters. The columns that may be near a cluster are packed into a tile, in their
// order and with a far one after each stretch of them. Its runs are then those of the whole verticals.
//
// Baked-in parameters:
//   PER_ROW  whether each row has a limit of its own; else rows and tiles are scaled, and keys need no gain
//   TILE     columns in a tile, a multiple of 32
//   TIMES    1 to count recurrence times instead; a tile then also has the columns where validity changes

// In `columns`, a far column j stands as ~j.
typedef struct {
  local int* columns;
  local float* components;  // TILE for each
  int filled;
  uint step;  // columns in the tiles before
} Tile;

INLINE int column_of(int entry) { return max(entry, ~entry); }

// The sum of `count` over the items before this one; `total` receives that over all. `sums` has two entries
// for each item.
INLINE int sum_before(int count, local int* sums, int* total) {
#if GROUP == 1
  *total = count;
  return 0;
#else
  const int item = get_local_id(0);
  int sum = count;
  int side = 0;
  sums[item] = sum;
  group_barrier();
#pragma unroll
  for (int distance = 1; distance < GROUP; distance *= 2) {
    if (item >= distance) sum += sums[side + item - distance];
    side = GROUP - side;
    sums[side + item] = sum;
    group_barrier();
  }
  *total = sums[side + GROUP - 1];
  return sum - count;
#endif
}

INLINE void load_tile(const Tile* tile, const Plot* plot, global const float* planes, float scale) {
  group_barrier();
  for (int at = get_local_id(0); at < ((tile->filled + 31) & ~31); at += GROUP) {
    const int column = at < tile->filled ? tile->columns[at] : -1;
    global const float* samples = planes + column_place(plot, max(column, 0));
    FOR_COMPONENTS {
      const float value = samples[component_offset(plot->scene, component)];
      tile->components[component * TILE + at] = (column < 0 ? FAR : value) * scale;
    }
  }
  group_barrier();
}

INLINE Floats tile_keys(const RowSet* set, local const float* column, Floats bias) {
  const int metric = EMBEDDING.metric;
  Floats key = metric == MAXIMUM ? NO_BIAS : bias;
  FOR_COMPONENTS key =
      with_gap(key, set->components[component] - column[component * TILE], metric, component);
  return metric == MAXIMUM ? key + bias : key;
}

// The cells of the tile's word at `first` that are within the band.
INLINE Words band_cells(const RowSet* set, const Tile* tile, int first, int count, int band) {
  const Ints rows = WIDE(as_int)(set->rows.all);
  const Ints touched = (rows > column_of(tile->columns[first]) - band) &
                       (rows < column_of(tile->columns[first + count - 1]) + band);
  Words cells = 0;
  if (!any_cell(WIDE(as_uint)(touched))) return cells;
  for (int cell = 0; cell < count; ++cell) {
    const Ints lag = rows - column_of(tile->columns[first + cell]);
    cells |= WIDE(as_uint)(max(lag, -lag) < band) & FIRST_CELL >> cell;
  }
  return cells;
}

INLINE Words tile_cells(const RowSet* set, const Tile* tile, int first, int count, const Plot* plot,
                        global const Limit* limit) {
  const Floats bias = limit->bias;
  local const float* columns = tile->components + first;
  Words open = set->used & ~0U << (32 - count);
  if (plot->scene.band > 0) open &= ~band_cells(set, tile, first, count, plot->scene.band);
#if EXACT
  FloatLanes row_gain = {(Floats)(0)};
  FloatLanes row_bias = {(Floats)(0)};
  UNROLL_LANES
  for (int lane = 0; lane < (PER_ROW ? LANES : 0); ++lane) {
    row_gain.lane[lane] = limit[set->rows.lane[lane]].gain;
    row_bias.lane[lane] = limit[set->rows.lane[lane]].bias;
  }
  TopBits bits = {(Words)(0), (Words)(0)};
  UNROLL_CELLS
  for (int cell = 0; cell < 32; ++cell)
    append_top_bits(&bits, PER_ROW ? fma(tile_keys(set, columns + cell, NO_BIAS), row_gain.all, row_bias.all)
                                   : tile_keys(set, columns + cell, bias));
  const Verdict verdict = verdict_of(bits);
  Words inside = verdict.inside & ~verdict.doubtful & open;
  for (Words doubtful = verdict.doubtful & open; any_cell(doubtful);) {
    const LaneCell cell = take_lane_cell(&doubtful);
    const int j = tile->columns[first + cell.cell];
    const int i = row_of(set, cell);
    if (j >= 0 && is_inside(limit + (PER_ROW ? i : 0), exact_distance(plot, EMBEDDING, i, j), j))
      inside |= cell.mask;
  }
  return inside;
#else
  Words signs = 0;
  UNROLL_CELLS
  for (int cell = 0; cell < 32; ++cell) signs = append_signs(signs, tile_keys(set, columns + cell, bias));
  return signs & open;
#endif
}

// `Lines` is where those of a set of rows stand. Between launches, `carry` holds that unless it is null.
#if TIMES

typedef struct {
  Stretch lanes[LANES];
} Lines;

INLINE Lines resumed_lines(global const uint* carry, size_t set) {
  const Lines none = {{{INVALID, 0, 0, 0}}};
  return carry != 0 ? ((global const Lines*)carry)[set] : none;
}

INLINE void suspend_lines(const Lines* lines, const Tile* tile, global uint* carry, size_t set) {
  ((global Lines*)carry)[set] = *lines;
}

INLINE void count_tile_word(Histograms* histograms, Lines* lines, const RowSet* set, Words cells,
                            const Tile* tile, int first, int count, const Plot* plot) {
  local const int* columns = tile->columns + first;
  uint used = 0;
  if (HAS_GAPS || column_of(columns[count - 1]) == plot->task.columns) {
    for (int cell = 0; cell < count; ++cell)
      used |= is_used(plot, true, column_of(columns[cell])) ? FIRST_CELL >> cell : 0;
  } else {
    used = ~0U;
  }
  const WordLanes runs = {cells};
  const WordLanes valid = {set->used & used};
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    Stretch* stretch = lines->lanes + lane;
    for (uint changes = changes_in(stretch, runs.lane[lane], valid.lane[lane], count); changes != 0;) {
      const int cell = take_first(&changes);
      count_change(stretch, runs.lane[lane], valid.lane[lane], cell, column_of(columns[cell]),
                   histograms->short_lines, histograms->lines);
    }
  }
}

#else

typedef Runs Lines;

INLINE Lines resumed_lines(global const uint* carry, size_t set) {
  Words length = 0;
  if (carry != 0) length = WIDE(vload)(set, carry);
  const Runs runs = {{-length}, WIDE(as_uint)(length != 0)};
  return runs;
}

INLINE void suspend_lines(const Lines* lines, const Tile* tile, global uint* carry, size_t set) {
  WIDE(vstore)((tile->step - lines->start.all) & -(lines->previous & 1), set, carry);
}

INLINE void count_tile_word(Histograms* histograms, Lines* lines, const RowSet* set, Words cells,
                            const Tile* tile, int first, int count, const Plot* plot) {
  const WordLanes no_border = {(Words)(0)};
  count_word(histograms, lines, cells, count, tile->step + first, &no_border, &no_border);
}

#endif

// Counts what ends in the tile, and empties it. Every item of the group must call this together.
INLINE void walk_tile(Tile* tile, const RowSet* sets, Lines* lines, Histograms* histograms, const Plot* plot,
                      global const float* planes, global const Limit* limit) {
  load_tile(tile, plot, planes, PER_ROW ? 1 : limit->scale);
#pragma unroll 1
  for (int set = 0; set < SETS; ++set) {
#pragma unroll 1
    for (int word = 0; 32 * word < tile->filled; ++word) {
      const int count = min(tile->filled - 32 * word, 32);
      const Words cells = tile_cells(sets + set, tile, 32 * word, count, plot, limit);
      count_tile_word(histograms, lines + set, sets + set, cells, tile, 32 * word, count, plot);
    }
  }
  group_barrier();
  tile->step += tile->filled;
  tile->filled = 0;
}

// The least covering gain of the group's rows. Every item of the group must call this together.
INLINE float least_gain(const RowSet* sets, global const Limit* limits, local int* shared) {
  float least = FLT_MAX;
  for (int set = 0; set < SETS; ++set) {
    const WordLanes used = {sets[set].used};
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      if (used.lane[lane] != 0) least = min(least, covering_gain(limits + sets[set].rows.lane[lane]));
    }
  }
  if (get_local_id(0) == 0) *shared = INT_MAX;
  group_barrier();
  atomic_min(shared, as_int(least));
  group_barrier();
  return as_float(*shared);
}

// Of the 32 from `first` on.
INLINE uint used_columns(const Plot* plot, int first) {
  return cells_before(first, plot->task.columns) &
         (HAS_GAPS ? valid_word(plot, column_place(plot, first)) : ~0U);
}

// The slice's lines are `first_row` plus the ranks in `order`, which has `pitch` entries for each task.
GROUP_KERNEL void count_clustered_lines(PLOT_PARAMETERS, global const float* restrict planes, Slice slice,
                                        global const Limit* restrict limits, global const uint* order,
                                        int first_row, int pitch, global uint* carry,
                                        global Counter* counters, uint section) {
  local uint short_lines[SHORT_SLOTS];
  local int bounds[2 * COMPONENTS];
  local uint near_words[GROUP];
  local int sums[2 * GROUP];
  local int tile_columns[TILE];
  local float tile_components[COMPONENTS * TILE] __attribute__((aligned(16)));
  const Plot plot = PLOT_OF(WALK_TASK);
  const int group_line = slice.first_line + (int)get_group_id(0) * GROUP * SETS * LANES;
  const int end_line = min(slice.end_line, plot.task.rows);
  if (group_line >= end_line) return;
  group_clear(short_lines, SHORT_SLOTS);
  Histograms histograms = {short_lines, counters + section + plot.task.slot};
  global const Limit* limit = limits + (PER_ROW ? plot.task.slot : WALK_TASK);

  RowSet sets[SETS];
  Lines lines[SETS];
#pragma unroll 1
  for (int set = 0; set < SETS; ++set) {
    const int rank = group_line - first_row + ((int)get_local_id(0) * SETS + set) * LANES;
    load_rows(sets + set, &plot, planes, order + (ulong)WALK_TASK * pitch, first_row, rank,
              end_line - first_row);
    lines[set] = resumed_lines(carry, get_global_id(0) * SETS + set);
  }
  const Box box = box_around(sets, bounds);
  const float gain = PER_ROW ? least_gain(sets, limit, sums) : limit->gain;
  const float bias = PER_ROW ? 1 : limit->bias;
  for (int set = 0; set < SETS && !PER_ROW; ++set) {
    FOR_COMPONENTS sets[set].components[component] *= limit->scale;
  }

  // One step past the last column ends the runs that reach it.
  const int end = min(slice.end_step, plot.task.columns + 1);
  Tile tile = {tile_columns, tile_components, 0, 0};
  uint before = ~0U;
  for (int chunk = slice.first_step; chunk < end; chunk += 32 * GROUP) {
    const int first = chunk + 32 * (int)get_local_id(0);
    uint near = near_columns(&box, &plot, planes, gain, bias, chunk, end, near_words, &before);
    near = first < end ? near & cells_before(first, end) & used_columns(&plot, first) : 0;
    uint packed = near | near >> 1 | before << 31;
    if (TIMES && first < end) packed |= used_columns(&plot, first) ^ used_columns(&plot, first - 1);
    packed &= cells_before(first, end);
    before = near;

    int left;
    int place = sum_before(popcount(packed), sums, &left) + tile.filled;
    left += tile.filled;
    while (true) {
      for (; packed != 0 && place < TILE; ++place) {
        const int cell = take_first(&packed);
        tile.columns[place] = (near & FIRST_CELL >> cell) != 0 ? first + cell : ~(first + cell);
      }
      tile.filled = min(left, TILE);
      const bool is_last = chunk + 32 * GROUP >= end && left > 0;
      if (tile.filled < TILE && !is_last) break;
      left -= tile.filled;
      place -= TILE;
      walk_tile(&tile, sets, lines, &histograms, &plot, planes, limit);
    }
  }

#pragma unroll 1
  for (int set = 0; set < SETS && carry != 0; ++set)
    suspend_lines(lines + set, &tile, carry, get_global_id(0) * SETS + set);
  flush_histograms(&histograms);
}
