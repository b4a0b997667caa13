// Counts vertical lines in stored words. Each item turns a block of 32 by 32 cells in its registers, and then
// follows two lines through the blocks of the group. Of a symmetric plot, only the cells from the main
// diagonal up are stored, so vertical i is column i down to that diagonal, and then row i.
//
// Baked-in parameters:
//   GROUP  at least 16

#define ROUND_WORDS 16
#define LINE_BLOCKS (GROUP / ROUND_WORDS)

// From one word of a line to the next in the tile, such that the items store in different banks.
#define TILE_PITCH(along_rows) (33 * LINE_BLOCKS + ((along_rows) ? 26 : 0))

// The cells of a word whose numbers have the bit `size`.
#define LATER_CELLS(size) (~0U / ((1U << (size)) + 1))

// The words at `step` of 32 diagonals. A block that is off the plot was not stored.
INLINE void load_block(uint* block, global const uint4* words, WordStrip strip, int columns, int step,
                       int line) {
  const bool is_stored =
      step < strip.end_step && line >= strip.first_line && step + line >= -32 && step + line < columns;
#pragma unroll
  for (int four = 0; four < 8; ++four) {
    const uint4 loaded =
        is_stored ? words[four_of(strip, step, line) + (ulong)four * strip.blocks] : (uint4)(0);
    block[4 * four] = loaded.x;
    block[4 * four + 1] = loaded.y;
    block[4 * four + 2] = loaded.z;
    block[4 * four + 3] = loaded.w;
  }
}

// Makes words of 32 rows from those of 32 diagonals.
INLINE void transpose(uint* block) {
#pragma unroll
  for (int level = 4; level >= 0; --level) {
    const int size = 1 << level;
#pragma unroll
    for (int word = 0; word < 32; ++word) {
      if (word & size) continue;
      const uint first = block[word];
      block[word] = bitselect(first, block[word + size] >> size, LATER_CELLS(size));
      block[word + size] = bitselect(first << size, block[word + size], LATER_CELLS(size));
    }
  }
}

// Makes words of 32 columns, in the second half of `blocks`, from those of 64 diagonals.
INLINE void shear(uint* blocks) {
#pragma unroll
  for (int level = 4; level >= 0; --level) {
    const int size = 1 << level;
#pragma unroll
    for (int word = 63; word > 16; --word) {
      if (word > 32 - size) blocks[word] = bitselect(blocks[word], blocks[word - size], LATER_CELLS(size));
    }
  }
}

#define STORED_PARAMETERS                                                                   \
  global const uint4 *restrict words, WordStrip strip, int columns, int lines, int segment, \
      global Counter *counters, uint section, global Piece *pieces

// Lines count from the strip's first row, also if they are columns. Steps are diagonals along a row, and rows
// along a column. A piece has `segment` of them, in whole rounds.
INLINE void count_stored_lines(STORED_PARAMETERS, bool along_rows, local uint* tile,
                               local uint* short_lines) {
  const int item = get_local_id(0);
  const int group_line = strip.first_step + 2 * GROUP * (int)get_group_id(0);
  const Ints own_lines = group_line + item + (Ints)(0, GROUP);
  const int begin = (along_rows ? strip.first_line : strip.first_step) + (int)get_global_id(1) * segment;
  const int end =
      min(begin + segment, along_rows ? columns - group_line : min(strip.end_step, group_line + 2 * GROUP));
  // Past its end, a line is filled with ones. That keeps its last run open.
  const Ints ends = max(along_rows ? (Ints)(end) : min(own_lines, (Ints)(end)), (Ints)(begin));
  const int word = along_rows ? item % ROUND_WORDS : item / LINE_BLOCKS;
  const int line_block = along_rows ? item / ROUND_WORDS : item % LINE_BLOCKS;
  const int block_line = group_line + 32 * line_block;

  group_clear(short_lines, SHORT_SLOTS);
  Histograms histograms = {short_lines, counters + section};
  const WordLanes no_border = {(Words)(0)};
  Runs runs = {{(Words)(0)}, (Words)(0)};
  Words in_head = ~0U;
  Words head = 0;
  int first = begin;
  for (; first < end; first += 32 * ROUND_WORDS) {
    const int step = first + 32 * word;
    uint blocks[64];
    if (along_rows) {
      load_block(blocks + 32, words, strip, columns, block_line, step);
      transpose(blocks + 32);
    } else {
      load_block(blocks, words, strip, columns, step, block_line - step - 32);
      load_block(blocks + 32, words, strip, columns, step, block_line - step);
      shear(blocks);
    }
    group_barrier();
#pragma unroll
    for (int line = 0; line < 32; ++line)
      tile[word * TILE_PITCH(along_rows) + 33 * line_block + line] = blocks[32 + line];
    group_barrier();

    const bool is_filled = any(ends < first + 32 * ROUND_WORDS);
#pragma unroll 1
    for (int next = 0; next < ROUND_WORDS; ++next) {
      local const uint* own = tile + next * TILE_PITCH(along_rows);
      Words cells = (Words)(own[item + item / 32], own[item + GROUP + (item + GROUP) / 32]);
      if (is_filled || any_cell(in_head)) {
        cells |= cells_from(first + 32 * next, ends);
        const Words ones = clz(~cells) & in_head;
        head += ones;
        cells &= cells_from(0, as_int2(ones));
        in_head = as_uint2(ones == 32);
      }
      count_word(&histograms, &runs, cells, 32, first + 32 * next, &no_border, &no_border);
    }
  }

  const Words filled = as_uint2(first - ends);
  const WordLanes heads = {head & ~in_head};
  const WordLanes tails = {in_head != 0 ? WHOLE + head - filled
                                        : ((uint)first - runs.start.all - filled) & -(runs.previous & 1)};
  UNROLL_LANES
  for (int lane = 0; lane < 2; ++lane) {
    const int line = group_line - strip.first_step + item + lane * GROUP;
    const Piece piece = {heads.lane[lane], tails.lane[lane]};
    if (line < lines) pieces[get_global_id(1) * lines + line] = piece;
  }
  flush_histograms(&histograms);
}

GROUP_KERNEL void count_stored_rows(STORED_PARAMETERS) {
  local uint tile[ROUND_WORDS * TILE_PITCH(true)];
  local uint short_lines[SHORT_SLOTS];
  count_stored_lines(words, strip, columns, lines, segment, counters, section, pieces, true, tile,
                     short_lines);
}

GROUP_KERNEL void count_stored_columns(STORED_PARAMETERS) {
  local uint tile[ROUND_WORDS * TILE_PITCH(false)];
  local uint short_lines[SHORT_SLOTS];
  count_stored_lines(words, strip, columns, lines, segment, counters, section, pieces, false, tile,
                     short_lines);
}
