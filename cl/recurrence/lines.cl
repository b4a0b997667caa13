// Counts the lines of recurrent cells by length.
//
// Baked-in parameters:
//   PROFILE  whether to count the recurrent and the valid cells of each line
//   STORES   whether to store the words for stored_lines.cl

// The walk then has the narrower of the two bands.
#if STORES
#define STORE_PARAMETERS , global uint2 *words, WordStrip strip, int diagonal_band, int vertical_band
#else
#define STORE_PARAMETERS
#endif

// A run that is open at the end of a launch goes on in the next: `carry` holds its start plus 1 for each
// line. It is null where one launch walks the lines from end to end. `profile` has twice the slots, as there
// are up to twice as many diagonals.
GROUP_KERNEL void count_lines(WALK_PARAMETERS, RULE_PARAMETERS, global uint* carry, global Counter* counters,
                              uint section, uint border_section, global uint2* profile STORE_PARAMETERS) {
  START_WALK;
  if (walk.begin >= walk.end) return;
  const Task task = walk.plot.task;
  if (FOLDED_GAIN) cursor.scale = limits[WALK_TASK].scale;
  local uint short_lines[SHORT_SLOTS];
  group_clear(short_lines, SHORT_SLOTS);
  Histograms histograms = {short_lines, counters + section + task.slot,
                           counters + border_section + task.slot};

  Words carried = 0;
  if (carry != 0) carried = WIDE(vload)(get_global_id(0), carry);
  Runs runs = {{carried - 1}, WIDE(as_uint)(carried != 0)};
  const WordLanes first = {WIDE(as_uint)(walk.first)};
  const WordLanes last = {WIDE(as_uint)(walk.last)};
  WordLanes recurrent_count = {(Words)(0)};
  WordLanes valid_count = {(Words)(0)};

  for (int step = walk.begin; step < walk.end; step += 32) {
    seek(&cursor, input, &walk, step);
    Words valid = valid_cells(&walk, step);
    Words cells = recurrent_cells(&walk, &cursor, input, limits, stride, WALK_TASK, step, valid);
#if STORES
    const Ints lags = max(lines_of(&walk), -lines_of(&walk));
    store_words(words, strip, step, walk.line, cells & WIDE(as_uint)(lags >= vertical_band));
    valid &= WIDE(as_uint)(lags >= diagonal_band);
    cells &= valid;
#endif
    if (PROFILE) {
      recurrent_count.all += popcount(cells);
      valid_count.all += popcount(valid);
    }
    count_word(&histograms, &runs, cells, 32, step, &first, &last);
  }

  if (carry != 0) WIDE(vstore)((runs.start.all + 1) & -(runs.previous & 1), get_global_id(0), carry);
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    if (PROFILE && valid_count.lane[lane] != 0) {
      profile[2 * task.slot + (task.rows - 1 + walk.line + lane)] +=
          (uint2)(recurrent_count.lane[lane], valid_count.lane[lane]);
    }
  }
  flush_histograms(&histograms);
}
