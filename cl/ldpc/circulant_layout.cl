// Where the numbers of a quasi-cyclic code lie, for ldpc/circulant_decode.cl. An item has the checks at its
// place in each row of blocks. lib/src/ldpc/circulant_plan.cpp makes the tables.
//
// Baked-in parameters:
//   GROUP                the size of a block
//   LENGTH, INFORMATION  the code's bits, and those before its parity bits
//   DEALT                as in lib/src/ldpc/circulants.hpp
//   STRIDE, SCRATCH      as in ldpc/decode.cl
//   ROWS, COLUMNS        of blocks
//   MAX_WEIGHT           the most blocks in a row
//   NEAR_HOMES           the columns whose totals are in local memory
//   WORDS                the words of an item's messages
//   UNROLLED             1 if each row is a kind of its own, and the messages stay in registers
//   EACH_KIND(DO)        DO(0) DO(1) and so on
//   KIND_TABLE, FLAG_TABLE, ROW_TABLE, BLOCK_TABLE, HOME_TABLE  the initialisers of the tables below

// Rows of one kind share their code, into which all of this is folded.
typedef struct {
  int weight;
  int first_flags;
} Kind;

// The flags of an edge of a kind. Memory holds only the LLR of a leaf or a stair, and not its total.
#define NEAR 1         // its totals are in local memory
#define LEAF 2         // its bits are in no other check
#define STAIR 4        // the one other check of each bit is the item's next, which has it as its first edge
#define FROM_STAIR 8   // that first edge
#define HEAVY_NEXT 16  // the next check of a stair is not light
#define HOLE 32        // the first check lacks its bit

typedef struct {
  int kind;
  int first_block;
  int first_pair;  // of words
  int turns;       // 0 if all items update their checks at once
  int waits;       // 1 if it needs what other items have written since the last barrier
  int early;       // 1 if it can be fetched while the row before is updated
} Row;

constant Kind kinds[] = {KIND_TABLE};
constant int edge_flags[] = {FLAG_TABLE};
constant Row rows[ROWS] = {ROW_TABLE};
// Each has its column's home in the upper half, and its shift in the lower.
constant uint blocks[] = {BLOCK_TABLE};
// The home of each column. The totals lie in the order of their homes.
constant int homes[COLUMNS] = {HOME_TABLE};

// The total of a bit that is not there. No sum of messages brings it down to their cap, or makes it overflow.
#define ABSENT (1 << 30)

typedef struct {
  local int* near;
  global int* far;  // has room for all totals
  global uint2* pairs;
  uint2* kept;
  local const ushort* offsets;  // for each shift, the bytes of a column before the item's bit
  global const uchar* turns;
  Correction correction;
  uint place;
  bool fresh;  // no message has been sent yet
} Frame;

// The weight is known. Loops that end there take far less time to compile than those of EACH_EDGE.
#define EACH_BLOCK(edge, kind) _Pragma("unroll") for (int edge = 0; edge < kinds[kind].weight; ++edge)

INLINE bool has_flag(int kind, int edge, int flag) {
  return (edge_flags[kinds[kind].first_flags + edge] & flag) != 0;
}

INLINE bool is_hole(Frame frame, int kind, int edge) {
  return has_flag(kind, edge, HOLE) && frame.place == 0;
}

INLINE int home_of(int row, int edge) { return blocks[rows[row].first_block + edge] >> 16; }

INLINE uint offset_of(Frame frame, int row, int edge) {
  const uint shift = blocks[rows[row].first_block + edge] & 0xffff;
  // Of unrolled code, compilers would compute all offsets before the first iteration, and run out of
  // registers.
  if (UNROLLED) return shift == 0 ? 4 * frame.place : frame.offsets[shift];
  return min(4 * (frame.place + shift), 4 * (frame.place + shift - GROUP));
}

INLINE local int* near_total(Frame frame, int home, uint offset) {
  return (local int*)((local char*)(frame.near + home * GROUP) + offset);
}

INLINE global int* far_total(Frame frame, int home, uint offset) {
  if (UNROLLED) return (global int*)((global char*)frame.far + offset) + home * GROUP;
  return (global int*)((global char*)frame.far + (offset + 4 * GROUP * home));
}

INLINE int read_total(Frame frame, int home, uint offset) {
  return home < NEAR_HOMES ? *near_total(frame, home, offset) : *far_total(frame, home, offset);
}

INLINE void write_total(Frame frame, int home, uint offset, int total) {
  if (home < NEAR_HOMES) {
    *near_total(frame, home, offset) = total;
  } else {
    *far_total(frame, home, offset) = total;
  }
}

INLINE uint2 read_pair(Frame frame, int pair) {
  if (UNROLLED) return frame.kept[pair];
  return frame.fresh ? (uint2)0 : frame.pairs[pair * GROUP];
}

INLINE void write_pair(Frame frame, int pair, uint low, uint high) {
  if (UNROLLED) {
    frame.kept[pair] = (uint2)(low, high);
  } else {
    frame.pairs[pair * GROUP] = (uint2)(low, high);
  }
}
