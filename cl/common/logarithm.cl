// A logarithm that is the same on every device. lib/src/primitives/float64.hpp is the host twin. Follows
// common/float64.cl and the array `log_series`.
//
// Baked-in parameters:
//   LOG_TERMS  the length of log_series

#define FLOAT64_ONE 0x3ff0000000000000UL

// whole * 2^exponent, for a magnitude of at most 2^53.
INLINE Float64 float64_scaled(long whole, int exponent) {
#if NATIVE_FLOAT64
  return as_ulong((double)whole * as_double((ulong)(1023 + exponent) << 52));
#else
  return ((ulong)whole & FLOAT64_SIGN) | float64_pack((ulong)(whole < 0 ? -whole : whole), exponent);
#endif
}

INLINE Float64 polynomial(Float64 x, constant Float64* coefficients, int count) {
  Float64 sum = coefficients[0];
  for (int i = 1; i < count; ++i) sum = float64_add(float64_multiply(sum, x), coefficients[i]);
  return sum;
}

// Of a positive, normal number.
INLINE Float64 logarithm(Float64 x) {
  const ulong exponent = (x - 0x3fe6a09e667f3bcdUL) & 0xfff0000000000000UL;
  const Float64 near_one = x - exponent;
  const Float64 s =
      float64_divide(float64_subtract(near_one, FLOAT64_ONE), float64_add(near_one, FLOAT64_ONE));
  const Float64 rest = float64_multiply(s, polynomial(float64_multiply(s, s), log_series, LOG_TERMS));
  return float64_add(float64_multiply(float64_scaled((long)exponent >> 52, 0), 0x3fe62e42fefa39efUL), rest);
}
