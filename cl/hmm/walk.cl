// The forward and backward recursions. A team walks along one segment; the second dimension is the model.
//
// A model is its start row, its transition matrix and that matrix transposed. `entries` holds alpha before
// each segment and `exits` beta at its last step, both as logarithms and to within a factor.
//
// Baked-in parameters: those of numbers.cl and team.cl.

// Scaled probabilities would underflow and lose a state for good. So each step adds FLOOR to every state,
// which makes alpha an upper bound. FLOOR * beta is the posterior weight that the addition has gained, and is
// negligible while beta is below TRUSTED. Otherwise the host repeats the work in logarithms.
#if FLOAT64
#define FLOOR 0x1p-900
#define TRUSTED 0x1p840
#define NEGLIGIBLE 0x1p-800
#define LARGE_PRODUCT 0x1p100
#else
#define FLOOR 0x1p-100f
#define TRUSTED 0x1p70f
#define NEGLIGIBLE 0x1p-60f
#define LARGE_PRODUCT 0x1p24f
#endif

#define MODEL_BLOCKS ((size_t)(2 * STATES + 1) * ROW_BLOCKS)
#define MATRIX_BLOCKS (STATES * ROW_BLOCKS)

// Whether a team may have to idle through the steps of others.
#define SHARES_BARRIERS (TEAM > 1 && TEAMS > 1)

// As Mode of lattice.hpp.
#define KEEP_ROWS 1
#define CARRY 2
#define FROM_EACH_STATE 4

typedef struct {
#if MODEL_IN_LOCAL
  Block matrix[MATRIX_BLOCKS];
#endif
#if TEAM > 1 && VECTOR_IN_LOCAL
  Block vectors[TEAMS * ROW_BLOCKS];
#endif
  real totals[TEAM > 1 ? TEAMS* TEAM : 1];
} Shared;

INLINE Team join_team(local Shared* shared, global Block* exchange, MODEL_SPACE const Block* matrix) {
  Team team;
  team.member = get_local_id(0) % TEAM;
#if TEAM > 1
  team.totals = shared->totals + get_local_id(0) / TEAM * TEAM;
#if VECTOR_IN_LOCAL
  team.vector = shared->vectors + get_local_id(0) / TEAM * ROW_BLOCKS;
#else
  team.vector = exchange + (get_global_id(1) * get_global_size(0) + get_global_id(0)) / TEAM * ROW_BLOCKS;
#endif
#endif
#if KEPT_ROWS > 0
#pragma unroll
  for (uint i = 0; i < KEPT_ROWS; ++i) team.kept[i] = matrix[i * ROW_BLOCKS + team.member];
#endif
  return team;
}

INLINE MODEL_SPACE const Block* fetch_matrix(local Shared* shared, global const Block* matrix) {
#if MODEL_IN_LOCAL
  for (uint i = get_local_id(0); i < MATRIX_BLOCKS; i += TEAMS * TEAM) shared->matrix[i] = matrix[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared->matrix;
#else
  return matrix;
#endif
}

// Teams that share barriers take as many steps as the longest of them. Each segment has `copies` teams.
INLINE uint steps_to_take(global const Segment* segments, Tile tile, uint copies, uint own) {
  if (!SHARES_BARRIERS) return own;
  uint longest = 0;
  for (uint team = 0; team < TEAMS; ++team) {
    const uint index = min((uint)(get_group_id(0) * TEAMS + team) / copies, tile.count - 1);
    longest = max(longest, segments[tile.first + index].length);
  }
  return longest;
}

// Returns the factor that has made the total ONE, or in logarithms that total itself.
INLINE real normalise(const Team* team, Block* vector) {
  const real sum = total(team, vector);
  const real factor = inverse(sum);
  FOR_BLOCKS(b) vector[b] = times(vector[b], (Block)(factor));
  return ALGEBRA == SCALED ? factor : sum;
}

// Walks from the segment's entry, and gives its log-probability in `scores`. FROM_EACH_STATE, it gives the
// rows of the segment's transfer matrix instead, as scan.cl describes them.
kernel void forward(global const Segment* segments, Tile tile, uint mode, global const Block* models,
                    global const Block* emissions, global const real* shifts, global Block* entries,
                    global Block* alphas, global Wide* scores, global Block* transfers, global Wide* scales,
                    global Block* exchange) {
  local Shared shared;
  const size_t model = get_global_id(1);
  global const Block* start = models + model * MODEL_BLOCKS;
  MODEL_SPACE const Block* matrix = fetch_matrix(&shared, start + ROW_BLOCKS);
  const Team team = join_team(&shared, exchange, matrix);

  const bool is_transfer = (mode & FROM_EACH_STATE) != 0;
  const uint copies = is_transfer ? STATES : 1;
  const uint task = get_global_id(0) / TEAM;
  const bool is_spare = task / copies >= tile.count;
  if (TEAM == 1 && is_spare) return;
  const uint index = tile.first + min(task / copies, tile.count - 1);
  const Segment segment = segments[index];
  const size_t node = model * tile.all_nodes + index;

  Block alpha[BLOCKS];
  FOR_BLOCKS(b) {
    const Block states = LANE_NUMBERS + (real)(place(&team, b) * LANES);
    const Block origin = states == (real)(task % copies) ? (Block)(0) : (Block)(LOG_ZERO);
    alpha[b] = from_log(is_transfer ? origin : entries[node * ROW_BLOCKS + place(&team, b)]);
  }
  normalise(&team, alpha);

  Wide score = 0;
  real factors = 1;  // those whose logarithm is not yet in the score
  const uint steps = steps_to_take(segments, tile, copies, segment.length);
  for (uint t = 0; t < steps; ++t) {
    const size_t row = model * tile.row_capacity + segment.row + min(t, segment.length - 1);
    const real shift = is_transfer ? 0 : shifts[row];
    Block emission[BLOCKS];
    Block next[BLOCKS];
    FOR_BLOCKS(b) emission[b] = emissions[row * ROW_BLOCKS + place(&team, b)];
    multiply(&team, alpha, matrix, next);
    if (t == 0 && segment.previous == NONE) FOR_BLOCKS(b) next[b] = start[place(&team, b)];
    FOR_BLOCKS(b) {
      next[b] =
          ALGEBRA == SCALED ? MULTIPLY_ADD(next[b], emission[b], (Block)(FLOOR)) : next[b] + emission[b];
    }
    const real scale = normalise(&team, next);
    if (SHARES_BARRIERS == 0 || (t < segment.length && !is_spare)) {
      FOR_BLOCKS(b) alpha[b] = next[b];
      if (mode & KEEP_ROWS) FOR_BLOCKS(b) alphas[row * ROW_BLOCKS + place(&team, b)] = next[b];
      score = wide_add(score, shift);
      if (ALGEBRA != SCALED) {
        score = wide_add(score, scale);
      } else if ((factors *= scale) > LARGE_PRODUCT) {
        score = wide_add(score, -log(factors));
        factors = 1;
      }
    }
  }
  if (is_spare) return;

  score = wide_add(score, -log(factors));
  const size_t transfer_row = node * STATES + task % copies;
  if (team.member == 0)
    *(is_transfer ? scales + transfer_row : scores + model * tile.all_segments + index) = score;
  if (is_transfer || ((mode & CARRY) && segment.next != NONE)) {
    global Block* out = is_transfer ? transfers + transfer_row * ROW_BLOCKS
                                    : entries + (model * tile.all_nodes + segment.next) * ROW_BLOCKS;
    FOR_BLOCKS(b) out[place(&team, b)] = to_log(alpha[b]);
  }
}

#if ALGEBRA != BEST

// Turns `alphas` into posteriors. It also leaves two factors in each row, alpha of the step before in
// `departures` and the rest in `emissions`, such that the posterior of the transition from i to j is
// departure[i] * matrix[i][j] * emission[j]. `starts` gets the posterior of a sequence's first step.
kernel void backward(global const Segment* segments, Tile tile, uint mode, global const Block* models,
                     global Block* emissions, global const Block* entries, global Block* exits,
                     global Block* alphas, global Block* departures, global Block* starts,
                     global uint* doubts, global Block* exchange) {
  local Shared shared;
  const size_t model = get_global_id(1);
  global const Block* start = models + model * MODEL_BLOCKS;
  MODEL_SPACE const Block* matrix = fetch_matrix(&shared, start + ROW_BLOCKS + MATRIX_BLOCKS);
  const Team team = join_team(&shared, exchange, matrix);

  const uint task = get_global_id(0) / TEAM;
  const bool is_spare = task >= tile.count;
  if (TEAM == 1 && is_spare) return;
  const uint index = tile.first + min(task, tile.count - 1);
  const Segment segment = segments[index];
  const size_t node = model * tile.all_nodes + index;
  const size_t first_row = model * tile.row_capacity + segment.row;
  const uint length = is_spare ? 0 : segment.length;

  Block entry[BLOCKS];
  Block alpha[BLOCKS];
  Block beta[BLOCKS];
  Block joint[BLOCKS];
  FOR_BLOCKS(b) {
    entry[b] = from_log(entries[node * ROW_BLOCKS + place(&team, b)]);
    alpha[b] = length > 0 ? alphas[(first_row + length - 1) * ROW_BLOCKS + place(&team, b)] : (Block)(ONE);
    beta[b] = from_log(exits[node * ROW_BLOCKS + place(&team, b)]);
    joint[b] = times(alpha[b], beta[b]);
  }
  normalise(&team, entry);
  if (TEAM > 1) barrier(CLK_LOCAL_MEM_FENCE);
  const real first_factor = inverse(total(&team, joint));
  FOR_BLOCKS(b) beta[b] = times(beta[b], (Block)(first_factor));

  bool is_doubtful = false;
  for (uint t = steps_to_take(segments, tile, 1, length); t-- > 0;) {
    const bool is_active = SHARES_BARRIERS == 0 || t < length;
    const bool is_start = t == 0 && segment.previous == NONE;
    const size_t row = (first_row + t) * ROW_BLOCKS;
    Block arrival[BLOCKS];
    Block departure[BLOCKS];
    Block earlier[BLOCKS];
    FOR_BLOCKS(b) {
      arrival[b] = is_active ? times(emissions[row + place(&team, b)], beta[b]) : (Block)(ONE);
      departure[b] = is_active && t > 0 ? alphas[row - ROW_BLOCKS + place(&team, b)] : entry[b];
    }
    multiply(&team, arrival, matrix, earlier);
    FOR_BLOCKS(b) {
      joint[b] = is_start ? times(start[place(&team, b)], arrival[b]) : times(departure[b], earlier[b]);
    }
    const real sum = total(&team, joint);
    if (is_active) {
      const Block factor = inverse(sum);
      FOR_BLOCKS(b) {
        Block posterior = to_probability(times(alpha[b], beta[b]));
        if (ALGEBRA == SCALED) {
          is_doubtful |= !all(beta[b] <= TRUSTED * sum);
          posterior = posterior < NEGLIGIBLE ? (Block)(0) : posterior;
        }
        alphas[row + place(&team, b)] = posterior;
        departures[row + place(&team, b)] = is_start ? (Block)(ZERO) : departure[b];
        emissions[row + place(&team, b)] = times(arrival[b], factor);
        if (t == 0)
          starts[(model * tile.count + task) * ROW_BLOCKS + place(&team, b)] = is_start ? posterior : 0;
        alpha[b] = departure[b];
        beta[b] = times(earlier[b], factor);
      }
    }
  }
  if (is_doubtful) atomic_or(doubts, 1);
  if ((mode & CARRY) && !is_spare && segment.previous != NONE) {
    FOR_BLOCKS(b)
    exits[(model * tile.all_nodes + segment.previous) * ROW_BLOCKS + place(&team, b)] = to_log(beta[b]);
  }
}

#else

// Follows the best path back through a segment, with one item for each of `choices` states that may come
// after it, or else for the one in `after`. It finds each predecessor again from `deltas`, so that no
// pointers are stored. Ties go as in hmmlearn: to the lowest last state, and the highest predecessor.
kernel void trace(global const Segment* segments, Tile tile, uint states, uint choices,
                  global const real* model, global const real* deltas, global const uint* after,
                  global uint* firsts, global uint* path) {
  const uint task = get_global_id(0);
  if (task / choices >= tile.count) return;
  const Segment segment = segments[tile.first + task / choices];
  global const real* transposed = model + (size_t)(STATES + 1) * STATES;
  uint state = segment.next == NONE ? NONE : choices > 1 ? task % choices : after[task];
  for (uint t = segment.length; t-- > 0;) {
    global const real* delta = deltas + (size_t)(segment.row + t) * STATES;
    const uint later = state;
    real best = LOG_ZERO;
    state = 0;
    for (uint i = 0; i < states; ++i) {
      const real candidate = later == NONE ? delta[i] : delta[i] + transposed[later * STATES + i];
      if (later == NONE ? candidate > best : candidate >= best) {
        best = candidate;
        state = i;
      }
    }
    if (choices == 1) path[segment.row + t] = state;
  }
  firsts[task] = state;
}

#endif
