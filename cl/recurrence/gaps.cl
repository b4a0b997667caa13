// Counts recurrence times on a vertical walk. Baked-in parameters: none of its own.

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
      for (uint changes = changes_in(stretches + lane, cells.lane[lane], valid.lane[lane], 32);
           changes != 0;) {
        const int cell = take_first(&changes);
        count_change(stretches + lane, cells.lane[lane], valid.lane[lane], cell, step + cell, short_times,
                     times);
      }
    }
  }

  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane) {
    if (carry != 0) carry[get_global_id(0) * LANES + lane] = stretches[lane];
  }
  group_flush(short_times, SHORT_LINES, times);
}
