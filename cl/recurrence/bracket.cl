// One pass of the search for the distance of a given rank: counts the cells below a bracket of distances, and
// sorts those in it into bins.
//
// Baked-in parameters:
//   EMBEDDING

// The next two mirror device_select.cpp.

typedef struct {
  Limit least;  // its filter is in doubt over the whole bracket
  Float64 greatest;
  uint bin_shift;     // a bin spans 2^bin_shift values
  uint offset_shift;  // what makes an offset within a bin fit into 32 bits
} Bracket;

typedef struct {
  Counter cells;
  uint inverted_least_offset;  // inverted, so that zero is the start of both maxima
  uint greatest_offset;
} Bin;

// A task's bins start with these three. Quantised data puts many cells on the bracket's ends, which are
// therefore counted in registers.
#define BELOW 0
#define AT_LEAST 1
#define AT_GREATEST 2
#define INNER_BINS 3

INLINE void add_to_bin(global Bin* bins, global const Bracket* bracket, Float64 distance) {
  const ulong above_least = distance - bracket->least.distance;
  const uint offset = (uint)((above_least & ((1UL << bracket->bin_shift) - 1)) >> bracket->offset_shift);
  global Bin* bin = bins + INNER_BINS + (above_least >> bracket->bin_shift);
  counter_add(&bin->cells, 1);
  atomic_max(&bin->inverted_least_offset, ~offset);
  atomic_max(&bin->greatest_offset, offset);
}

GROUP_KERNEL void count_bracket(WALK_PARAMETERS, global const Bracket* restrict brackets, uint bins_per_task,
                                global Bin* all_bins) {
  START_WALK;
  global const Bracket* bracket = brackets + WALK_TASK;
  global Bin* bins = all_bins + (ulong)WALK_TASK * bins_per_task;
  WordLanes surely_below = {(Words)(0)};
  uint below = 0;
  uint at_least = 0;
  uint at_greatest = 0;

  for (int step = walk.begin; step < walk.end; step += 32) {
    seek(&cursor, input, &walk, step);
    const Words open = valid_cells(&walk, step);
    const Verdict verdict = filter_word(&walk, &cursor, input, EMBEDDING, &bracket->least, false, step);
    surely_below.all += popcount(verdict.inside & ~verdict.doubtful & open);
    for (Words doubtful = verdict.doubtful & open; any_cell(doubtful);) {
      const Cell cell = take_cell(&walk, step, &doubtful);
      const Float64 distance = exact_distance(&walk.plot, EMBEDDING, cell.i, cell.j);
      if (distance <= bracket->least.distance) {
        below += distance < bracket->least.distance;
        at_least += distance == bracket->least.distance;
      } else if (distance < bracket->greatest) {
        add_to_bin(bins, bracket, distance);
      } else {
        at_greatest += distance == bracket->greatest;
      }
    }
  }

  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) below += surely_below.lane[lane];
  if (below != 0) counter_add(&bins[BELOW].cells, below);
  if (at_least != 0) counter_add(&bins[AT_LEAST].cells, at_least);
  if (at_greatest != 0) counter_add(&bins[AT_GREATEST].cells, at_greatest);
}
