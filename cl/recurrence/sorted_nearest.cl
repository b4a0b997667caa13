// Finds each row's nearest neighbours among columns that are sorted in space. An item takes a row, and makes
// one pass in each launch. A pass counts the cells below a bracket and bins those in it, and the bin that
// holds the last neighbour is the next bracket. Boxes decide all blocks but those that the bracket's shell
// cuts.
//
// The first passes bin float32 keys. The cells whose keys are too near to tell from the last bracket's are
// the candidates. Further passes bin those by exact distance, and equal ones by j, until few are left to be
// sorted.
//
// Baked-in parameters:
//   MAX_CANDIDATES  a row with more would hold up its launch, and is left to nearest.cl

#define BIN_BITS 5
#define BINS (1 << BIN_BITS)
#define SAMPLED_COLUMNS 2048
#define SORTED_CANDIDATES 64

// The blocks in a wide box.
#define WIDE_BLOCKS 32

#define UNSTARTED 0
#define BY_KEYS 1
#define BY_DISTANCES 2
#define BY_TIES 3
#define FINISHED 4

// Its size is in sorted_nearest.cpp. All zeros is the start.
typedef struct {
  uint stage;
  uint low;  // the bits of keys; both ends belong to a bracket
  uint high;
  uint shift;   // a bin of keys spans 2^shift values
  ulong least;  // among the candidates, distances or j
  ulong greatest;
  Float64 tie;
} Search;

// Mirrors Margins in sorted_nearest.cpp. In the units of the float32 samples, two cells are surely in the
// order of their keys if their distances differ by this. Keys from `untrusted` on tell nothing.
typedef struct {
  float absolute;
  float relative;
  float untrusted;
} Margins;

typedef struct {
  const Plot* plot;
  int i;
  float components[COMPONENTS];
  global const uint* order;
  global const float* blocks;
  int used;            // columns
  local uint* counts;  // GROUP apart: the cells below the bracket, those of each bin, and those above
} Row;

// What a pass finds of the candidates in its bracket.
typedef struct {
  uint taken;  // in the bracket or not
  uint count;
  uint shift;
  ulong least;
  ulong greatest;
  Float64 distances[SORTED_CANDIDATES];
  int columns[SORTED_CANDIDATES];
} Found;

// Boxes are laid out as in blocks.cl.
kernel void widen_boxes(global const float* boxes, int blocks, global float* wide_boxes) {
  const int wide = get_global_id(0);
  const int bound = get_global_id(1);
  const int count = (blocks + WIDE_BLOCKS - 1) / WIDE_BLOCKS;
  if (wide >= count) return;
  global const float* own = boxes + bound * blocks;
  float value = own[WIDE_BLOCKS * wide];
  for (int block = WIDE_BLOCKS * wide; block < min(WIDE_BLOCKS * (wide + 1), blocks); ++block)
    value = bound % 2 == 0 ? min(value, own[block]) : max(value, own[block]);
  wide_boxes[bound * count + wide] = value;
}

INLINE uint key_in_block(const Row* row, int block, int cell) {
  global const float* column = row->blocks + (ulong)block * BLOCK_FLOATS + cell;
  float key = -0.0f;
  FOR_COMPONENTS {
    const float gap = row->components[component] - column[32 * component];
    key = WITH_GAP(key, gap, EMBEDDING.metric, component);
  }
  return as_uint(key);
}

// The least and the greatest key of any column in a box.
INLINE uint2 keys_in_box(const Row* row, global const float* bounds, int boxes) {
  float least = -0.0f;
  float greatest = -0.0f;
  FOR_COMPONENTS {
    const float below = bounds[2 * component * boxes] - row->components[component];
    const float above = row->components[component] - bounds[(2 * component + 1) * boxes];
    const float nearest = max(max(below, above), 0.0f);
    const float farthest = min(below, above);
    least = WITH_GAP(least, nearest, EMBEDDING.metric, component);
    greatest = WITH_GAP(greatest, farthest, EMBEDDING.metric, component);
  }
  return (uint2)(as_uint(least), as_uint(greatest));
}

INLINE local uint* count_of_key(const Row* row, const Search* search, uint key) {
  return row->counts + GROUP * (clamp(((int)key - (int)search->low) >> search->shift, -1, BINS) + 1);
}

INLINE void clear_counts(const Row* row) {
  for (int place = 0; place < BINS + 2; ++place) row->counts[GROUP * place] = 0;
}

// The bin that holds a rank: -1 if that is below the bracket, and BINS if it is above.
INLINE int bin_with_rank(const Row* row, uint rank) {
  int bin = -1;
  for (uint reached = row->counts[0]; bin < BINS && reached < rank;)
    reached += row->counts[GROUP * (++bin + 1)];
  return bin;
}

INLINE void bracket_keys(Search* search, uint low, uint shift) {
  search->low = low;
  search->shift = shift;
  search->high = low + (BINS << shift) - 1;
}

// Starts with a bracket that ends a little above the rank among some of the columns.
INLINE void start_search(const Row* row, Search* search, uint rank) {
  const int stride = max(row->used / SAMPLED_COLUMNS, 1);
  const float expected = (float)rank / stride;
  const uint sampled_rank = min((int)(expected + 3 * sqrt(expected) + 3), row->used / stride);
  bracket_keys(search, 0, 31 - BIN_BITS);
  for (int pass = 0; pass < 2; ++pass) {
    clear_counts(row);
    for (int column = 0; column < row->used; column += stride)
      group_increment(count_of_key(row, search, key_in_block(row, column / 32, column % 32)));
    bracket_keys(search, search->low + (bin_with_rank(row, sampled_rank) << search->shift),
                 search->shift - BIN_BITS);
  }
  // Where the sample has few neighbours, the rank may be many octaves lower.
  const uint shift = expected < 4 ? 22 : expected < 50 || COMPONENTS == 1 ? 20 : 19;
  bracket_keys(search, sub_sat(search->high + 1, (uint)BINS << shift), shift);
  search->stage = BY_KEYS;
}

INLINE void take_candidate(const Row* row, const Search* search, Found* found, int j) {
  if (max(row->i - j, j - row->i) < row->plot->scene.band || ++found->taken > MAX_CANDIDATES) return;
  const Float64 distance = exact_distance(row->plot, EMBEDDING, row->i, j);
  const bool by_ties = search->stage == BY_TIES;
  const ulong place = by_ties ? (ulong)j : distance;
  if (by_ties && distance != search->tie ? distance < search->tie : place < search->least) {
    ++row->counts[0];
  } else if (place <= search->greatest && (!by_ties || distance == search->tie)) {
    ++row->counts[GROUP * (1 + (int)((place - search->least) >> found->shift))];
    found->least = min(found->least, place);
    found->greatest = max(found->greatest, place);
    if (found->count < SORTED_CANDIDATES) {
      found->distances[found->count] = distance;
      found->columns[found->count] = j;
    }
    ++found->count;
  }
}

INLINE void count_block(const Row* row, const Search* search, Found* found, int block) {
  if (search->stage == BY_KEYS) {
    UNROLL_CELLS
    for (int cell = 0; cell < 32; ++cell)
      group_increment(count_of_key(row, search, key_in_block(row, block, cell)));
    return;
  }
  uint below = 0;
  uint candidates = 0;
  UNROLL_CELLS
  for (int cell = 0; cell < 32; ++cell) {
    const uint key = key_in_block(row, block, cell);
    below += key < search->low;
    candidates = candidates << 1 | (key - search->low <= search->high - search->low);
  }
  row->counts[0] += below;
  for (candidates &= cells_before(32 * block, row->used); candidates != 0 && found->taken <= MAX_CANDIDATES;)
    take_candidate(row, search, found, row->order[32 * block + take_first(&candidates)]);
}

INLINE void count_columns(const Row* row, const Search* search, Found* found, global const float* boxes,
                          global const float* wide_boxes, int blocks) {
  const int used_blocks = (row->used + 31) / 32;
  uint below = 0;
  for (int first = 0; first < used_blocks; first += WIDE_BLOCKS) {
    const uint2 wide =
        keys_in_box(row, wide_boxes + first / WIDE_BLOCKS, (blocks + WIDE_BLOCKS - 1) / WIDE_BLOCKS);
    if (wide.y < search->low) {
      below += min(32 * WIDE_BLOCKS, row->used - 32 * first);
    } else if (wide.x <= search->high) {
      for (int block = first; block < min(first + WIDE_BLOCKS, used_blocks); ++block) {
        const uint2 keys = keys_in_box(row, boxes + block, blocks);
        if (keys.y < search->low) {
          below += min(32, row->used - 32 * block);
        } else if (keys.x <= search->high) {
          count_block(row, search, found, block);
        }
      }
    }
  }
  row->counts[0] += below;
}

// Takes the cells within the band out of the counts again, and returns their number.
INLINE int uncount_band(const Row* row, const Search* search, global const float* planes) {
  const Plot* plot = row->plot;
  int cells = 0;
  for (int j = max(row->i - plot->scene.band + 1, 0); j < min(row->i + plot->scene.band, plot->task.columns);
       ++j) {
    if (!is_used(plot, true, j)) continue;
    ++cells;
    float key = -0.0f;
    FOR_COMPONENTS {
      const float gap = row->components[component] -
                        planes[column_place(plot, j) + component_offset(plot->scene, component)];
      key = WITH_GAP(key, gap, EMBEDDING.metric, component);
    }
    if (as_uint(key) <= search->high && (search->stage == BY_KEYS || as_uint(key) < search->low))
      --*count_of_key(row, search, as_uint(key));
  }
  return cells;
}

INLINE uint shift_for(ulong span) { return max(64 - (int)clz(span) - BIN_BITS, 0); }

INLINE uint moved_key(uint key, float absolute, float relative) {
  const bool squares = EMBEDDING.metric == EUCLIDEAN;
  const float distance =
      max(((squares ? sqrt(as_float(key)) : as_float(key)) + absolute) * (1 + relative), 0.0f);
  return as_uint(fabs(squares ? distance * distance : distance));
}

INLINE void narrow_keys(const Row* row, Search* search, uint rank, Margins margins) {
  const int bin = bin_with_rank(row, rank);
  if (bin < 0) {
    bracket_keys(search, 0, shift_for(search->low - 1));
  } else if (bin == BINS) {
    bracket_keys(search, search->high + 1, min(search->shift + 2, 24U));
  } else {
    const uint low = search->low + (bin << search->shift);
    if (row->counts[GROUP * (bin + 1)] > SORTED_CANDIDATES * 7 / 8 && search->shift > 8) {
      bracket_keys(search, low, search->shift - BIN_BITS);
    } else {
      search->high = moved_key(low + (1U << search->shift), margins.absolute, margins.relative);
      search->low = moved_key(low, -margins.absolute, -margins.relative);
      search->greatest = FLOAT64_INFINITY;
      search->stage = as_float(search->high) < margins.untrusted ? BY_DISTANCES : FINISHED;
    }
  }
}

INLINE void narrow_candidates(const Row* row, Search* search, const Found* found, uint rank) {
  const ulong least = search->least + ((ulong)bin_with_rank(row, rank) << found->shift);
  search->least = max(least, found->least);
  search->greatest = min(least + (1UL << found->shift) - 1, found->greatest);
  if (search->least < search->greatest || search->stage == BY_TIES) return;
  search->stage = BY_TIES;
  search->tie = search->least;
  search->least = 0;
  search->greatest = row->plot->task.columns;
}

INLINE Limit limit_among(const Found* found, uint rank) {
  Limit limit = {0, 1, 0, 0, 0};
  for (uint own = 0; own < found->count; ++own) {
    uint reached = 0;
    for (uint other = 0; other < found->count; ++other) {
      reached +=
          found->distances[other] < found->distances[own] ||
          (found->distances[other] == found->distances[own] && found->columns[other] <= found->columns[own]);
    }
    if (reached != rank) continue;
    limit.distance = found->distances[own];
    limit.tie_end = found->columns[own] + 1;
  }
  return limit;
}

// Takes the rows at the ranks from `first_rank` to before `end_rank`. A limit that is found gets the gain 1.
// `left` counts the searches that go on, and then those that have ended without a limit.
GROUP_KERNEL void search_nearest(PLOT_PARAMETERS, global const float* restrict planes,
                                 global const uint* row_order, int first_row, int first_rank, int end_rank,
                                 global const uint* column_order, int blocks,
                                 global const float* restrict sorted, global const float* restrict boxes,
                                 global const float* restrict wide_boxes, int used, uint neighbours,
                                 Margins margins, global Search* searches, global Limit* limits, uint slot,
                                 global uint* left) {
  local uint counts[(BINS + 2) * GROUP];
  const Plot plot = PLOT_OF(0);
  const int rank = first_rank + get_global_id(0);
  if (rank >= end_rank) return;
  Search search = searches[rank];
  if (search.stage == FINISHED) return;
  Row row = {&plot, first_row + row_order[rank], {0}, column_order, sorted, used, counts + get_local_id(0)};
  FOR_COMPONENTS row.components[component] =
      planes[row_place(&plot, row.i) + component_offset(scene, component)];

  Limit limit = {FLOAT64_INFINITY, 1, 0, 0, UINT_MAX};
  bool is_found = !is_used(&plot, false, row.i) || (uint)used <= neighbours;
  if (!is_found) {
    if (search.stage == UNSTARTED) start_search(&row, &search, min(neighbours + 2 * scene.band, (uint)used));
    Found found;
    found.taken = found.count = 0;
    found.shift = shift_for(search.greatest - search.least);
    found.least = ULONG_MAX;
    found.greatest = 0;
    clear_counts(&row);
    count_columns(&row, &search, &found, boxes, wide_boxes, blocks);
    if ((uint)(used - uncount_band(&row, &search, planes)) <= neighbours) {
      is_found = true;
    } else if (search.stage == BY_KEYS) {
      narrow_keys(&row, &search, neighbours, margins);
    } else if (found.taken > MAX_CANDIDATES) {
      search.stage = FINISHED;
    } else if (found.count > SORTED_CANDIDATES) {
      narrow_candidates(&row, &search, &found, neighbours);
    } else {
      limit = limit_among(&found, neighbours - row.counts[0]);
      is_found = true;
    }
  }
  if (is_found) {
    limits[slot + row.i] = limit;
    search.stage = FINISHED;
  } else {
    atomic_inc(left + (search.stage == FINISHED));
  }
  searches[rank] = search;
}
