// Counts recurrence times: the gaps between runs of recurrent cells in the verticals.
//
// Baked-in parameters:
//   SHORT_LINES  times shorter than this are counted in local memory first
//   BORDER_GAPS  whether a gap counts without a run on both sides
//   CENTRES      whether half of the run on each side is added

// A vertical is a sequence of stretches, each of one kind of cell.
#define INVALID 0
#define GAP 1
#define RUN 2

// Four words, as device_lines.cpp expects. All zeros is the state before the first cell.
typedef struct {
  uint kind;
  uint start;
  uint run_before;  // the length of the stretch before this one if that was a run, or else 0
  uint pending;     // the time that ends in this run, but for half of the run; 0 if there is none
} Stretch;

// Ends the stretch at `step`, where one of `kind` begins. Returns the time that this completes, or 0.
INLINE uint next_stretch(Stretch* stretch, uint kind, uint step) {
  const uint length = step - stretch->start;
  uint complete = 0;
  uint pending = 0;
  if (stretch->kind == RUN && stretch->pending != 0) complete = stretch->pending + (CENTRES ? length / 2 : 0);
  if (stretch->kind == GAP && (BORDER_GAPS || (stretch->run_before != 0 && kind == RUN))) {
    const uint time = length + (CENTRES ? stretch->run_before / 2 : 0);
    pending = kind == RUN ? time : 0;
    complete = time - pending;
  }
  const Stretch next = {kind, step, stretch->kind == RUN ? length : 0, pending};
  *stretch = next;
  return complete;
}

GROUP_KERNEL void count_gaps(WALK_PARAMETERS, RULE_PARAMETERS, global Stretch* carry,
                             global Counter* counters, uint section) {
  START_WALK;
  if (walk.begin >= walk.end) return;
  local uint short_times[SHORT_LINES];
  group_clear(short_times, SHORT_LINES);
  global Counter* times = counters + section + walk.plot.task.slot;

  Stretch stretches[LANES];
  const Stretch none = {INVALID, 0, 0, 0};
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane)
    stretches[lane] = carry != 0 ? carry[get_global_id(0) * LANES + lane] : none;

  for (int step = walk.begin; step < walk.end; step += 32) {
    seek(&cursor, input, &walk, step);
    const WordLanes valid = {valid_cells(&walk, step)};
    const WordLanes cells = {
        recurrent_cells(&walk, &cursor, input, limits, stride, WALK_TASK, step, valid.all)};
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      const uint runs = cells.lane[lane];
      const uint gaps = valid.lane[lane] & ~runs;
      const uint kind_before = stretches[lane].kind;
      uint changes = (runs ^ (runs >> 1 | (kind_before == RUN ? FIRST_CELL : 0))) |
                     (gaps ^ (gaps >> 1 | (kind_before == GAP ? FIRST_CELL : 0)));
      while (changes != 0) {
        const int cell = take_first(&changes);
        const uint kind = (runs << cell >> 31) * RUN + (gaps << cell >> 31) * GAP;
        const uint time = next_stretch(&stretches[lane], kind, step + cell);
        if (time >= SHORT_LINES) {
          counter_add(times + time, 1);
        } else if (time != 0) {
          group_increment(short_times + time);
        }
      }
    }
  }

  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    if (carry != 0) carry[get_global_id(0) * LANES + lane] = stretches[lane];
  }
  group_flush(short_times, SHORT_LINES, times);
}
