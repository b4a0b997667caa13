// Layered min-sum for a quasi-cyclic code, with the results of ldpc/decode.cl. A work group takes one frame
// through the iterations of a launch, and counts the errors.
//
// Baked-in parameters: none beyond those of ldpc/circulant_layout.cl.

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
#define BUNCH (COLUMNS < 68 ? COLUMNS : 68)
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

  const bool counts_parity = launch.counted_end > INFORMATION;
  if (launch.is_last && (launch.keep_totals || counts_parity)) complete(frame);
  totals_barrier();
  int errors = 0;
  if (!launch.is_last) {
    save(frame);
  } else if (launch.keep_totals) {
    hand_back(frame, received);
  } else {
    errors = count_errors(frame, received, 0, FIRST_PARITY);
    if (counts_parity) errors += count_errors(frame, received, FIRST_PARITY, COLUMNS);
  }
  errors = group_sum(errors, counters + 2);
  if (frame.place != 0) return;
  store_outcomes(outcomes, errors, iterations, failing);
  if (!launch.is_last && (failing || !launch.early_stop)) atomic_or(unfinished, 1);
}
