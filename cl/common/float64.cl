// IEEE float64 arithmetic, rounded to nearest even, on the bits of the numbers. The bits of numbers that are
// not negative are ordered as the numbers are. No operand may be NaN, and none may lead to one.
//
// Baked-in parameters:
//   NATIVE_FLOAT64  1 to use the device's fp64, 0 to emulate it with integers

typedef ulong Float64;

#define FLOAT64_SIGN 0x8000000000000000UL
#define FLOAT64_INFINITY 0x7ff0000000000000UL
#define FLOAT64_NAN 0x7ff8000000000000UL

INLINE Float64 float64_abs(Float64 x) { return x & ~FLOAT64_SIGN; }

INLINE bool float64_is_nan(Float64 x) { return float64_abs(x) > FLOAT64_INFINITY; }

// Orders numbers of either sign.
INLINE long float64_order(Float64 x) { return (x & FLOAT64_SIGN) != 0 ? -(long)float64_abs(x) : (long)x; }

INLINE bool float64_less(Float64 a, Float64 b) { return float64_order(a) < float64_order(b); }

// A magnitude as significand * 2^exponent.
typedef struct {
  ulong significand;
  int exponent;
} Unpacked;

INLINE Unpacked unpack_magnitude(ulong bits, int fraction_bits, int least_exponent) {
  const int field = (int)(bits >> fraction_bits);
  const ulong hidden = 1UL << fraction_bits;
  const Unpacked parts = {(bits & (hidden - 1)) | (field != 0 ? hidden : 0),
                          max(field, 1) - 1 + least_exponent};
  return parts;
}

INLINE Unpacked float64_unpack(Float64 x) { return unpack_magnitude(float64_abs(x), 52, -1074); }

// value / 2^drop, rounded to nearest even. The value is below 2^63, and `drop` may be negative.
INLINE ulong rounded_shift(ulong value, int drop) {
  if (drop <= 0) return value << -drop;
  if (drop > 63) return 0;
  return (value + (1UL << (drop - 1)) - 1 + ((value >> drop) & 1)) >> drop;
}

// The bits of significand * 2^exponent in a format. The significand's last bit is set if bits were lost below
// it.
INLINE ulong pack_magnitude(ulong significand, int exponent, int fraction_bits, int least_exponent,
                            ulong infinity) {
  if (significand == 0) return 0;
  const int drop = max(63 - (int)clz(significand) - fraction_bits, least_exponent - exponent);
  // The hidden bit, or a carry out of the rounding, adds itself to the exponent's field.
  const ulong field = (ulong)(exponent + drop - least_exponent);
  return min((field << fraction_bits) + rounded_shift(significand, drop), infinity);
}

INLINE Float64 float64_pack(ulong significand, int exponent) {
  return pack_magnitude(significand, exponent, 52, -1074, FLOAT64_INFINITY);
}

// Both conversions use integers on every device, since float32 denormals are optional. NaN stays NaN here.
INLINE Float64 float64_from_float_bits(uint bits) {
  const uint magnitude = bits & 0x7fffffffU;
  const Float64 sign = (ulong)(bits >> 31) << 63;
  if (magnitude >= 0x7f800000U) return sign | (magnitude == 0x7f800000U ? FLOAT64_INFINITY : FLOAT64_NAN);
  const Unpacked parts = unpack_magnitude(magnitude, 23, -149);
  return sign | float64_pack(parts.significand, parts.exponent);
}

INLINE uint float64_to_float_bits(Float64 x) {
  const Unpacked parts = float64_unpack(x);
  return (uint)(x >> 63) << 31 |
         (uint)pack_magnitude(parts.significand, parts.exponent, 23, -149, 0x7f800000U);
}

// The whole part of a number's magnitude, which is below 2^52.
INLINE ulong float64_whole_part(Float64 x) {
  const Unpacked parts = float64_unpack(x);
  return parts.significand >> min(-parts.exponent, 63);
}

// A value of a buffer that holds float32 or float64.
INLINE Float64 float64_load(global const uint* values, bool is_float32, ulong index) {
  return is_float32 ? float64_from_float_bits(values[index]) : ((global const Float64*)values)[index];
}

#if NATIVE_FLOAT64

INLINE Float64 float64_add(Float64 a, Float64 b) { return as_ulong(as_double(a) + as_double(b)); }
INLINE Float64 float64_subtract(Float64 a, Float64 b) { return as_ulong(as_double(a) - as_double(b)); }
INLINE Float64 float64_multiply(Float64 a, Float64 b) { return as_ulong(as_double(a) * as_double(b)); }
INLINE Float64 float64_divide(Float64 a, Float64 b) { return as_ulong(as_double(a) / as_double(b)); }
INLINE Float64 float64_sqrt(Float64 x) { return as_ulong(sqrt(as_double(x))); }

#else

static Float64 float64_add(Float64 a, Float64 b) {
  const bool swap = float64_abs(a) < float64_abs(b);
  const Float64 larger = swap ? b : a;
  if (float64_abs(larger) == FLOAT64_INFINITY) return larger;
  const Unpacked big = float64_unpack(larger);
  const Unpacked small = float64_unpack(swap ? a : b);
  const int guard_bits = 9;
  const int shift = min(big.exponent - small.exponent, 63);
  const ulong widened = small.significand << guard_bits;
  const ulong aligned = (widened >> shift) | ((widened & ((1UL << shift) - 1)) != 0);
  const ulong sum = (big.significand << guard_bits) + (((a ^ b) & FLOAT64_SIGN) != 0 ? -aligned : aligned);
  if (sum == 0) return a & b & FLOAT64_SIGN;
  return (larger & FLOAT64_SIGN) | float64_pack(sum, big.exponent - guard_bits);
}

INLINE Float64 float64_subtract(Float64 a, Float64 b) { return float64_add(a, b ^ FLOAT64_SIGN); }

static Float64 float64_multiply(Float64 a, Float64 b) {
  const Float64 sign = (a ^ b) & FLOAT64_SIGN;
  if (max(float64_abs(a), float64_abs(b)) == FLOAT64_INFINITY) return sign | FLOAT64_INFINITY;
  if (min(float64_abs(a), float64_abs(b)) == 0) return sign;
  const Unpacked x = float64_unpack(a);
  const Unpacked y = float64_unpack(b);
  const int x_shift = (int)clz(x.significand);
  const int y_shift = (int)clz(y.significand) - 1;
  const ulong left = x.significand << x_shift;
  const ulong right = y.significand << y_shift;
  return sign | float64_pack(mul_hi(left, right) | (left * right != 0),
                             x.exponent - x_shift + y.exponent - y_shift + 64);
}

// Of finite numbers, one bit at a time. `b` is not 0.
static Float64 float64_divide(Float64 a, Float64 b) {
  const Float64 sign = (a ^ b) & FLOAT64_SIGN;
  if (float64_abs(a) == 0) return sign;
  const Unpacked x = float64_unpack(a);
  const Unpacked y = float64_unpack(b);
  const int x_shift = (int)clz(x.significand) - 2;
  const int y_shift = (int)clz(y.significand) - 2;
  const ulong divisor = y.significand << y_shift;
  ulong remainder = x.significand << x_shift;
  ulong quotient = 0;
  const int quotient_bits = 57;
  for (int bit = 0; bit < quotient_bits; ++bit) {
    const bool fits = remainder >= divisor;
    remainder = (remainder - (fits ? divisor : 0)) << 1;
    quotient = quotient << 1 | fits;
  }
  return sign | float64_pack(quotient | (remainder != 0),
                             x.exponent - x_shift - y.exponent + y_shift + 1 - quotient_bits);
}

// Of a number that is not negative, one bit at a time.
static Float64 float64_sqrt(Float64 x) {
  if (x == 0 || x == FLOAT64_INFINITY) return x;
  const Unpacked parts = float64_unpack(x);
  int shift = (int)clz(parts.significand);
  shift -= (parts.exponent - shift) & 1;
  ulong digits = parts.significand << shift;
  ulong root = 0;
  ulong remainder = 0;
  const int root_bits = 56;
  for (int bit = 0; bit < root_bits; ++bit) {
    remainder = remainder << 2 | digits >> 62;
    digits <<= 2;
    const ulong trial = root << 2 | 1;
    const bool fits = remainder >= trial;
    remainder -= fits ? trial : 0;
    root = root << 1 | fits;
  }
  return float64_pack(root | (remainder != 0), (parts.exponent - shift) / 2 + 32 - root_bits);
}

#endif
