// What both decoders share: how a work group tells whether its frames are done, and what became of them.
//
// Baked-in parameters:
//   LOCAL_TOTALS  1 if all the bits' totals are in local memory, 0 if some are in the scratch memory

INLINE void totals_barrier() {
#if GROUP > 1
  barrier(LOCAL_TOTALS ? CLK_LOCAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// Negative if any item's value is. Ballots count from 1 and take turns at two boxes, so one barrier is
// enough.
INLINE ints vote(ints value, local uint* boxes, uint* ballot) {
#if GROUP > 1
  ++*ballot;
  if (value < 0) boxes[*ballot & 1] = *ballot;
  totals_barrier();
  value = boxes[*ballot & 1] == *ballot ? -1 : 0;
#endif
  return value;
}

// 1 or 0. An undecided bit is an error.
INLINE ints counted_error(ints received, ints total) {
  const ints for_sent = (received & SENT_ONE) != 0 ? -total : total;
  return ((for_sent - 1) >> 31) & ((received & COUNTED) >> 1);
}

// `sum` starts at 0.
INLINE ints group_sum(ints value, local uint* sum) {
#if GROUP > 1
  if (value != 0) atomic_add(sum, (uint)value);
  group_barrier();
  value = *sum;
#endif
  return value;
}

INLINE void store_outcomes(global Outcome* outcomes, ints errors, ints iterations, ints failing) {
  int lanes[3][LANES];
  STORE_LANES(errors, lanes[0]);
  STORE_LANES(iterations, lanes[1]);
  STORE_LANES(failing, lanes[2]);
  for (int lane = 0; lane < LANES; ++lane) {
    outcomes[lane].bit_errors = lanes[0][lane];
    outcomes[lane].iterations = lanes[1][lane];
    outcomes[lane].converged = lanes[2][lane] == 0;
  }
}

INLINE ints load_iterations(global const Outcome* outcomes) {
  int lanes[LANES];
  for (int lane = 0; lane < LANES; ++lane) lanes[lane] = outcomes[lane].iterations;
  return LOAD_LANES(lanes);
}

// As in lib/src/ldpc/device_decoder.cpp.
typedef struct {
  uint layers;
  uint first_iteration;
  uint end_iteration;
  uint is_last;  // if not, the totals are saved for the next launch, and `unfinished` tells if one is needed
  uint early_stop;
  uint keep_totals;  // the posterior LLRs replace what was received
  uint own_addends;  // 1 if each frame has its own addend, 0 if all have the first pack's
  uint counted_end;  // no bit from here on is COUNTED
  int cap;
  float factor;
} Launch;
