// Exponentials and logarithms of LLRs, without division or library function, so that every device computes
// the same bits. lib/src/ldpc/llr.hpp is the twin.
//
// Baked-in parameters: none beyond those of ldpc/frames.cl.

INLINE ints smaller(ints a, ints b) { return a < b ? a : b; }
INLINE ints larger(ints a, ints b) { return a > b ? a : b; }
INLINE ints magnitude_of(ints llr) { return llr < 0 ? -llr : llr; }

#define FLOAT_ONE 0x3f800000U
#define EXPONENT_BITS 0x7f800000U

INLINE floats mantissa_of(uints bits) { return AS_FLOATS((bits & 0x7fffffU) | FLOAT_ONE); }

// P(wrong sign) / P(right sign), which is exp(-|llr|). The limit keeps all that follows from being denormal.
INLINE floats odds_of(ints llr) {
  const uints bits = FLOAT_ONE - (AS_UINTS(smaller(magnitude_of(llr), (ints)(120 << 14))) << 9);
  const floats f = mantissa_of(bits) - 1.0f;
  floats power = fma(f, (floats)0.07826795f, (floats)0.22630771f);
  power = fma(f, power, (floats)0.69542434f);
  power = fma(f, power, (floats)1.0f);
  return power * AS_FLOATS(bits & EXPONENT_BITS);
}

// log2 in units of 2^-23, plus a constant. A float's bits are nearly that. The polynomial is what they lack,
// moved into [1, 2), where its own bits count in the same units.
INLINE uints shifted_log(floats value) {
  const floats m = mantissa_of(AS_UINTS(value));
  floats lack = fma(m, (floats)-0.08213064f, (floats)0.64971145f);
  lack = fma(m, lack, (floats)-2.1341345f);
  lack = fma(m, lack, (floats)3.0863829f);
  lack = fma(m, lack, (floats)-0.26982925f);
  return AS_UINTS(value) + AS_UINTS(lack);
}

INLINE ints log_ratio(floats above, floats below) {
  return AS_INTS(shifted_log(above) - shifted_log(below) + 256U) >> 9;
}
