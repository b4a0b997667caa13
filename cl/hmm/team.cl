// Vectors over the states, and the three algebras in which a walk multiplies them by a matrix. A team of work
// items shares a vector: each item owns BLOCKS blocks of LANES states. Every item of a group must make the
// same calls, since they hold barriers. A team of one needs none.
//
// Baked-in parameters:
//   ALGEBRA           SCALED: probabilities; LOGS: their logarithms; BEST: logarithms, with max for the sum
//   STATES            their number, padded to TEAM * BLOCKS * LANES
//   LANES, TEAM       as above
//   TEAMS             teams in a group
//   MODEL_IN_LOCAL    1 if a group copies the transition matrix to local memory
//   KEPT_ROWS         the first rows of that matrix that an item keeps in registers; only with one block
//   VECTOR_IN_LOCAL   1 if a team exchanges its vector in local memory, 0 in global memory

#define SCALED 0
#define LOGS 1
#define BEST 2

#define BLOCKS (STATES / LANES / TEAM)
#define ROW_BLOCKS (STATES / LANES)

#if MODEL_IN_LOCAL
#define MODEL_SPACE local
#else
#define MODEL_SPACE global
#endif

#if TEAM == 1
#define VECTOR_SPACE private
#elif VECTOR_IN_LOCAL
#define VECTOR_SPACE local
#define VECTOR_FENCE CLK_LOCAL_MEM_FENCE
#else
#define VECTOR_SPACE global
#define VECTOR_FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

typedef VECTOR_OF(REAL, LANES) Block;

typedef struct {
  uint member;
#if TEAM > 1
  VECTOR_SPACE Block* vector;
  local real* totals;  // one for each member
#endif
#if KEPT_ROWS > 0
  Block kept[KEPT_ROWS];
#endif
} Team;

#define FOR_BLOCKS(b) for (uint b = 0; b < BLOCKS; ++b)

// The place of an item's block in a row of all states.
INLINE uint place(const Team* team, uint block) { return block * TEAM + team->member; }

#if LANES == 2
#define FOLD_LANES(join, v) join(v.x, v.y)
#define LANE_NUMBERS (Block)(0, 1)
#elif LANES == 4
#define FOLD_LANES(join, v) join(join(v.x, v.z), join(v.y, v.w))
#define LANE_NUMBERS (Block)(0, 1, 2, 3)
#else
#define FOLD_LANES(join, v) \
  join(join(join(v.s0, v.s4), join(v.s2, v.s6)), join(join(v.s1, v.s5), join(v.s3, v.s7)))
#define LANE_NUMBERS (Block)(0, 1, 2, 3, 4, 5, 6, 7)
#endif

#define ADD(a, b) ((a) + (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

INLINE real larger(real a, real b) { return LARGER(a, b); }
INLINE Block larger_lanes(Block a, Block b) { return LARGER(a, b); }

#if ALGEBRA == SCALED
#define ZERO ((real)0)
#define ONE ((real)1)
INLINE Block times(Block a, Block b) { return a * b; }
INLINE real inverse(real total) { return 1 / total; }
INLINE Block from_log(Block block) { return exp(block); }
INLINE Block to_log(Block block) { return log(block); }
INLINE Block to_probability(Block block) { return block; }
#else
#define ZERO LOG_ZERO
#define ONE ((real)0)
INLINE Block times(Block a, Block b) { return a + b; }
// The vectors of an impossible sequence stay ZERO, and never become NaN.
INLINE real inverse(real total) { return total == ZERO ? ONE : -total; }
INLINE Block from_log(Block block) { return block; }
INLINE Block to_log(Block block) { return block; }
INLINE Block to_probability(Block block) { return exp(block); }
#endif

INLINE real own_total(const Block* vector) {
  Block sum = vector[0];
#if ALGEBRA == SCALED
  for (uint b = 1; b < BLOCKS; ++b) sum += vector[b];
  return FOLD_LANES(ADD, sum);
#else
  for (uint b = 1; b < BLOCKS; ++b) sum = larger_lanes(sum, vector[b]);
  const real top = FOLD_LANES(larger, sum);
  if (ALGEBRA == BEST || top == ZERO) return top;
  sum = 0;
  FOR_BLOCKS(b) sum += exp(vector[b] - top);
  return top + log(FOLD_LANES(ADD, sum));
#endif
}

// The sum over all states. Calls of `total` and `multiply` must alternate: the barrier of each keeps the
// other's memory from being overwritten while it is read.
INLINE real total(const Team* team, const Block* vector) {
#if TEAM == 1
  return own_total(vector);
#else
  team->totals[team->member] = own_total(vector);
  barrier(VECTOR_FENCE);
  real sum = 0;
#if ALGEBRA == SCALED
  for (uint member = 0; member < TEAM; ++member) sum += team->totals[member];
  return sum;
#else
  real top = ZERO;
  for (uint member = 0; member < TEAM; ++member) top = larger(top, team->totals[member]);
  if (ALGEBRA == BEST || top == ZERO) return top;
  for (uint member = 0; member < TEAM; ++member) sum += exp(team->totals[member] - top);
  return top + log(sum);
#endif
#endif
}

INLINE Block with_term(Block sum, Block factor, Block entry) {
  return ALGEBRA == SCALED ? MULTIPLY_ADD(factor, entry, sum) : larger_lanes(sum, factor + entry);
}

// product[j] = the sum over i of vector[i] times matrix[i][j].
INLINE void multiply(const Team* team, const Block* vector, MODEL_SPACE const Block* matrix, Block* product) {
#if TEAM == 1
  const real* factors = (const real*)vector;
#else
  FOR_BLOCKS(b) team->vector[place(team, b)] = vector[b];
  barrier(VECTOR_FENCE);
  VECTOR_SPACE const real* factors = (VECTOR_SPACE const real*)team->vector;
#endif
  FOR_BLOCKS(b) product[b] = ZERO;
#if KEPT_ROWS > 0
#pragma unroll
  for (uint i = 0; i < KEPT_ROWS; ++i) product[0] = with_term(product[0], (Block)(factors[i]), team->kept[i]);
#endif
#pragma unroll 8
  for (uint i = KEPT_ROWS; i < STATES; ++i) {
    const Block factor = factors[i];
    FOR_BLOCKS(b) product[b] = with_term(product[b], factor, matrix[i * ROW_BLOCKS + place(team, b)]);
  }
#if ALGEBRA == LOGS
  FOR_BLOCKS(b) {
    const Block top = larger_lanes(product[b], (Block)(-REAL_MAX));
    Block sum = 0;
#pragma unroll 1
    for (uint i = 0; i < STATES; ++i) sum += exp(factors[i] + matrix[i * ROW_BLOCKS + place(team, b)] - top);
    product[b] = top + log(sum);
  }
#endif
}
