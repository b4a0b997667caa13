// Counts diagonal lines in the words that the table of tubes.cl leaves live. Each item owns four diagonals,
// and lists their live words among the next 32. Then each takes an equal part of the list, so that none
// idles, and the runs that cross from one part to the next are joined.
//
// Baked-in parameters:
//   EXACT    0 to trust float32
//   PER_ROW  whether each row has a limit of its own, whose gain and bias follow the rows' channels

// Steps in a round. A piece of a line has whole rounds.
#define ROUND 1024

// Tiles hold samples in fours, with a hole after each word, so that successive words start in different
// banks.
#define PADDED(four) ((four) + ((four) >> 3))
#define ROW_FOURS ((ROUND + REACH + 3) / 4)
#define COLUMN_FOURS ((ROUND + REACH + 3) / 4 + GROUP)
#define ROW_TILE PADDED(ROW_FOURS)
#define COLUMN_TILE PADDED(COLUMN_FOURS)

// Flags that are added to the length of a run, beside WHOLE. The first tells that it began among the words of
// earlier items, which may still be counting. The second tells that such a run goes on in the next round.
#define DEFERRED 0x40000000U
#define CARRIED 0x20000000U

INLINE local float* tile_place(local float4* tile, int sample) {
  return (local float*)tile + sample + 4 * (sample >> 5);
}

INLINE void load_fours(local float4* tile, int fours, global const float* plane, int first, int end,
                       float scale) {
  for (int at = get_local_id(0); at < 4 * fours; at += GROUP)
    *tile_place(tile, at) = plane[clamp(first + at, 0, end - 1)] * scale;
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
#define ROW_MAP(part, cell) (Floats)(tile_sample(rows + (CHANNELS + (part)) * ROW_TILE, 0, cell))
#define APPEND(cell, key) \
  append_top_bits(&bits, PER_ROW ? fma(key, ROW_MAP(0, cell), ROW_MAP(1, cell)) : (key))
  const Floats bias = PER_ROW ? NO_BIAS : (Floats)(limit->bias);
  FOR_WORD_KEYS(Floats, bias, TILE_GAP, APPEND);
  const Verdict verdict = verdict_of(bits);
  Words inside = verdict.inside & open;
  for (Words doubtful = verdict.doubtful & open; EXACT && any_cell(doubtful);) {
    const LaneCell cell = take_lane_cell(&doubtful);
    const int i = step + cell.cell;
    const int j = i + line + cell.lane;
    inside = is_inside(limit + (PER_ROW ? i : 0), exact_distance(plot, EMBEDDING, i, j), j)
                 ? inside | cell.mask
                 : inside & ~cell.mask;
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

// Counts the runs that end in a word. `open` holds the run that leads into it, and gets the one that leads
// out, which is none unless the line `goes_on`.
INLINE void count_listed_word(const Histograms* histograms, global Piece* pieces, Words cells, bool goes_on,
                              Words* open, WordLanes* deferred) {
  const Words heads = clz(~cells);
  const Words tails = goes_on ? cells & ~(cells + 1) : (Words)(0);
  const Ints passes = tails == ~0U;
  const WordLanes ended = {passes ? (Words)(0) : *open + heads};
  const WordLanes inner = {cells & ~tails & cells_from(0, as_int4(heads))};
  *open = (passes ? *open : (Words)(0)) + popcount(tails);
  UNROLL_LANES
  for (int lane = 0; lane < 4; ++lane) {
    if (ended.lane[lane] - 1 < SHORT_LINES - 1) {
      group_increment(histograms->short_lines + ended.lane[lane]);
    } else if ((ended.lane[lane] & DEFERRED) != 0) {
      deferred->lane[lane] = ended.lane[lane];
    } else {
      end_run(histograms, pieces + lane, ended.lane[lane]);
    }
    count_inner_runs(histograms, inner.lane[lane]);
  }
}

// The run that leads into an item's first word, from those that lead out of each item's last.
INLINE uint run_into(local const uint* tails, int item) {
  uint length = 0;
  for (uint tail = DEFERRED; (tail & DEFERRED) != 0; length += tail & ~DEFERRED) tail = tails[--item];
  return length;
}

// `pieces` starts as zeros, and has four for each item along the first dimension.
GROUP_KERNEL void count_tube_lines(PLOT_PARAMETERS, global const float* restrict planes, Slice slice,
                                   global const Limit* restrict limits, global const ushort* restrict tube_of,
                                   global const uint* restrict table, int words, global Counter* counters,
                                   uint section, global Piece* pieces) {
  local float4 rows[(CHANNELS + 2 * PER_ROW) * ROW_TILE];
  local float4 columns[CHANNELS * COLUMN_TILE];
  local ushort list[32 * GROUP];  // 32 times the owner plus the word; an owner's stand together and in order
  local uint listed[2];
  local uint tails[4][GROUP];
  local uint carry[2][4][GROUP];
  local uint short_lines[SHORT_SLOTS];

  const Plot plot = PLOT_OF(slice.first_task);
  global const Limit* limit = limits + (PER_ROW ? plot.task.slot : slice.first_task);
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

  Histograms histograms = {short_lines, counters + section + plot.task.slot};
  UNROLL_LANES
  for (int lane = 0; lane < 4; ++lane) carry[0][lane][item] = WHOLE;
  if (item == 0) listed[0] = 0;
  group_clear(short_lines, SHORT_SLOTS);

  int side = 0;
  for (int first = begin; first < end; first += ROUND, side ^= 1) {
    global const ushort* tubes =
        tube_of + TUBE_MARGIN + clamp(STRETCH_AT(first + line), -TUBE_MARGIN, last_stretch);
    global const uint* block = table + (ulong)(first / 32) * words;
    uint live = 0;
#pragma unroll
    for (int word = 0; word < 32; ++word, block += words) {
      const uint tube = tubes[8 * word];
      live = live << 1 | block[tube / 32] << tube % 32 >> 31;
    }
    live &= cells_before(first / 32, (min(plot.task.columns - line, plot.task.rows) + 31) >> 5) &
            ~cells_before(first / 32, (-3 - line) >> 5);

    group_barrier();
    for (int channel = 0; channel < CHANNELS; ++channel) {
      global const float* plane = planes + channel * scene.plane;
      const float scale = PER_ROW ? 1 : limit->scale;
      load_fours(rows + channel * ROW_TILE, ROW_FOURS, plane, row_place(&plot, first), scene.plane, scale);
      load_fours(columns + channel * COLUMN_TILE, COLUMN_FOURS, plane,
                 column_place(&plot, first + group_line), scene.plane, scale);
    }
    for (int at = item; PER_ROW && at < ROUND; at += GROUP) {
      global const Limit* own = limit + min(first + at, plot.task.rows - 1);
      *tile_place(rows + CHANNELS * ROW_TILE, at) = own->gain;
      *tile_place(rows + (CHANNELS + 1) * ROW_TILE, at) = own->bias;
    }
    UNROLL_LANES
    for (int lane = 0; lane < 4; ++lane) {
      if (live < FIRST_CELL) end_run(&histograms, pieces + 4 * item + lane, carry[side][lane][item]);
      carry[side ^ 1][lane][item] = 0;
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
    const int share = (count + GROUP - 1) / GROUP;
    const int own_begin = item * share;
    const int own_end = min(own_begin + share, count);
    int entry = own_begin < count ? list[own_begin] : 0;
    const int first_owner = entry >> 5;
    WordLanes open = {
        (Words)(own_begin > 0 && entry % 32 != 0 && list[own_begin - 1] == entry - 1 ? DEFERRED : 0)};
    WordLanes deferred = {(Words)(0)};
#pragma unroll 1
    for (int place = own_begin; place < own_end; ++place) {
      const int next = place + 1 < count ? list[place + 1] : 0;
      const int owner = entry >> 5;
      const int word = entry & 31;
      const int step = first + 32 * word;
      const int own_line = group_line + 4 * owner;
      Words cells = ~0U;
      if (!is_all_open) cells = open_word(&plot, slice, own_line, step);
      cells = recurrent_word(&plot, limit, rows + 9 * word, columns + 9 * (word + owner / 8), owner % 8,
                             own_line, step, cells);
      if (word == 0) {
        UNROLL_LANES
        for (int lane = 0; lane < 4; ++lane) open.lane[lane] = carry[side][lane][owner];
      }
      count_listed_word(&histograms, pieces + 4 * owner, cells, word == 31 || next == entry + 1, &open.all,
                        &deferred);
      if (word == 31) {
        UNROLL_LANES
        for (int lane = 0; lane < 4; ++lane) carry[side ^ 1][lane][owner] = open.lane[lane];
        deferred.all = (open.all & DEFERRED) != 0 ? open.all + CARRIED : deferred.all;
        open.all = 0;
      }
      entry = next;
    }
    UNROLL_LANES
    for (int lane = 0; lane < 4; ++lane) tails[lane][item] = open.lane[lane];
    group_barrier();

    UNROLL_LANES
    for (int lane = 0; lane < 4; ++lane) {
      if (deferred.lane[lane] == 0) continue;
      const uint length = (deferred.lane[lane] & (CARRIED - 1)) + run_into(tails[lane], item);
      if ((deferred.lane[lane] & CARRIED) != 0) {
        carry[side ^ 1][lane][first_owner] = length;
      } else {
        end_run(&histograms, pieces + 4 * first_owner + lane, length);
      }
    }
  }

  flush_histograms(&histograms);
  UNROLL_LANES
  for (int lane = 0; lane < 4; ++lane) pieces[4 * item + lane].tail = carry[side][lane][item];
}
