// The passes through the rows of blocks, which update the checks or test them.
//
// Baked-in parameters: none beyond those of ldpc/circulant_layout.cl.

// What a check needs from global memory, and where its bits are.
typedef struct {
  uint4 words;
  uint4 next_words;
  uint offsets[MAX_WEIGHT];
  int totals[MAX_WEIGHT];
} Fetched;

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
}
