// Walks along lines of a plot, 32 cells at a time. A work item owns LANES neighbouring lines, as the lanes of
// a vector. On a vertical walk the line is i and the step is j; on a diagonal one the line is j - i and the
// step is i. In a word of 32 cells, the first step is the highest bit.
//
// Baked-in parameters:
//   DIAGONAL  1 for a diagonal walk, 0 for a vertical one
//   LANES     2, 4, 8 or 16

#define PASTE(a, b) a##b
#define WITH_COUNT(name, count) PASTE(name, count)
#define WIDE(name) WITH_COUNT(name, LANES)

typedef WIDE(float) Floats;
typedef WIDE(int) Ints;
typedef WIDE(uint) Words;

// A few lanes stay in registers if their loops unroll; many lanes are better left in memory.
#if LANES <= 4
#define UNROLL_LANES _Pragma("unroll")
#else
#define UNROLL_LANES _Pragma("unroll 1")
#endif

#define FIRST_CELL 0x80000000U

typedef union {
  Words all;
  uint lane[LANES];
} WordLanes;

typedef union {
  Floats all;
  float lane[LANES];
} FloatLanes;

// What one launch covers. Mirrors Slice in device_layout.hpp.
typedef struct {
  int first_task;
  int first_line;
  int end_line;
  int first_step;
  int end_step;
  int segment;  // steps for each work group along the third dimension, a multiple of 32
} Slice;

typedef struct {
  Plot plot;
  int group_line;  // the work group's first line
  int line;        // this item's first line
  int begin;       // the steps that the whole work group takes, to one past the end of its longest line
  int end;
  Ints first;  // each lane is on the plot at the steps [first, last)
  Ints last;
  int safe_first;  // and all lanes are at these
  int safe_last;
} Walk;

#define WALK_PARAMETERS PLOT_PARAMETERS, Input input, Slice slice
#define WALK_TASK (slice.first_task + (int)get_global_id(1))

constant int lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE Ints lines_of(const Walk* walk) { return walk->line + WIDE(vload)(0, lane_numbers); }

INLINE void start_walk(Walk* walk, Slice slice) {
  const Task task = walk->plot.task;
  const int band = walk->plot.scene.band;
  walk->group_line = slice.first_line + (int)get_group_id(0) * GROUP * LANES;
  walk->line = walk->group_line + (int)get_local_id(0) * LANES;
  const Ints lines = lines_of(walk);
  const int end_line = min(slice.end_line, DIAGONAL ? task.columns : task.rows);
#if DIAGONAL
  const Ints used = (lines < end_line) & ((lines >= band) | (lines <= -band));
  walk->first = max(-lines, (Ints)(0));
  walk->last = used & min(task.columns - lines, (Ints)(task.rows));
  walk->safe_first = -walk->line;
  walk->safe_last = all(used) ? min(task.columns - (walk->line + LANES - 1), task.rows) : 0;
  const int begin = max(1 - GROUP * LANES - walk->group_line, 0) & ~31;
  const int end = min(task.columns - walk->group_line, task.rows);
#else
  const Ints used = lines < end_line;
  walk->first = 0;
  walk->last = used & task.columns;
  walk->safe_first = 0;
  walk->safe_last = all(used) ? task.columns : 0;
  const int begin = 0;
  const int end = task.columns;
#endif
  const int segment_begin = slice.first_step + (int)get_global_id(2) * slice.segment;
  walk->begin = max(begin, segment_begin);
  walk->end =
      walk->group_line < end_line ? min(end + 1, min(segment_begin + slice.segment, slice.end_step)) : 0;
}

// The cells of the word at `step` whose steps are `first` or later.
INLINE Words cells_from(int step, Ints first) {
  const Ints skipped = max(first - step, (Ints)(0));
  // A shift takes its count modulo 32.
  return (Words)(~0U) >> WIDE(as_uint)(skipped) & WIDE(as_uint)(skipped < 32);
}

INLINE Words cells_between(int step, Ints first, Ints last) {
  return cells_from(step, first) & ~cells_from(step, last);
}

// The cells of the word at `step` that are on the plot, between valid vectors.
INLINE Words valid_cells(const Walk* walk, int step) {
  WordLanes cells = {(Words)(~0U)};
  if (step < walk->safe_first || step + 32 > walk->safe_last)
    cells.all = cells_between(step, walk->first, walk->last);
#if HAS_GAPS
  const Plot* plot = &walk->plot;
  cells.all &= valid_word(plot, DIAGONAL ? row_place(plot, step) : column_place(plot, step));
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    const int line = walk->line + lane;
    cells.lane[lane] &= DIAGONAL ? valid_word(plot, column_place(plot, step + line))
                                 : -(valid_word(plot, row_place(plot, line)) >> 31);
  }
#endif
  return cells.all;
}

// Those of the valid cells that are outside the band. A diagonal walk leaves the band's lines out altogether.
INLINE Words open_cells(const Walk* walk, int step, Words valid) {
  const int band = walk->plot.scene.band;
  if (DIAGONAL || band == 0 || step + 31 <= walk->line - band || step >= walk->line + LANES - 1 + band)
    return valid;
  return valid & ~cells_between(step, lines_of(walk) - band + 1, lines_of(walk) + band);
}

INLINE uint merge_lanes2(uint2 words) { return words.x | words.y; }
INLINE uint merge_lanes4(uint4 words) { return merge_lanes2(words.lo | words.hi); }
INLINE uint merge_lanes8(uint8 words) { return merge_lanes4(words.lo | words.hi); }
INLINE uint merge_lanes16(uint16 words) { return merge_lanes8(words.lo | words.hi); }

INLINE bool any_cell(Words cells) { return WIDE(merge_lanes)(cells) != 0; }

// Removes the first cell from a word that has one, and returns its number.
INLINE int take_first(uint* cells) {
  const int cell = (int)clz(*cells);
  *cells &= ~(FIRST_CELL >> cell);
  return cell;
}

// A cell of the word at some step.
typedef struct {
  int i;
  int j;
  Words mask;
} Cell;

// Removes a cell from words that have one. Taking all lanes in one loop keeps a GPU's items from waiting for
// each other lane by lane.
INLINE Cell take_cell(const Walk* walk, int step, Words* cells) {
  const WordLanes words = {*cells};
  int lane = 0;
  uint word = words.lane[0];
#pragma unroll
  for (int next = 1; next < LANES; ++next) {
    lane = word == 0 ? next : lane;
    word = word == 0 ? words.lane[next] : word;
  }
  const int line = walk->line + lane;
  const int own_step = step + clz(word);
  const Cell cell = {DIAGONAL ? own_step : line, DIAGONAL ? own_step + line : own_step,
                     WIDE(as_uint)(lines_of(walk) == line) & FIRST_CELL >> clz(word)};
  *cells ^= cell.mask;
  return cell;
}
