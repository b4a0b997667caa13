// The words of a diagonal walk, kept for a strip of rows so that the verticals need no distances.
// Baked-in parameters: none.

// Mirrors WordStrip in layout.hpp. `first_step` and `first_line` are multiples of 32.
typedef struct {
  int first_step;
  int end_step;
  int first_line;
  int blocks;  // of 32 diagonals
} WordStrip;

// In fours of words. Items that take a block each read neighbouring fours.
INLINE ulong four_of(WordStrip strip, int step, int line) {
  const int offset = line - strip.first_line;
  return (ulong)((step - strip.first_step) / 4 + (offset >> 2 & 7)) * strip.blocks + (offset >> 5);
}

// Of the lines from `line` on.
INLINE void store_words(global uint2* words, WordStrip strip, int step, int line, Words cells) {
  const WordLanes lanes = {cells};
  if (line < strip.first_line || line >= strip.first_line + 32 * strip.blocks || step >= strip.end_step)
    return;
#pragma unroll
  for (int lane = 0; lane < LANES; lane += 2) {
    words[2 * four_of(strip, step, line + lane) + ((line + lane) >> 1 & 1)] =
        (uint2)(lanes.lane[lane], lanes.lane[lane + 1]);
  }
}
