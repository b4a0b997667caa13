// Counts the lines of recurrent cells by length.
//
// Baked-in parameters:
//   SHORT_LINES  lines shorter than this are counted in local memory first
//   BORDER       whether lines that touch the border go to a histogram of their own
//   PROFILE      whether to count the recurrent and the valid cells of each line

typedef struct {
  local uint* short_lines;
  global Counter* lines;
  global Counter* border_lines;
} Histograms;

INLINE void count_line(const Histograms* histograms, uint length, bool at_border) {
  if (BORDER && at_border) {
    counter_add(histograms->border_lines + length, 1);
  } else if (length < SHORT_LINES) {
    group_increment(histograms->short_lines + length);
  } else {
    counter_add(histograms->lines + length, 1);
  }
}

// `starts` marks the first cell of each run in one lane's word, and `ends` the cell after its last. `start`
// is the step at which the latest run began. Returns that step for the next word.
INLINE uint count_runs(const Histograms* histograms, uint starts, uint ends, uint start, uint step,
                       uint first, uint last) {
  while (ends != 0) {
    const uint end = take_first(&ends);
    const uint next = clz(starts);
    if (next < end) {
      start = step + next;
      starts &= ~(FIRST_CELL >> next);
    }
    count_line(histograms, step + end - start, start == first || step + end == last);
  }
  return starts != 0 ? step + clz(starts) : start;
}

// A run that is open at the end of a launch goes on in the next: `carry` holds its start plus 1 for each
// line. It is null where one launch walks the lines from end to end. `profile` has twice the slots, as there
// are up to twice as many diagonals.
GROUP_KERNEL void count_lines(WALK_PARAMETERS, RULE_PARAMETERS, global uint* carry, global Counter* counters,
                              uint section, uint border_section, global uint2* profile) {
  START_WALK;
  if (walk.begin >= walk.end) return;
  const Task task = walk.plot.task;
  local uint short_lines[SHORT_LINES];
  group_clear(short_lines, SHORT_LINES);
  const Histograms histograms = {short_lines, counters + section + task.slot,
                                 counters + border_section + task.slot};

  Words carried = 0;
  if (carry != 0) carried = WIDE(vload)(get_global_id(0), carry);
  WordLanes start = {carried - 1};
  Words previous = WIDE(as_uint)(carried != 0);
  const WordLanes first = {WIDE(as_uint)(walk.first)};
  const WordLanes last = {WIDE(as_uint)(walk.last)};
  WordLanes singles = {(Words)(0)};
  WordLanes recurrent_count = {(Words)(0)};
  WordLanes valid_count = {(Words)(0)};

  for (int step = walk.begin; step < walk.end; step += 32) {
    seek(&cursor, input, &walk, step);
    const Words valid = valid_cells(&walk, step);
    const Words cells = recurrent_cells(&walk, &cursor, input, limits, stride, WALK_TASK, step, valid);
    if (PROFILE) {
      recurrent_count.all += popcount(cells);
      valid_count.all += popcount(valid);
    }
    const Words before = cells >> 1 | previous << 31;
    previous = cells;
    if (!any_cell(cells ^ before)) continue;

    WordLanes starts = {cells & ~before};
    WordLanes ends = {before & ~cells};
    const Words alone = starts.all & ends.all << 1;
    if (!BORDER && any_cell(alone)) {
      // In noise most runs are single cells, which need no loop.
      singles.all += popcount(alone);
      starts.all ^= alone;
      ends.all ^= alone >> 1;
    }
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      start.lane[lane] = count_runs(&histograms, starts.lane[lane], ends.lane[lane], start.lane[lane], step,
                                    first.lane[lane], last.lane[lane]);
    }
  }

  if (carry != 0) WIDE(vstore)((start.all + 1) & -(previous & 1), get_global_id(0), carry);
  uint single_lines = 0;
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    single_lines += singles.lane[lane];
    if (PROFILE && valid_count.lane[lane] != 0) {
      profile[2 * task.slot + (task.rows - 1 + walk.line + lane)] +=
          (uint2)(recurrent_count.lane[lane], valid_count.lane[lane]);
    }
  }
  if (single_lines != 0) atomic_add(short_lines + 1, single_lines);
  group_flush(short_lines, SHORT_LINES, histograms.lines);
}
