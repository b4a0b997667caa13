// Layered min-sum for a quasi-cyclic code, with the results of ldpc/decode.cl. A work group decodes a frame,
// and each item updates the check at its place in one row of blocks after another.
// lib/src/ldpc/circulant_plan.cpp makes the tables.
//
// Baked-in parameters:
//   GROUP                the size of a block
//   LENGTH, INFORMATION  the code's bits, and those before its parity bits
//   DEALT                as in lib/src/ldpc/circulants.hpp
//   STRIDE, SCRATCH      as in ldpc/decode.cl
//   ROWS, COLUMNS        of blocks
//   NEAR_HOMES           the columns whose totals are in local memory
//   WORDS                the words of an item's messages
//   UNROLLED             1 if each row is a kind of its own, and the messages stay in registers
//   EACH_KIND(DO)        DO(0) DO(1) and so on
//   KIND_TABLE and the like  the initialisers of the tables below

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

// All that a check has sent. Bit e of a mask is for the edge e.
typedef struct {
  int usual;
  int for_least;
  uint negative;
  uint not_least;
} Messages;

// A magnitude has 23 bits, so the mask of a check up to this weight fits beside it.
#define MASK_BITS 9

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

// What a check needs from global memory, and where its bits are.
typedef struct {
  uint4 words;
  uint4 next_words;
  uint offsets[MAX_WEIGHT];
  int totals[MAX_WEIGHT];
} Fetched;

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

INLINE bool is_light(int kind) { return kinds[kind].weight <= MASK_BITS; }

INLINE uint4 read_words(Frame frame, int row, bool light) {
  const int pair = rows[row].first_pair;
  return (uint4)(read_pair(frame, pair), light ? (uint2)0 : read_pair(frame, pair + 1));
}

// The two words of a light check are laid out differently, or else compilers would unpack for each edge.
INLINE void write_messages(Frame frame, int kind, int row, Messages sent) {
  const int pair = rows[row].first_pair;
  if (is_light(kind)) {
    write_pair(frame, pair, ((uint)sent.usual << MASK_BITS) + sent.negative,
               (sent.not_least << (32 - MASK_BITS)) + sent.for_least);
  } else {
    write_pair(frame, pair, sent.usual, sent.for_least);
    write_pair(frame, pair + 1, sent.negative, sent.not_least);
  }
}

INLINE Messages unpacked(uint4 words, bool light) {
  const Messages from_two = {words.x >> MASK_BITS, words.y & UINT_MAX >> MASK_BITS, words.x,
                             words.y >> (32 - MASK_BITS)};
  const Messages from_four = {words.x, words.y, words.z, words.w};
  return light ? from_two : from_four;
}

INLINE int magnitude_on(Messages sent, int edge) {
  return (sent.not_least & 1U << edge) != 0 ? sent.usual : sent.for_least;
}

INLINE int with_sign_on(Messages sent, int edge, int magnitude) {
  return (sent.negative & 1U << edge) != 0 ? -magnitude : magnitude;
}

INLINE int message_on(uint4 words, bool light, int edge) {
  return with_sign_on(unpacked(words, light), edge, magnitude_on(unpacked(words, light), edge));
}

// Adds its message to each input. Products take the place of selections, since a GPU's units for logic are
// the busiest here.
INLINE Messages send(int* inputs, int kind, Correction correction) {
  int least = INT_MAX;
  int second = INT_MAX;
  int parity = 0;
  EACH_BLOCK(edge, kind) {
    second = smaller(second, larger(least, magnitude_of(inputs[edge])));
    least = smaller(least, magnitude_of(inputs[edge]));
    parity ^= inputs[edge];
  }
  Messages sent = {corrected(smaller(least, correction.cap), correction),
                   corrected(smaller(second, correction.cap), correction), 0, 0};
  const int sign = parity >> 31 | 1;
  const int base = sign * sent.for_least;
  const int rise = sign * sent.usual - base;
  uint minus_mask = 0;
  EACH_BLOCK(index, kind) {
    const int edge = kinds[kind].weight - 1 - index;
    const int minus = inputs[edge] >> 31;
    const int own_sign = 2 * minus + 1;
    // A heavy check has no registers in which to keep the magnitudes.
    const int magnitude = is_light(kind) ? magnitude_of(inputs[edge]) : own_sign * inputs[edge];
    const int is_above = smaller(magnitude - least, 1);
    sent.not_least = 2 * sent.not_least + is_above;
    minus_mask = 2 * minus_mask + minus;
    inputs[edge] += own_sign * (base + is_above * rise);
  }
  sent.negative = -minus_mask ^ (parity >> 31 & UINT_MAX >> (32 - kinds[kind].weight));
  return sent;
}

INLINE uint turn_in(Frame frame, int row) { return rows[row].turns > 0 ? frame.turns[row * GROUP] : 0; }

#define EACH_TURN(turn, row) \
  _Pragma("unroll 1") for (uint turn = 0; turn < (uint)larger(rows[row].turns, 1); ++turn)

INLINE void fetch(Frame frame, int kind, int row, Fetched* fetched) {
  fetched->words = read_words(frame, row, is_light(kind));
  EACH_BLOCK(edge, kind) {
    const uint offset = offset_of(frame, row, edge);
    fetched->offsets[edge] = offset;
    fetched->totals[edge] =
        has_flag(kind, edge, NEAR | FROM_STAIR) ? 0 : *far_total(frame, home_of(row, edge), offset);
    if (has_flag(kind, edge, STAIR))
      fetched->next_words = read_words(frame, row + 1, !has_flag(kind, edge, HEAVY_NEXT));
  }
}

// `carry` is what the bit of a stair sends to the next check.
INLINE void update_check(Frame frame, int kind, int row, const Fetched* fetched, int* carry) {
  const Messages before = unpacked(fetched->words, is_light(kind));
  uint offsets[MAX_WEIGHT];
  int totals[MAX_WEIGHT];
  int magnitudes[MAX_WEIGHT];
  EACH_BLOCK(edge, kind) {
    // The offsets of a heavy check would hold too many registers if they were fetched early.
    offsets[edge] = is_light(kind) || !UNROLLED ? fetched->offsets[edge] : offset_of(frame, row, edge);
    totals[edge] = has_flag(kind, edge, FROM_STAIR) ? *carry : fetched->totals[edge];
    if (has_flag(kind, edge, NEAR)) totals[edge] = *near_total(frame, home_of(row, edge), offsets[edge]);
    magnitudes[edge] = magnitude_on(before, edge);
  }
  // With a loop for each mask, NVIDIA's compiler tests all its bits at once.
  int from_next = 0;
  EACH_BLOCK(edge, kind) {
    if (has_flag(kind, edge, STAIR)) {
      from_next = message_on(fetched->next_words, !has_flag(kind, edge, HEAVY_NEXT), 0);
      totals[edge] += from_next;
    } else if (!has_flag(kind, edge, LEAF | FROM_STAIR)) {
      totals[edge] -= with_sign_on(before, edge, magnitudes[edge]);
    }
    if (is_hole(frame, kind, edge)) totals[edge] = ABSENT;
  }
  write_messages(frame, kind, row, send(totals, kind, frame.correction));
  EACH_BLOCK(edge, kind) {
    if (has_flag(kind, edge, STAIR)) *carry = totals[edge] - from_next;
    if (has_flag(kind, edge, LEAF | STAIR | FROM_STAIR) || is_hole(frame, kind, edge)) continue;
    if (has_flag(kind, edge, NEAR)) {
      *near_total(frame, home_of(row, edge), offsets[edge]) = totals[edge];
    } else {
      *far_total(frame, home_of(row, edge), offsets[edge]) = totals[edge];
    }
  }
}

#if UNROLLED

// The messages leave registers for few groups, so each fetches early what it can. `next` holds that for this
// row, and then for the next.
INLINE void update_row(Frame frame, int row, Fetched* next, int* carry) {
  Fetched own = *next;
  const uint own_turn = turn_in(frame, row);
  if (rows[row].waits) totals_barrier();
  if (row + 1 < ROWS && rows[row + 1].early) fetch(frame, row + 1, row + 1, next);
  EACH_TURN(turn, row) {
    if (turn > 0) totals_barrier();
    if (turn == own_turn) {
      if (!rows[row].early) fetch(frame, row, row, &own);
      update_check(frame, row, row, &own, carry);
    }
  }
}

INLINE void iterate(Frame frame) {
  Fetched next = {0};
  int carry = 0;
#define UPDATE(row) update_row(frame, row, &next, &carry);
  EACH_KIND(UPDATE)
  totals_barrier();
}

#else

INLINE void fetch_and_update(Frame frame, int kind, int row, int* carry) {
  Fetched fetched;
  fetch(frame, kind, row, &fetched);
  update_check(frame, kind, row, &fetched, carry);
}

INLINE void iterate(Frame frame) {
  int carry = 0;
  for (int row = 0; row < ROWS; ++row) {
    const uint own_turn = turn_in(frame, row);
    EACH_TURN(turn, row) {
      if (turn > 0 || rows[row].waits) totals_barrier();
#define UPDATE(number)                            \
  case number:                                    \
    fetch_and_update(frame, number, row, &carry); \
    break;
      if (turn == own_turn) {
        switch (rows[row].kind) { EACH_KIND(UPDATE) }
      }
    }
  }
  totals_barrier();
}

#endif

INLINE bool has_check(Frame frame, int row) { return row + 1 < ROWS || turn_in(frame, row) != UCHAR_MAX; }

// Not for the edge that comes from a stair.
INLINE int posterior(Frame frame, int kind, int row, int edge) {
  const uint offset = offset_of(frame, row, edge);
  if (has_flag(kind, edge, NEAR)) return *near_total(frame, home_of(row, edge), offset);
  int total = *far_total(frame, home_of(row, edge), offset);
  if (has_flag(kind, edge, LEAF | STAIR))
    total += message_on(read_words(frame, row, is_light(kind)), is_light(kind), edge);
  const bool next_is_light = !has_flag(kind, edge, HEAVY_NEXT);
  if (has_flag(kind, edge, STAIR))
    total += message_on(read_words(frame, row + 1, next_is_light), next_is_light, 0);
  return total;
}

// Negative if the check's parity is odd, or one of its bits is undecided. `carry` is the total of a stair's
// bit.
INLINE int check_fails(Frame frame, int kind, int row, int* carry) {
  int parity = 0;
  uint least = 1;
  EACH_BLOCK(edge, kind) {
    const int total = is_hole(frame, kind, edge)         ? ABSENT
                      : has_flag(kind, edge, FROM_STAIR) ? *carry
                                                         : posterior(frame, kind, row, edge);
    if (has_flag(kind, edge, STAIR)) *carry = total;
    parity ^= total;
    least = min(least, (uint)total);
  }
  return has_check(frame, row) ? parity | ((int)least - 1) : 0;
}

// Mostly the first few rows tell.
#define VOTES_AFTER(row) (row == 0 || row == 7)

INLINE bool any_fails(Frame frame, local uint* boxes, uint* ballot) {
  int failing = 0;
  int carry = 0;
#if UNROLLED
#define TEST(row)                                  \
  failing |= check_fails(frame, row, row, &carry); \
  if (VOTES_AFTER(row) && vote(failing, boxes, ballot) < 0) return true;
  EACH_KIND(TEST)
#else
#define TEST(number)                                    \
  case number:                                          \
    failing |= check_fails(frame, number, row, &carry); \
    break;
  for (int row = 0; row < ROWS; ++row) {
    switch (rows[row].kind) { EACH_KIND(TEST) }
    if (VOTES_AFTER(row) && vote(failing, boxes, ballot) < 0) return true;
  }
#endif
  return vote(failing, boxes, ballot) < 0;
}

INLINE void complete_row(Frame frame, int kind, int row) {
  EACH_BLOCK(edge, kind) {
    if (has_flag(kind, edge, LEAF | STAIR) && has_check(frame, row))
      *far_total(frame, home_of(row, edge), offset_of(frame, row, edge)) = posterior(frame, kind, row, edge);
  }
}

// Turns the LLRs of leaves and stairs, which are parity bits, into their totals.
INLINE void complete(Frame frame) {
#if UNROLLED
#define COMPLETE(row) complete_row(frame, row, row);
  EACH_KIND(COMPLETE)
#else
#define COMPLETE(number)              \
  case number:                        \
    complete_row(frame, number, row); \
    break;
  for (int row = 0; row < ROWS; ++row) {
    switch (rows[row].kind) { EACH_KIND(COMPLETE) }
  }
#endif
  totals_barrier();
}

#define FIRST_PARITY (COLUMNS - ROWS)

// The bit at the item's place of a column, or LENGTH or more if there is none.
INLINE uint bit_at(Frame frame, int column) {
  const int parity = column - FIRST_PARITY;
  const uint place = frame.place % GROUP;  // which lets most tests of the result fold away
  const uint bit = column * GROUP + place;
  return parity >= 0 ? INFORMATION + (DEALT ? place * ROWS + parity : parity * GROUP + place)
                     : (bit < INFORMATION ? bit : LENGTH);
}

// Each wait for global memory is long, so a bunch of columns is read before any is used.
#if UNROLLED
#define BUNCH 68
#define EACH_BUNCH(first, begin, end) _Pragma("unroll") for (int first = begin; first < end; first += BUNCH)
#else
#define BUNCH 8
#define EACH_BUNCH(first, begin, end) _Pragma("unroll 1") for (int first = begin; first < end; first += BUNCH)
#endif
#define EACH_IN_BUNCH(index) _Pragma("unroll") for (int index = 0; index < BUNCH; ++index)

// Past the end, it is that of any bit.
INLINE int received_at(Frame frame, global const int* received, int column) {
  return received[min(bit_at(frame, column), (uint)LENGTH - 1)];
}

INLINE void receive(Frame frame, global const int* received) {
  EACH_BUNCH(first, 0, COLUMNS) {
    int values[BUNCH];
    EACH_IN_BUNCH(index) values[index] = received_at(frame, received, first + index);
    EACH_IN_BUNCH(index) {
      const int total = bit_at(frame, first + index) < LENGTH ? values[index] >> 2 : ABSENT;
      if (first + index < COLUMNS) write_total(frame, homes[first + index], 4 * frame.place, total);
    }
  }
}

// The item's errors in the columns from `begin` to before `end`.
INLINE int count_errors(Frame frame, global const int* received, int begin, int end) {
  int errors = 0;
  EACH_BUNCH(first, begin, end) {
    int values[BUNCH];
    int totals[BUNCH];
    EACH_IN_BUNCH(index) {
      values[index] = received_at(frame, received, first + index);
      totals[index] = read_total(frame, homes[smaller(first + index, end - 1)], 4 * frame.place);
    }
    EACH_IN_BUNCH(index) {
      if (first + index < end && bit_at(frame, first + index) < LENGTH)
        errors += counted_error(values[index], totals[index]);
    }
  }
  return errors;
}

INLINE void hand_back(Frame frame, global int* received) {
#pragma unroll 1
  for (int column = 0; column < COLUMNS; ++column) {
    const uint bit = bit_at(frame, column);
    if (bit < LENGTH) received[bit] = read_total(frame, homes[column], 4 * frame.place);
  }
}

#define KEPT_PAIRS (UNROLLED ? WORDS / 2 : 0)

// Between launches, the scratch memory holds what was in local memory and in registers.
INLINE void save(Frame frame) {
#pragma unroll 1
  for (int home = 0; home < NEAR_HOMES; ++home)
    *far_total(frame, home, 4 * frame.place) = *near_total(frame, home, 4 * frame.place);
#pragma unroll
  for (int pair = 0; pair < KEPT_PAIRS; ++pair) frame.pairs[pair * GROUP] = frame.kept[pair];
}

INLINE void restore(Frame frame) {
#pragma unroll 1
  for (int home = 0; home < NEAR_HOMES; ++home)
    *near_total(frame, home, 4 * frame.place) = *far_total(frame, home, 4 * frame.place);
#pragma unroll
  for (int pair = 0; pair < KEPT_PAIRS; ++pair) frame.kept[pair] = frame.pairs[pair * GROUP];
}

// `turns` holds that of the check at each place of each row, and UCHAR_MAX where there is none.
GROUP_KERNEL void decode(Launch launch, global const float* restrict addends, global int* restrict frames,
                         global int* restrict scratch, global Outcome* restrict outcomes,
                         global uint* restrict unfinished, global const uchar* restrict turns) {
  local uint counters[3];  // two ballot boxes and the errors
  local int near[NEAR_HOMES * GROUP + 1];
  local ushort offsets[UNROLLED ? 2 * GROUP : 1];
  uint2 kept[KEPT_PAIRS + 1];
  global int* received = frames + get_group_id(0) * STRIDE;
  outcomes += get_group_id(0);
  Frame frame;
  frame.place = get_local_id(0);
  frame.near = near;
  frame.far = scratch + get_group_id(0) * SCRATCH;
  frame.pairs = (global uint2*)(frame.far + SCRATCH - WORDS * GROUP) + frame.place;
  frame.kept = kept;
  frame.offsets = offsets + UNROLLED * frame.place;
  frame.turns = turns + frame.place;
  frame.correction.addend = addends[launch.own_addends * get_group_id(0)];
  frame.correction.factor = launch.factor;
  frame.correction.cap = launch.cap;
  frame.fresh = true;

  if (frame.place < 3) counters[frame.place] = 0;
  if (UNROLLED) offsets[frame.place] = offsets[GROUP + frame.place] = 4 * frame.place;
  uint iterations = 0;
  if (launch.first_iteration == 0) {
    receive(frame, received);
#pragma unroll
    for (int pair = 0; pair < KEPT_PAIRS; ++pair) kept[pair] = (uint2)0;
  } else {
    restore(frame);
    iterations = outcomes->iterations;
  }
  totals_barrier();

  uint ballot = 0;
  bool failing = true;
  for (uint iteration = launch.first_iteration;; ++iteration, ++iterations) {
    frame.fresh = iterations == 0;
    const bool is_end = iteration == launch.end_iteration;
    if (launch.early_stop || is_end) failing = any_fails(frame, counters, &ballot);
    if (is_end || !failing) break;
    iterate(frame);
  }

  int errors = 0;
  if (launch.is_last) {
    if (launch.keep_totals || launch.counted_end > INFORMATION) complete(frame);
    if (launch.keep_totals) {
      hand_back(frame, received);
    } else {
      errors = count_errors(frame, received, 0, FIRST_PARITY);
      if (launch.counted_end > INFORMATION) errors += count_errors(frame, received, FIRST_PARITY, COLUMNS);
      errors = group_sum(errors, counters + 2);
    }
  } else {
    save(frame);
    if (frame.place == 0 && (failing || !launch.early_stop)) atomic_or(unfinished, 1);
  }
  if (frame.place == 0) store_outcomes(outcomes, errors, iterations, failing);
}
