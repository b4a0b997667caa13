// The magnitudes of the messages that a check sends. lib/src/ldpc/host_decoder.cpp is the twin.
//
// Baked-in parameters:
//   SUM_PRODUCT  1, or 0 for min-sum
//   MAX_WEIGHT   the most bits in a check

// Unrolled, the arrays of a check stay in registers. Where its weight is known, the tests fold away.
#if MAX_WEIGHT <= 32
#define EACH_EDGE(edge, weight) \
  _Pragma("unroll") for (int edge = 0; edge < MAX_WEIGHT; ++edge) if (edge < (weight))
#define EACH_EDGE_BACKWARDS(edge, weight) \
  _Pragma("unroll") for (int edge = MAX_WEIGHT - 1; edge >= 0; --edge) if (edge < (weight))
#else
#define EACH_EDGE(edge, weight) for (int edge = 0; edge < (weight); ++edge)
#define EACH_EDGE_BACKWARDS(edge, weight) for (int edge = (weight)-1; edge >= 0; --edge)
#endif

// Min-sum turns the least magnitude m into max(0, trunc(min(m, cap) * factor + addend)).
typedef struct {
  floats addend;
  float factor;
  int cap;
} Correction;

#if SUM_PRODUCT

// `odd` and `even` are in proportion to the chances that an odd or an even number of some signs are wrong.
// This adds the sign of one more edge, which may be the `first`.
INLINE void add_sign(floats* odd, floats* even, floats odds, int edge, bool first) {
  const floats new_odd = first ? odds : fma(odds, *even, *odd);
  *even = first ? (floats)1.0f : fma(odds, *odd, *even);
  *odd = new_odd;
  if (edge % 32 == 31) {
    const floats scale = AS_FLOATS(2 * FLOAT_ONE - (AS_UINTS(*even) & EXPONENT_BITS));
    *odd *= scale;
    *even *= scale;
  }
}

INLINE void find_magnitudes(const ints* inputs, ints* magnitudes, int weight, Correction correction) {
  floats odds[MAX_WEIGHT];
  floats odd_before[MAX_WEIGHT];
  floats even_before[MAX_WEIGHT];
  floats odd = 0.0f;
  floats even = 1.0f;
  EACH_EDGE(edge, weight) {
    odds[edge] = odds_of(inputs[edge]);
    odd_before[edge] = odd;
    even_before[edge] = even;
    add_sign(&odd, &even, odds[edge], edge, edge == 0);
  }
  EACH_EDGE_BACKWARDS(edge, weight) {
    floats others_odd = odd;
    floats others_even = even;
    if (edge == weight - 1) {
      others_odd = odd_before[edge];
      others_even = even_before[edge];
    } else if (edge > 0) {
      others_odd = fma(odd_before[edge], even, even_before[edge] * odd);
      others_even = fma(odd_before[edge], odd, even_before[edge] * even);
    }
    magnitudes[edge] = log_ratio(others_even, others_odd);
    add_sign(&odd, &even, odds[edge], edge, edge == weight - 1);
  }
}

#else

INLINE ints corrected(ints magnitude, Correction correction) {
  return larger(TO_INTS(fma(TO_FLOATS(magnitude), (floats)correction.factor, correction.addend)), (ints)0);
}

INLINE void find_magnitudes(const ints* inputs, ints* magnitudes, int weight, Correction correction) {
  ints least = correction.cap;
  ints second = least;
  EACH_EDGE(edge, weight) {
    second = smaller(second, larger(least, magnitude_of(inputs[edge])));
    least = smaller(least, magnitude_of(inputs[edge]));
  }
  const ints usual = corrected(least, correction);
  const ints for_least = corrected(second, correction);
  EACH_EDGE(edge, weight) { magnitudes[edge] = magnitude_of(inputs[edge]) == least ? for_least : usual; }
}

#endif
