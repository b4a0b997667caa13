// Counts diagonal lines in the words that the table of tubes.cl leaves live. Each item owns four diagonals,
// and lists their live words among the next 32. The group shares out the list, so that no item idles.
//
// Baked-in parameters:
//   EXACT  0 to trust float32

// Steps in a round. A piece of a line has whole rounds.
#define ROUND 1024

// Tiles hold samples in fours, with a hole after each word, so that successive words start in different
// banks.
#define PADDED(four) ((four) + ((four) >> 3))
#define ROW_FOURS ((ROUND + REACH + 3) / 4)
#define COLUMN_FOURS ((ROUND + REACH + 3) / 4 + GROUP)
#define ROW_TILE PADDED(ROW_FOURS)
#define COLUMN_TILE PADDED(COLUMN_FOURS)

// The tails of the listed words are kept for the 32 before the group's present ones, and for its next ones.
#define TAILS (4 * (GROUP < 16 ? 16 : GROUP))

INLINE void load_fours(local float4* tile, int fours, global const float* plane, int first, int end,
                       float scale) {
  for (int at = get_local_id(0); at < 4 * fours; at += GROUP)
    ((local float*)tile)[at + 4 * (at >> 5)] = plane[clamp(first + at, 0, end - 1)] * scale;
}

// The sample at a constant offset from the four numbered `phase` of a word.
INLINE float tile_sample(local const float4* word, int phase, int offset) {
  const float4 four = word[PADDED(phase + offset / 4)];
  return offset % 4 == 0 ? four.x : offset % 4 == 1 ? four.y : offset % 4 == 2 ? four.z : four.w;
}

INLINE Floats tile_lanes(local const float4* word, int phase, int offset) {
  return (Floats)(tile_sample(word, phase, offset), tile_sample(word, phase, offset + 1),
                  tile_sample(word, phase, offset + 2), tile_sample(word, phase, offset + 3));
}

// The cells of the word at `step` that are open, on the four diagonals from `line` on.
INLINE Words open_word(const Plot* plot, Slice slice, int line, int step) {
  const Ints lines = line + vload4(0, lane_numbers);
  const Ints used =
      (lines >= slice.first_line) & (lines < slice.end_line) & (max(lines, -lines) >= plot->scene.band);
  Words open = as_uint4(used) & cells_from(step, -lines) &
               ~cells_from(step, min(plot->task.columns - lines, (Ints)(plot->task.rows)));
#if HAS_GAPS
  const int place = column_place(plot, step + line);
  open &= valid_word(plot, row_place(plot, step)) &
          (Words)(valid_word(plot, place), valid_word(plot, place + 1), valid_word(plot, place + 2),
                  valid_word(plot, place + 3));
#endif
  return open;
}

INLINE Words recurrent_word(const Plot* plot, global const Limit* limit, local const float4* rows,
                            local const float4* columns, int phase, int line, int step, Words open) {
  TopBits bits = {(Words)(0), (Words)(0)};
#define TILE_GAP(channel, offset)                               \
  (tile_lanes(columns + channel * COLUMN_TILE, phase, offset) - \
   tile_sample(rows + channel * ROW_TILE, 0, offset))
#define APPEND(key) append_top_bits(&bits, key)
  const Floats bias = limit->bias;
  FOR_WORD_KEYS(Floats, bias, TILE_GAP, APPEND);
  const Verdict verdict = verdict_of(bits);
  Words inside = verdict.inside & open;
  for (Words doubtful = verdict.doubtful & open; EXACT && any_cell(doubtful);) {
    const LaneCell cell = take_lane_cell(&doubtful);
    const int i = step + cell.cell;
    const int j = i + line + cell.lane;
    inside =
        is_inside(limit, exact_distance(plot, EMBEDDING, i, j), j) ? inside | cell.mask : inside & ~cell.mask;
  }
  return inside;
}

// A run that began with the piece has WHOLE added to its length.
INLINE void end_run(const Histograms* histograms, global Piece* piece, uint length) {
  if (length >= WHOLE) {
    piece->head = length - WHOLE;
  } else if (length != 0) {
    count_line(histograms, length, false);
  }
}

// A word that is not followed by the next has no tail, so the one listed before any word is the right one.
INLINE uint tail_of(local const uint* tails, int place, int lane) {
  return place < 0 ? 0 : tails[place & (TAILS - 1)] >> 8 * lane & 0xff;
}

// The cells of a lane that lead into the listed word `place`, which is the `word` of its round. Bit w of
// `full` tells that word w is all ones, and `carried` leads into the round.
INLINE uint run_before(local const uint* tails, int place, int word, int lane, local uint* full,
                       uint carried) {
  if (word == 0) return carried;
  const uint tail = tail_of(tails, place - 1, lane);
  if (tail < 32) return tail;
  // Other items may be setting later bits.
  const int whole = clz(~(atomic_or(full, 0) << (32 - word)));
  return 32 * whole + (whole == word ? carried : tail_of(tails, place - 1 - whole, lane));
}

// `pieces` starts as zeros, and has four for each item along the first dimension.
GROUP_KERNEL void count_tube_lines(PLOT_PARAMETERS, global const float* restrict planes, Slice slice,
                                   global const Limit* restrict limits, global const ushort* restrict tube_of,
                                   global const uint* restrict table, int words, global Counter* counters,
                                   uint section, global Piece* pieces) {
  local float4 rows[CHANNELS * ROW_TILE];
  local float4 columns[CHANNELS * COLUMN_TILE];
  local ushort list[32 * GROUP];  // 32 times the owner plus the word; an owner's stand together and in order
  local uint listed[2];
  local uint tails[TAILS];  // for each lane, a byte with the cells that go on in the next word
  local uint full[4][GROUP];
  local uint carry[2][4][GROUP];
  local uint short_lines[SHORT_SLOTS];

  const Plot plot = PLOT_OF(slice.first_task);
  global const Limit* limit = limits + slice.first_task;
  const int item = get_local_id(0);
  const int group_line = (slice.first_line & ~3) + 4 * GROUP * (int)get_group_id(0);
  const int line = group_line + 4 * item;
  const int segment = slice.first_step + (int)get_global_id(2) * slice.segment;
  const int begin = max(segment, (1 - 4 * GROUP - group_line) & -ROUND);
  const int end = min(segment + slice.segment, min(plot.task.columns - group_line, plot.task.rows));
  if (begin >= end) return;
  pieces += 4 * (get_global_id(2) * get_global_size(0) + get_group_id(0) * GROUP);
  const bool has_all_lines = group_line >= slice.first_line && group_line + 4 * GROUP <= slice.end_line &&
                             (group_line >= scene.band || group_line + 4 * GROUP <= 1 - scene.band);
  const int last_stretch = STRETCH_AT(plot.task.columns - 1);
  const int last_block = (plot.task.rows - 1) / 32;

  Histograms histograms = {short_lines, counters + section + plot.task.slot};
  UNROLL_LANES
  for (int lane = 0; lane < 4; ++lane) carry[0][lane][item] = WHOLE;
  if (item == 0) listed[0] = 0;
  group_clear(short_lines, SHORT_SLOTS);

  int side = 0;
  for (int first = begin; first < end; first += ROUND, side ^= 1) {
    uint live = 0;
#pragma unroll
    for (int word = 0; word < 32; ++word) {
      const uint tube = tube_of[clamp(STRETCH_AT(first + line) + 8 * word, 0, last_stretch)];
      live = live << 1 | (table[min(first / 32 + word, last_block) * words + tube / 32] >> tube % 32 & 1);
    }
    live &= cells_before(first / 32, (min(plot.task.columns - line, plot.task.rows) + 31) >> 5) &
            ~cells_before(first / 32, (-3 - line) >> 5);

    group_barrier();
    for (int channel = 0; channel < CHANNELS; ++channel) {
      global const float* plane = planes + channel * scene.plane;
      const float scale = limit->scale;
      load_fours(rows + channel * ROW_TILE, ROW_FOURS, plane, row_place(&plot, first), scene.plane, scale);
      load_fours(columns + channel * COLUMN_TILE, COLUMN_FOURS, plane,
                 column_place(&plot, first + group_line), scene.plane, scale);
    }
    UNROLL_LANES
    for (int lane = 0; lane < 4; ++lane) {
      if (live < FIRST_CELL) end_run(&histograms, pieces + 4 * item + lane, carry[side][lane][item]);
      full[lane][item] = carry[side ^ 1][lane][item] = 0;
    }
    if (item == 0) listed[side ^ 1] = 0;
    if (live != 0) {
      local ushort* entry = list + atomic_add(listed + side, popcount(live));
#pragma unroll
      for (int word = 0; word < 32; ++word) {
        if ((live & FIRST_CELL >> word) != 0) *entry++ = 32 * item + word;
      }
    }
    group_barrier();

    const bool is_all_open = !HAS_GAPS && has_all_lines && first + group_line >= 0 &&
                             first + ROUND <= plot.task.rows &&
                             first + ROUND + group_line + 4 * GROUP <= plot.task.columns;
    const int count = listed[side];
#pragma unroll 1
    for (int turn = 0; turn < count; turn += GROUP) {
      const int place = turn + item;
      const int entry = place < count ? list[place] : 0;
      const int owner = entry >> 5;
      const int word = entry & 31;
      WordLanes heads = {(Words)(0)};
      WordLanes own_tails = {(Words)(0)};
      if (place < count) {
        const int step = first + 32 * word;
        const int own_line = group_line + 4 * owner;
        Words open = ~0U;
        if (!is_all_open) open = open_word(&plot, slice, own_line, step);
        const Words cells = recurrent_word(&plot, limit, rows + 9 * word, columns + 9 * (word + owner / 8),
                                           owner % 8, own_line, step, open);
        const bool goes_on = word == 31 || (place + 1 < count && list[place + 1] == entry + 1);
        const Words tail = goes_on ? cells & ~(cells + 1) : (Words)(0);
        heads.all = clz(~cells);
        own_tails.all = popcount(tail);
        const WordLanes within = {cells & ~tail & cells_from(0, as_int4(heads.all))};
        UNROLL_LANES
        for (int lane = 0; lane < 4; ++lane) {
          if (heads.lane[lane] == 32) atomic_or(&full[lane][owner], 1U << word);
          count_inner_runs(&histograms, within.lane[lane]);
        }
        const Words bytes = own_tails.all << (Words)(0, 8, 16, 24);
        tails[place & (TAILS - 1)] = word == 31 ? 0 : merge_lanes4(bytes);
      }
      group_barrier();
      if (place >= count) continue;

      UNROLL_LANES
      for (int lane = 0; lane < 4; ++lane) {
        const bool passes_through = own_tails.lane[lane] == 32;
        if (passes_through && word < 31) continue;
        const uint length = heads.lane[lane] + run_before(tails, place, word, lane, &full[lane][owner],
                                                          carry[side][lane][owner]);
        if (!passes_through) end_run(&histograms, pieces + 4 * owner + lane, length);
        if (word == 31) carry[side ^ 1][lane][owner] = passes_through ? length : own_tails.lane[lane];
      }
    }
  }

  flush_histograms(&histograms);
  UNROLL_LANES
  for (int lane = 0; lane < 4; ++lane) pieces[4 * item + lane].tail = carry[side][lane][item];
}
