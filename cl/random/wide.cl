// Draws of 64 bits. lib/src/random/wide.hpp is the host twin. Follows common/logarithm.cl and
// random/indexed.cl.
//
// Baked-in parameters: none.

typedef struct {
  Float64 x;
  Float64 y;
} Point;

INLINE ulong joined(uint high, uint low) { return (ulong)high << 32 | low; }

INLINE Float64 uniform_double(ulong bits) { return float64_scaled((long)(bits >> 11), -53); }

// The cosine and the sine of 2 pi * turns / 2^64.
INLINE Point unit_point(ulong turns) {
  const uint quadrant = (uint)((turns + (1UL << 61)) >> 62);
  const Float64 angle = float64_multiply(float64_scaled((long)(turns << 2) >> 10, -54), 0x3ff921fb54442d18UL);
  const Float64 square = float64_multiply(angle, angle);
  const Float64 cosine = polynomial(square, cosine_series, CIRCLE_TERMS);
  const Float64 sine = float64_multiply(angle, polynomial(square, sine_series, CIRCLE_TERMS));
  const Float64 opposite = (quadrant & 2) != 0 ? FLOAT64_SIGN : 0;
  const bool swap = (quadrant & 1) != 0;
  const Point point = {(swap ? sine ^ FLOAT64_SIGN : cosine) ^ opposite, (swap ? cosine : sine) ^ opposite};
  return point;
}

// Two independent standard normal numbers, of magnitude below 8.58.
INLINE Point normal_doubles(RandomBlock block) {
  const Float64 u = float64_scaled((long)(joined(block.x, block.y) >> 11 | 1), -53);
  const Float64 radius = float64_sqrt(float64_multiply(logarithm(u), 0xc000000000000000UL));
  const Point unit = unit_point(joined(block.z, block.w));
  const Point point = {float64_multiply(radius, unit.x), float64_multiply(radius, unit.y)};
  return point;
}

// As `bounded`, from the words `index` and `index + 1`.
INLINE ulong bounded_wide(ulong bits, ulong bound, ulong seed, ulong stream, ulong index) {
  if (bits * bound < bound) {
    const ulong rejected = (0UL - bound) % bound;
    for (uint attempt = 1; bits * bound < rejected; ++attempt) {
      bits = joined(spare_word(seed, stream, index, attempt), spare_word(seed, stream, index + 1, attempt));
    }
  }
  return mul_hi(bits, bound);
}
