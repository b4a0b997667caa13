// Vectors with a lane for each line of a work item. In a word of 32 cells, the first is the highest bit.
//
// Baked-in parameters:
//   LANES  2, 4, 8 or 16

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

constant int lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

INLINE uint merge_lanes2(uint2 words) { return words.x | words.y; }
INLINE uint merge_lanes4(uint4 words) { return merge_lanes2(words.lo | words.hi); }
INLINE uint merge_lanes8(uint8 words) { return merge_lanes4(words.lo | words.hi); }
INLINE uint merge_lanes16(uint16 words) { return merge_lanes8(words.lo | words.hi); }

INLINE bool any_cell(Words cells) { return WIDE(merge_lanes)(cells) != 0; }

// The cells of the word at `step` whose steps are `first` or later.
INLINE Words cells_from(int step, Ints first) {
  const Ints skipped = max(first - step, (Ints)(0));
  // A shift takes its count modulo 32.
  return (Words)(~0U) >> WIDE(as_uint)(skipped) & WIDE(as_uint)(skipped < 32);
}

// The cells of a word from `first` on whose columns are before `end`.
INLINE uint cells_before(int first, int end) {
  return end - first >= 32 ? ~0U : ~(~0U >> max(end - first, 0));
}

// Removes the first cell from a word that has one, and returns its number.
INLINE int take_first(uint* cells) {
  const int cell = (int)clz(*cells);
  *cells &= ~(FIRST_CELL >> cell);
  return cell;
}

INLINE uint sum_lanes2(uint2 counts) { return counts.x + counts.y; }
INLINE uint sum_lanes4(uint4 counts) { return sum_lanes2(counts.lo + counts.hi); }
INLINE uint sum_lanes8(uint8 counts) { return sum_lanes4(counts.lo + counts.hi); }
INLINE uint sum_lanes16(uint16 counts) { return sum_lanes8(counts.lo + counts.hi); }

// The counts are added in both halves of a word. For AVX-512, LLVM 15 may never finish compiling a sum of
// lanes that it knows to be below 256.
INLINE uint count_cells(Words cells) { return WIDE(sum_lanes)(popcount(cells) * 0x10001U) >> 16; }

INLINE float least_lane2(float2 numbers) { return min(numbers.x, numbers.y); }
INLINE float least_lane4(float4 numbers) { return least_lane2(min(numbers.lo, numbers.hi)); }
INLINE float least_lane8(float8 numbers) { return least_lane4(min(numbers.lo, numbers.hi)); }
INLINE float least_lane16(float16 numbers) { return least_lane8(min(numbers.lo, numbers.hi)); }

typedef struct {
  int lane;
  int cell;
  Words mask;
} LaneCell;

// Removes a cell from words that have one. Taking all lanes in one loop keeps a GPU's items from waiting for
// each other lane by lane.
INLINE LaneCell take_lane_cell(Words* cells) {
  const WordLanes words = {*cells};
  int lane = 0;
  uint word = words.lane[0];
#pragma unroll
  for (int next = 1; next < LANES; ++next) {
    lane = word == 0 ? next : lane;
    word = word == 0 ? words.lane[next] : word;
  }
  const LaneCell taken = {lane, clz(word),
                          WIDE(as_uint)(WIDE(vload)(0, lane_numbers) == lane) & FIRST_CELL >> clz(word)};
  *cells ^= taken.mask;
  return taken;
}
