// Recurrence times are the gaps between runs of recurrent cells in the verticals.
//
// Baked-in parameters:
//   SHORT_LINES  times shorter than this are counted in local memory first
//   BORDER_GAPS  whether a gap counts without a run on both sides
//   CENTRES      whether half of the run on each side is added

// A vertical is a sequence of stretches, each of one kind of cell.
#define INVALID 0
#define GAP 1
#define RUN 2

// Four words, as lines.cpp expects. All zeros is the state before the first cell.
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

// Of the first `count` cells of a word, those that differ in kind from the cell before.
INLINE uint changes_in(const Stretch* stretch, uint runs, uint valid, int count) {
  const uint gaps = valid & ~runs;
  return ((runs ^ (runs >> 1 | (stretch->kind == RUN ? FIRST_CELL : 0))) |
          (gaps ^ (gaps >> 1 | (stretch->kind == GAP ? FIRST_CELL : 0)))) &
         ~0U << (32 - count);
}

// Begins a stretch at such a cell, which is at `step`.
INLINE void count_change(Stretch* stretch, uint runs, uint valid, int cell, uint step,
                         local uint* short_times, global Counter* times) {
  const uint time = next_stretch(stretch, (runs << cell >> 31) + (valid << cell >> 31), step);
  if (time >= SHORT_LINES) {
    counter_add(times + time, 1);
  } else if (time != 0) {
    group_increment(short_times + time);
  }
}
