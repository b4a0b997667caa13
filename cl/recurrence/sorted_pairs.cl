// Counts the cells inside rising limits, where the order of the cells does not matter. Rows and columns are
// both sorted along the curve, so the boxes of a cluster and of a block of 32 columns decide most limits for
// all their cells at once.
//
// Baked-in parameters:
//   SYMMETRIC  whether the columns are the rows; only those of a higher rank than the row are then taken
//   BRACKET    1 for the one limit of a bracket, whose doubtful cells go into bins
//   MAX_RADII  the most limits

// All cells of a block are outside the limits before `first`, and inside those from `end` on.
typedef struct {
  ushort first;
  ushort end;
} Undecided;

// A limit from which `mapped key < bound` holds, and fails for the one before; `radii` if there is none.
INLINE int first_limit_below(global const Limit* limits, int radii, float key, float bound) {
  int first = 0;
  for (int end = radii; first < end;) {
    const int middle = (first + end) / 2;
    const bool is_below = fma(key, limits[middle].gain, limits[middle].bias) < bound;
    end = is_below ? middle : end;
    first = is_below ? first : middle + 1;
  }
  return first;
}

INLINE Undecided undecided_limits(const Box* box, global const float* bounds, int blocks,
                                  global const Limit* limits, int radii) {
  const int metric = EMBEDDING.metric;
  float least_key = -0.0f;
  float greatest_key = -0.0f;
  FOR_COMPONENTS {
    const float least = bounds[2 * component * blocks];
    const float greatest = bounds[(2 * component + 1) * blocks];
    const float apart = LARGER(least - box->greatest[component], box->least[component] - greatest);
    const float nearest = LARGER(apart, 0.0f);
    const float farthest = LARGER(greatest - box->least[component], box->greatest[component] - least);
    least_key = WITH_GAP(least_key, nearest, metric, component);
    greatest_key = WITH_GAP(greatest_key, farthest, metric, component);
  }
  const Undecided undecided = {first_limit_below(limits, radii, least_key, 2),
                               first_limit_below(limits, radii, greatest_key, -2)};
  return undecided;
}

#if BRACKET
#define TALLY_PARAMETERS global const Bracket *restrict brackets, uint bins_per_task, global Bin *bins
#else
#define TALLY_PARAMETERS global const Limit *restrict limits, int radii, global Counter *counters
typedef int Tally;
#endif

// Adds the `open` cells of a block to `counts`, each under the first limit that it is inside.
INLINE void count_block(const RowSet* set, global const float* block, global const uint* columns, Words open,
                        Undecided undecided, global const Limit* limits, const Plot* plot, Tally* tally,
                        local uint* counts) {
  Floats keys[32];
  UNROLL_CELLS
  for (int cell = 0; cell < 32; ++cell) {
    Floats key = NO_BIAS;
    FOR_COMPONENTS {
      key = with_gap(key, set->components[component] - block[32 * component + cell], EMBEDDING.metric,
                     component);
    }
    keys[cell] = key;
  }
  uint counted = 0;
  for (int radius = BRACKET ? 0 : undecided.first; radius < (BRACKET ? 1 : undecided.end); ++radius) {
    global const Limit* limit = limits + radius;
    TopBits bits = {(Words)(0), (Words)(0)};
    UNROLL_CELLS
    for (int cell = 0; cell < 32; ++cell)
      append_top_bits(&bits, fma(keys[cell], (Floats)(limit->gain), (Floats)(limit->bias)));
    const Verdict verdict = verdict_of(bits);
    uint inside = count_cells(verdict.inside & ~verdict.doubtful & open);
    for (Words doubtful = verdict.doubtful & open; any_cell(doubtful);) {
      const LaneCell cell = take_lane_cell(&doubtful);
      const Float64 distance = exact_distance(plot, EMBEDDING, row_of(set, cell), columns[cell.cell]);
#if BRACKET
      tally_distance(tally, distance);
#else
      inside += is_inside(limit, distance, 0);
#endif
    }
    group_add(counts + radius, inside - counted);
    counted = inside;
  }
  if (!BRACKET) group_add(counts + undecided.end, count_cells(open) - counted);
}

// Lines and steps are ranks. `used` holds each task's number of valid rows, and of valid columns.
GROUP_KERNEL void count_sorted_pairs(PLOT_PARAMETERS, global const float* restrict planes, Slice slice,
                                     global const uint* row_order, int row_pitch,
                                     global const uint* column_order, int pitch,
                                     global const float* restrict blocks, global const float* restrict boxes,
                                     global const int2* used, TALLY_PARAMETERS) {
  local int bounds[2 * COMPONENTS];
  local uint counts[MAX_RADII + 1];
  local Undecided spans[GROUP];
  const Plot plot = PLOT_OF(WALK_TASK);
  const int item = get_local_id(0);
  const int group_line = slice.first_line + (int)get_group_id(0) * GROUP * LANES;
  const int end_line = min(slice.end_line, used[WALK_TASK].x);
  const int segment = slice.first_step + (int)get_global_id(2) * slice.segment;
  const int begin = SYMMETRIC ? max(segment, group_line & ~31) : segment;
  const int end = min(min(segment + slice.segment, slice.end_step), used[WALK_TASK].y);
  if (group_line >= end_line || begin >= end) return;
#if BRACKET
  Tally tally = {brackets + WALK_TASK, bins + (ulong)WALK_TASK * bins_per_task};
  global const Limit* limits = &tally.bracket->least;
  global Counter* counters = &tally.bins[BELOW].cells;
  const int radii = 1;
#else
  Tally tally = 0;
#endif
  group_clear(counts, radii + 1);

  RowSet set;
  const int rank = group_line + item * LANES;
  load_rows(&set, &plot, planes, row_order + (ulong)WALK_TASK * row_pitch, 0, rank, end_line);
  const Box box = box_around(&set, bounds);
  const int rows = min(end_line - group_line, GROUP * LANES);
  const ulong task_block = (ulong)WALK_TASK * (pitch / 32);
  const Undecided nothing = {1, 0};

  for (int chunk = begin; chunk < end; chunk += 32 * GROUP) {
    const int own = chunk + 32 * item;
    Undecided undecided = nothing;
    if (own < end) {
      undecided =
          undecided_limits(&box, boxes + 2 * task_block * COMPONENTS + own / 32, pitch / 32, limits, radii);
      const bool is_whole = own + 32 <= end && (!SYMMETRIC || own >= group_line + rows);
      if (undecided.first == radii) {
        undecided = nothing;
      } else if (undecided.first == undecided.end && is_whole) {
        group_add(counts + undecided.first, 32 * rows);
        undecided = nothing;
      }
    }
    group_barrier();
    spans[item] = undecided;
    group_barrier();
#pragma unroll 1
    for (int block = 0; block < GROUP; ++block) {
      if (spans[block].first > spans[block].end) continue;
      const int step = chunk + 32 * block;
      Words open = set.used & cells_before(step, end);
      if (SYMMETRIC) open &= cells_from(step, rank + 1 + WIDE(vload)(0, lane_numbers));
      count_block(&set, blocks + (task_block + step / 32) * BLOCK_FLOATS,
                  column_order + 32 * task_block + step, open, spans[block], limits, &plot, &tally, counts);
    }
  }
#if BRACKET
  flush_tally(&tally);
#endif
  group_flush(counts, radii, counters);
}
