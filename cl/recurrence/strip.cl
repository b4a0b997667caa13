// Stores a strip of rows of the matrix, as words. Baked-in parameters: none of its own.

// The strip starts at the row `first_row` and the column `first_column`, ends before the column `end_column`,
// and has `pitch` words in each row.
GROUP_KERNEL void store_strip(WALK_PARAMETERS, RULE_PARAMETERS, int first_row, int first_column,
                              int end_column, uint pitch, global uint* strip) {
  START_WALK;
  for (int step = walk.begin; step < min(walk.end, end_column); step += 32) {
    seek(&cursor, input, &walk, step);
    const Words valid = valid_cells(&walk, step) & ~cells_from(step, (Ints)(end_column));
    const WordLanes cells = {recurrent_cells(&walk, &cursor, input, limits, stride, WALK_TASK, step, valid)};
    UNROLL_LANES
    for (int lane = 0; lane < LANES; ++lane) {
      const int i = walk.line + lane;
      if (i < slice.end_line)
        strip[(ulong)(i - first_row) * pitch + (step - first_column) / 32] = cells.lane[lane];
    }
  }
}
