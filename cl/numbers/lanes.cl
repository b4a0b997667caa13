// Opens a program whose values are vectors. The other files of this folder are then added once for each type,
// and name their functions after it: F(add) is add_float32. See lib/src/primitives/numbers.hpp.
//
// Apple's compiler defines float32, float4 and their like as macros, so those are never passed on to be
// pasted.
//
// Baked-in parameters:
//   LANES        values in a vector: 1, 4 or 8. Complex and float-float numbers need 1.
//   WHOLE_LANES  1 if no row ends within a vector

#define T F(Value)

// The result of comparing two T: not 0 for a scalar, and all bits in each lane of a vector.
#define Mask F(Mask)

#if LANES == 1
#define VECTOR(scalar) scalar
#define CONVERT(scalar) convert_##scalar
#define CONVERT_SATURATED(scalar) convert_##scalar##_sat
#define REINTERPRET(scalar) JOIN(as_, scalar)
#define TO_MASK(condition) ((int)(condition))
#define FIRST_LANE(x) (x)
#define LANE_NUMBERS 0L
#else
#define PASTE_FOUR(a, b, c, d) a##b##c##d
#define JOIN_FOUR(a, b, c, d) PASTE_FOUR(a, b, c, d)
#define VECTOR(scalar) JOIN(scalar, LANES)
#define CONVERT(scalar) JOIN_FOUR(convert_, scalar, LANES, )
#define CONVERT_SATURATED(scalar) JOIN_FOUR(convert_, scalar, LANES, _sat)
#define REINTERPRET(scalar) JOIN_FOUR(as_, scalar, LANES, )
#define TO_MASK(condition) CONVERT(MASK)(condition)
#define FIRST_LANE(x) (x).s0
#if LANES == 4
#define LANE_NUMBERS (long4)(0, 1, 2, 3)
#else
#define LANE_NUMBERS (long8)(0, 1, 2, 3, 4, 5, 6, 7)
#endif
#endif

// Booleans, each 0 or 1.
typedef VECTOR(uchar) Flags;
#define TO_FLAGS(condition) (CONVERT(uchar)(condition) & (Flags)1)

typedef VECTOR(long) Indices;

INLINE long vectors_in(long columns) { return (columns + LANES - 1) / LANES; }

// How many lanes of the vector at `column` lie within the row.
INLINE int lanes_at(long column, long columns) {
  return LANES == 1 || WHOLE_LANES ? LANES : (int)min(columns - column, (long)LANES);
}
