// The numbers and records that the programs of hidden Markov models share.
//
// Baked-in parameters:
//   FLOAT64        1 to compute in float64, 0 in float32
//   MULTIPLY_ADD   fma, or mad where that is emulated

#if FLOAT64
#define REAL double
#define REAL_MAX DBL_MAX
#define TWO_PI (2 * M_PI)
#define REAL_OF(digits) digits
#else
#define REAL float
#define REAL_MAX FLT_MAX
#define TWO_PI (2 * M_PI_F)
#define REAL_OF(digits) digits##f
#endif

#define PASTE(a, b) a##b
#define VECTOR_OF(type, lanes) PASTE(type, lanes)

typedef REAL real;
typedef VECTOR_OF(REAL, 4) real4;
typedef VECTOR_OF(REAL, 8) real8;

#define LOG_ZERO ((real)(-INFINITY))
#define NONE UINT_MAX

// A number of twice the precision, for long sums: x + y, where y holds what x has lost.
typedef VECTOR_OF(REAL, 2) Wide;

INLINE Wide wide_add(Wide sum, real term) {
  const real rounded = sum.x + term;
  const real taken = rounded - sum.x;
  const real lost = (sum.x - (rounded - taken)) + (term - taken);
  return (Wide)(rounded, isfinite(rounded) ? sum.y + lost : (real)0);
}

INLINE real wide_difference(Wide a, Wide b) { return (a.x - b.x) + (a.y - b.y); }

// Consecutive steps of one sequence. As Segment of plan.hpp.
typedef struct {
  uint step;  // the first, among the steps of all sequences
  uint row;   // where its tile keeps that step
  uint length;
  uint previous;  // the neighbouring segments of its sequence, or NONE
  uint next;
} Segment;

// The segments that are in working memory at once. As TileArguments of lattice.hpp.
typedef struct {
  uint first;
  uint count;
  uint rows;
  // The sizes of one model's part of the buffers.
  uint row_capacity;
  uint all_segments;
  uint all_nodes;
} Tile;
