// Belief propagation. A work group takes one pack of frames through the iterations of a launch, and
// counts the errors.
//
// Baked-in parameters:
//   LENGTH, EDGES    the code's bits, and the ones of its matrix
//   STRIDE           vectors from one pack of LLRs to the next
//   SCRATCH          vectors of scratch memory for each pack
//   BIT_INDEX        ushort or uint
//   KINDS            how many weights the checks have
//   KIND_TABLE       the initialiser of `kinds`
//   UNROLL_KINDS     1 if each kind gets code of its own
//   LAYERED          1, or 0 for flooding
//   SECOND_TOTALS    1 if flooding adds up the next totals beside the present ones, 0 if afterwards

// The checks of one weight, sorted by layer.
typedef struct {
  int weight;
  uint checks;
  uint first_edge;
} Kind;

constant Kind kinds[KINDS] = {KIND_TABLE};

#if UNROLL_KINDS
#define EACH_KIND(kind) _Pragma("unroll") for (int kind = 0; kind < KINDS; ++kind)
#else
#define EACH_KIND(kind) for (int kind = 0; kind < KINDS; ++kind)
#endif

// The group's items share the indices from `first` to before `end`.
#define SHARE(index, first, end) for (uint index = (first) + get_local_id(0); index < (end); index += GROUP)

#if LOCAL_TOTALS
#define TOTALS local
#else
#define TOTALS global
#endif

typedef struct {
  global const BIT_INDEX* bits;  // of each edge
  global const ints* received;
  global ints* messages;  // from check to bit, of each edge
  TOTALS ints* totals;    // of each bit: its LLR from the channel plus all messages to it
  TOTALS ints* next_totals;
  Correction correction;
  ints active;  // all ones in the lanes that are still being decoded; the totals of the others stay
  bool fresh;   // no message has been sent yet
} Pack;

// Neighbouring items read neighbouring edges, and a lone item reads one edge after another.
INLINE uint edge_at(int kind, uint check, int edge) {
  return kinds[kind].first_edge +
         (GROUP == 1 ? check * kinds[kind].weight + edge : edge * kinds[kind].checks + check);
}

INLINE void add_to_total(TOTALS ints* total, ints message) {
#if GROUP == 1
  *total += message;
#else
  atomic_add(total, message);
#endif
}

// Whether a lane is negative.
INLINE bool any_lane(ints lanes) {
#if LANES == 1
  return lanes < 0;
#else
  const int4 four = lanes.lo | lanes.hi;
  return (four.x | four.y | four.z | four.w) < 0;
#endif
}

// A group of several items has one frame, and ends when that is done.
INLINE ints if_active(const Pack* pack, ints value, ints otherwise) {
  return LANES == 1 ? value : (value & pack->active) | (otherwise & ~pack->active);
}

INLINE void update_check(const Pack* pack, int kind, uint check) {
  const int weight = kinds[kind].weight;
  uint bits[MAX_WEIGHT];
  ints totals[MAX_WEIGHT];
  ints inputs[MAX_WEIGHT];
  ints magnitudes[MAX_WEIGHT];
  ints signs = 0;
  EACH_EDGE(edge, weight) {
    bits[edge] = pack->bits[edge_at(kind, check, edge)];
    totals[edge] = pack->totals[bits[edge]];
    inputs[edge] = totals[edge] - (pack->fresh ? (ints)0 : pack->messages[edge_at(kind, check, edge)]);
    signs ^= inputs[edge];
  }
  find_magnitudes(inputs, magnitudes, weight, pack->correction);
  EACH_EDGE(edge, weight) {
    const ints message = (signs ^ inputs[edge]) < 0 ? -magnitudes[edge] : magnitudes[edge];
    pack->messages[edge_at(kind, check, edge)] = message;
    if (LAYERED) pack->totals[bits[edge]] = if_active(pack, inputs[edge] + message, totals[edge]);
    if (SECOND_TOTALS) add_to_total(pack->next_totals + bits[edge], message);
  }
}

INLINE void iterate_layers(const Pack* pack, global const uint* layer_starts, uint layers) {
  for (uint layer = 0; layer < layers; ++layer) {
    global const uint* starts = layer_starts + layer * KINDS;
    EACH_KIND(kind) { SHARE(check, starts[kind], starts[KINDS + kind]) update_check(pack, kind, check); }
    totals_barrier();
  }
}

INLINE void iterate_flooding(const Pack* pack) {
  EACH_KIND(kind) { SHARE(check, 0, kinds[kind].checks) update_check(pack, kind, check); }
  totals_barrier();
#if SECOND_TOTALS
  SHARE(bit, 0, LENGTH) {
    pack->totals[bit] = if_active(pack, pack->next_totals[bit], pack->totals[bit]);
    pack->next_totals[bit] = pack->received[bit] >> 2;
  }
#else
  SHARE(bit, 0, LENGTH) pack->totals[bit] = pack->received[bit] >> 2;
  totals_barrier();
  EACH_KIND(kind) {
    SHARE(check, 0, kinds[kind].checks) {
      uint bits[MAX_WEIGHT];
      ints messages[MAX_WEIGHT];
      EACH_EDGE(edge, kinds[kind].weight) {
        bits[edge] = pack->bits[edge_at(kind, check, edge)];
        messages[edge] = pack->messages[edge_at(kind, check, edge)];
      }
      EACH_EDGE(edge, kinds[kind].weight) add_to_total(pack->totals + bits[edge], messages[edge]);
    }
  }
#endif
  totals_barrier();
}

// Negative in the lanes whose parity is odd, or in which a bit is undecided.
INLINE ints check_fails(const Pack* pack, int kind, uint check) {
  ints parity = 0;
  ints undecided = 0;
  EACH_EDGE(edge, kinds[kind].weight) {
    const ints total = pack->totals[pack->bits[edge_at(kind, check, edge)]];
    parity ^= total;
    undecided |= (total - 1) & ~total;
  }
  return parity | undecided;
}

// All ones in the lanes that fail a check. Mostly the first few checks tell.
INLINE ints find_failing(const Pack* pack, local uint* boxes, uint* ballot) {
  ints failing = 0;
#if GROUP > 1
  if (get_local_id(0) < kinds[0].checks) failing = check_fails(pack, 0, get_local_id(0));
  failing = vote(failing, boxes, ballot);
#endif
  EACH_KIND(kind) {
    uint check = get_local_id(0) + (GROUP > 1 && kind == 0 ? GROUP : 0);
    for (; check < kinds[kind].checks && any_lane(pack->active & ~failing); check += GROUP) {
      failing |= check_fails(pack, kind, check);
    }
  }
  return vote(failing, boxes, ballot) >> 31;
}

INLINE ints count_errors(const Pack* pack, local uint* sum) {
  ints errors = 0;
  SHARE(bit, 0, LENGTH) errors += counted_error(pack->received[bit], pack->totals[bit]);
  return group_sum(errors, sum);
}

GROUP_KERNEL void decode(Launch launch, global const floats* restrict addends, global ints* restrict frames,
                         global ints* restrict scratch, global Outcome* restrict outcomes,
                         global uint* restrict unfinished, global const BIT_INDEX* restrict bits,
                         global const uint* restrict layer_starts) {
  local uint counters[3];  // two ballot boxes and the errors
  global ints* received = frames + get_group_id(0) * STRIDE;
  Pack pack;
  pack.bits = bits;
  pack.received = received;
  pack.messages = scratch + get_group_id(0) * SCRATCH;
  global ints* saved = pack.messages + EDGES;
  outcomes += get_group_id(0) * LANES;
#if LOCAL_TOTALS
  local ints totals[LENGTH * (1 + SECOND_TOTALS)];
  pack.totals = totals;
#else
  pack.totals = saved;
#endif
  pack.next_totals = pack.totals + LENGTH * SECOND_TOTALS;
  pack.correction.addend = addends[launch.own_addends * get_group_id(0)];
  pack.correction.factor = launch.factor;
  pack.correction.cap = launch.cap;
  pack.active = -1;

  SHARE(index, 0, 3) counters[index] = 0;
  SHARE(bit, 0, LENGTH) {
    pack.totals[bit] = launch.first_iteration > 0 ? saved[bit] : received[bit] >> 2;
    if (SECOND_TOTALS) pack.next_totals[bit] = received[bit] >> 2;
  }
  totals_barrier();

  uint ballot = 0;
  ints iterations = 0;
  if (launch.first_iteration > 0 && get_local_id(0) == 0) iterations = load_iterations(outcomes);
  ints failing;
  for (uint iteration = launch.first_iteration;; ++iteration) {
    failing = find_failing(&pack, counters, &ballot);
    if (launch.early_stop) pack.active &= failing;
    if (iteration == launch.end_iteration || !any_lane(pack.active)) break;
    iterations -= pack.active;
    pack.fresh = iteration == 0;
#if LAYERED
    iterate_layers(&pack, layer_starts, launch.layers);
#else
    iterate_flooding(&pack);
#endif
  }

  const ints errors = count_errors(&pack, counters + 2);
  if (get_local_id(0) == 0) store_outcomes(outcomes, errors, iterations, failing);
  if (!launch.is_last && get_local_id(0) == 0 && any_lane(pack.active)) atomic_or(unfinished, 1);
  if (launch.is_last ? launch.keep_totals : LOCAL_TOTALS) {
    global ints* out = launch.is_last ? received : saved;
    SHARE(bit, 0, LENGTH) out[bit] = pack.totals[bit];
  }
}
