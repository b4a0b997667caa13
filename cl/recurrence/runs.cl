// Takes the runs of recurrent cells from words, and counts them by length.
//
// Baked-in parameters:
//   SHORT_LINES      lines shorter than this are counted in local memory first
//   COUNTED_LENGTHS  runs up to this length within a word are counted by their bits, without a loop
//   BORDER           whether lines that touch the border go to a histogram of their own

#define BY_BITS (BORDER ? 0 : COUNTED_LENGTHS)
#define RUNS_IN_STEP (GROUP == 1 && !BORDER)

// The counters in local memory. Those past SHORT_LINES take the turns of lanes that have no run.
#define SHORT_SLOTS (SHORT_LINES + (RUNS_IN_STEP ? LANES : 0))

typedef struct {
  local uint* short_lines;
  global Counter* lines;
  global Counter* border_lines;
  WordLanes by_bits[BY_BITS + 1];  // for each length from 1
} Histograms;

// Where the lines of the lanes stand.
typedef struct {
  WordLanes start;  // the step at which the latest run began
  Words previous;   // its lowest bit is the cell before the next word
} Runs;

INLINE void count_line(const Histograms* histograms, uint length, bool at_border) {
  if (BORDER && at_border) {
    counter_add(histograms->border_lines + length, 1);
  } else if (length < SHORT_LINES) {
    group_increment(histograms->short_lines + length);
  } else {
    counter_add(histograms->lines + length, 1);
  }
}

// Removes the last run from a word, and returns its cells.
INLINE uint take_last_run(uint* cells) {
  const uint run = *cells & ~((*cells | (*cells - 1)) + 1);
  *cells ^= run;
  return run;
}

// Counts runs that begin and end within a word, and touch no border.
INLINE void count_inner_runs(const Histograms* histograms, uint cells) {
  while (cells != 0) {
    const uint length = popcount(take_last_run(&cells));
    if (SHORT_LINES > 32) {
      group_increment(histograms->short_lines + length);
    } else {
      count_line(histograms, length, false);
    }
  }
}

// Takes the runs of each length up to BY_BITS out of words whose runs are all whole. In noise most are short.
INLINE Words without_short_runs(Histograms* histograms, Words cells) {
  Words ends = cells & ~(cells << 1);
#pragma unroll
  for (int length = 1; length <= BY_BITS; ++length) {
    const Words found = ends & ~(cells >> length);
    histograms->by_bits[length - 1].all += popcount(found);
    ends ^= found;
    cells -= (found << length) - found;
  }
  return cells;
}

#if RUNS_IN_STEP

// The cell of a word's one bit.
INLINE Words cell_of(Words bit) {
  return 31 + 127 - (WIDE(as_uint)(WIDE(convert_float)(WIDE(as_int)(bit))) >> 23 & 0xff);
}

// Takes a run from every lane at once, the last first. Loops for each lane would keep a CPU guessing.
INLINE void count_runs_in_step(const Histograms* histograms, Runs* runs, Words starts, Words ends,
                               uint step) {
  const Words earlier_start = runs->start.all;
  const Words open = starts & -starts & WIDE(as_uint)((runs->previous & 1) != 0);
  runs->start.all = open != 0 ? step + cell_of(open) : earlier_start;
  starts ^= open;
  while (any_cell(ends)) {
    const Words start = starts & -starts;
    const Words end = ends & -ends;
    starts ^= start;
    ends ^= end;
    const Words length = step + cell_of(end) - (start != 0 ? step + cell_of(start) : earlier_start);
    const Ints is_short = (end != 0) & (length < SHORT_LINES);
    const WordLanes slots = {is_short ? length : SHORT_LINES + WIDE(as_uint)(WIDE(vload)(0, lane_numbers))};
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) ++histograms->short_lines[slots.lane[lane]];
    const WordLanes long_lengths = {length & WIDE(as_uint)((end != 0) & ~is_short)};
    if (!any_cell(long_lengths.all)) continue;
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      if (long_lengths.lane[lane] != 0) counter_add(histograms->lines + long_lengths.lane[lane], 1);
    }
  }
}

#endif

// Counts the runs that end among the first `count` cells of the word at `step`; its other cells are 0. A
// lane's line is on the plot at the steps [first, last).
INLINE void count_word(Histograms* histograms, Runs* runs, Words cells, int count, uint step,
                       const WordLanes* first, const WordLanes* last) {
  const WordLanes was_open = {runs->previous & 1};
  runs->previous = cells >> (32 - count);
  if (!any_cell(cells | was_open.all)) return;
#if RUNS_IN_STEP
  const Words before = (cells >> 1 | was_open.all << 31) & ~0U << (32 - count);
  if (!any_cell(cells ^ before)) return;
  Words starts = cells & ~before;
  Words ends = before & ~cells;
  // Once the shorter runs are gone, an end this far from a start is its own.
#pragma unroll
  for (int length = 1; length <= BY_BITS; ++length) {
    const Words found = starts & ends << length;
    if (!any_cell(found)) break;
    histograms->by_bits[length - 1].all += popcount(found);
    starts ^= found;
    ends ^= found >> length;
  }
  count_runs_in_step(histograms, runs, starts, ends, step);
#else
  // Among a GPU's items some run nearly always crosses the word's ends, so these take no branch.
  const Words heads = clz(~cells);
  const Ints ends = (was_open.all != 0) & (heads < (uint)count);
  const WordLanes lengths = {(step + heads - runs->start.all) & WIDE(as_uint)(ends)};
  const Ints touches = (runs->start.all == first->all) | (step + heads == last->all);
  const WordLanes at_border = {WIDE(as_uint)(touches)};
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    if (!BORDER && lengths.lane[lane] - 1 < SHORT_LINES - 1)
      group_increment(histograms->short_lines + lengths.lane[lane]);
  }
  if (any(lengths.all >= (BORDER ? 1 : SHORT_LINES))) {
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      if (lengths.lane[lane] >= (BORDER ? 1 : SHORT_LINES))
        count_line(histograms, lengths.lane[lane], at_border.lane[lane] != 0);
    }
  }
  WordLanes inner = {was_open.all == 0 ? cells : cells & (Words)(~0U) >> heads & WIDE(as_uint)(ends)};
  const Words tails = inner.all & ~(inner.all + (1U << (32 - count)));
  runs->start.all = tails != 0 ? step + count - popcount(tails) : runs->start.all;
  inner.all ^= tails;
  inner.all = without_short_runs(histograms, inner.all);
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    while (BORDER && inner.lane[lane] != 0) {
      const uint run = take_last_run(inner.lane + lane);
      const uint start = step + clz(run);
      count_line(histograms, popcount(run),
                 start == first->lane[lane] || start + popcount(run) == last->lane[lane]);
    }
    count_inner_runs(histograms, inner.lane[lane]);
  }
#endif
}

// Every item of the group must call this together.
INLINE void flush_histograms(const Histograms* histograms) {
#pragma unroll
  for (int length = 1; length <= BY_BITS; ++length) {
    const uint count = WIDE(sum_lanes)(histograms->by_bits[length - 1].all);
    if (count != 0) atomic_add(histograms->short_lines + length, count);
  }
  group_flush(histograms->short_lines, SHORT_LINES, histograms->lines);
}
