// The messages of a min-sum check, held without loss in two words, or for a heavy check in four.
//
// Baked-in parameters: none beyond those of ldpc/circulant_layout.cl.

// All that a check has sent. Bit e of a mask is for the edge e.
typedef struct {
  int usual;
  int for_least;
  uint negative;
  uint not_least;
} Messages;

// A magnitude has 23 bits, so the mask of a check up to this weight fits beside it.
#define MASK_BITS 9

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
