// Stores some rows of many plots of one size, as words. Baked-in parameters: none of its own.

// The plot of a task is the one numbered `places[task]` in `words`. It has `pitch` columns of words, each of
// which holds `height` rows from `first_row` on.
GROUP_KERNEL void store_plots(WALK_PARAMETERS, RULE_PARAMETERS, global const uint* places, int first_row,
                              uint height, uint pitch, global uint* words) {
  START_WALK;
  global uint* own = words + (ulong)places[WALK_TASK] * pitch * height;
  for (int step = walk.begin; step < min(walk.end, walk.plot.task.columns); step += 32) {
    seek(&cursor, input, &walk, step);
    const Words valid = valid_cells(&walk, step);
    const WordLanes cells = {recurrent_cells(&walk, &cursor, input, limits, stride, WALK_TASK, step, valid)};
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      const int i = walk.line + lane;
      if (i < slice.end_line) own[(ulong)(step / 32) * height + (i - first_row)] = cells.lane[lane];
    }
  }
}
