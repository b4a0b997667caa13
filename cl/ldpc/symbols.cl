// Any modulation over any channel. A work item receives one bit of an octet of frames, from each symbol that
// carries it. lib/src/ldpc/symbols.cpp is the twin.
//
// Baked-in parameters:
//   CHANNEL     as ChannelKind of ldpc.hpp
//   AXES        1 for BPSK, else 2. The bits of a symbol take turns between them.
//   AXIS_BITS   the bits on each
//   EXACT       1, or 0 for max-log

#define RAYLEIGH 1
#define BSC 2
#define BEC 3

#define SYMBOL_BITS (AXES * AXIS_BITS)
#define LABELS (1 << AXIS_BITS)

// As Symbols of lib/src/ldpc/symbols.hpp.
typedef struct {
  ulong seed;
  ulong noise_stream;   // of the first symbol
  ulong fading_stream;  // of the first block
  uint places;
  uint fading_block;
  uint threshold;    // a word below it flips or erases its bit
  float half_units;  // of a nat
  float to_steps;
  uint padding;
} Symbols;

// The Gray mapping of 5G. The first bit of the axis is the lowest of the label.
INLINE floats level_of(ints label) {
  ints level = 0;
#pragma unroll
  for (int i = AXIS_BITS - 1; i >= 0; --i)
    level = (1 - 2 * (label >> i & 1)) * ((1 << (AXIS_BITS - 1 - i)) - level);
  return TO_FLOATS(level);
}

// Values count in deviations of the noise. `bit` is one of the label's.
INLINE floats demap(floats received, floats gain, uint bit, float half_units) {
  floats costs[LABELS];
  floats least_zero = FLT_MAX;
  floats least_one = FLT_MAX;
#pragma unroll
  for (int label = 0; label < LABELS; ++label) {
    const floats distance = fma(-gain, level_of(label), received);
    costs[label] = distance * distance * half_units;
    if (label >> bit & 1) {
      least_one = costs[label] < least_one ? costs[label] : least_one;
    } else {
      least_zero = costs[label] < least_zero ? costs[label] : least_zero;
    }
  }
  if (!EXACT || AXIS_BITS == 1) return least_one - least_zero;
  floats zeros = 0.0f;
  floats ones = 0.0f;
#pragma unroll
  for (int label = 0; label < LABELS; ++label) {
    const bool is_one = label >> bit & 1;
    const floats excess = costs[label] - (is_one ? least_one : least_zero);
    const floats odds = odds_of(TO_INTS(excess < 0x1p21f ? excess : (floats)0x1p21f));
    zeros += is_one ? (floats)0.0f : odds;
    ones += is_one ? odds : (floats)0.0f;
  }
  return least_one - least_zero + TO_FLOATS(log_ratio(zeros, ones));
}

INLINE floats receive_place(Link link, Symbols symbols, global const uint* codewords,
                            global const uint* order, ulong first_frame, uint frame, uint place) {
  const uint symbol = place / SYMBOL_BITS;
  const uint axis = place % AXES;
  ints label = 0;
#pragma unroll
  for (int i = 0; i < AXIS_BITS; ++i) {
    const uint other = symbol * SYMBOL_BITS + axis + AXES * i;
    if (other < symbols.places) label |= sent_ones(link, codewords, frame, order[other]) << i;
  }
  const IN_LANES(RandomBlock) words =
      IN_LANES(random_block)(symbols.seed, symbols.noise_stream + symbol, first_frame + frame);
#if CHANNEL == BSC || CHANNEL == BEC
  const floats sent = level_of(label) * link.signal;
  return words.x < symbols.threshold ? sent * (CHANNEL == BSC ? -1.0f : 0.0f) : sent;
#else
  floats gain = link.signal;
#if CHANNEL == RAYLEIGH
  const ulong fading_stream = symbols.fading_stream + symbol / symbols.fading_block;
  gain *=
      IN_LANES(box_muller_radius)(IN_LANES(random_block)(symbols.seed, fading_stream, first_frame + frame).x);
#endif
  floats in_phase;
  floats quadrature;
  IN_LANES(box_muller)(words.x, words.y, &in_phase, &quadrature);
  const floats received = fma(gain, level_of(label), axis == 0 ? in_phase : quadrature);
  return demap(received, gain, place % SYMBOL_BITS / AXES, symbols.half_units);
#endif
}

// `order` holds the bit at each place of the transmission, and `places` from `starts[bit]` on the reverse.
kernel void transmit_symbols(Link link, global const uchar* roles, global const uint* codewords,
                             Symbols symbols, ulong first_frame, uint length, global const uint* order,
                             global const uint* starts, global const uint* places, global ints* frames) {
  const uint bit = get_global_id(0);
  if (bit >= length) return;
  EACH_PACK(frame) {
    floats units = 0.0f;
    for (uint at = starts[bit]; at < starts[bit + 1]; ++at)
      units += receive_place(link, symbols, codewords, order, first_frame, frame, places[at]);
    frames[(size_t)(frame / LANES) * 4 * link.quads + bit] =
        quantised(link, units * symbols.to_steps, roles[bit], sent_ones(link, codewords, frame, bit));
  }
}
