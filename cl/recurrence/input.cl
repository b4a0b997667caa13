// Reads a walk's float32 samples from a buffer, an image or tiles in local memory, and makes keys of them.
//
// Baked-in parameters:
//   INPUT              BUFFER_INPUT, IMAGE_INPUT or LOCAL_INPUT
//   TILE               steps between refills of local memory, a multiple of 32
//   REACH              samples from the first of a vector to its last, rounded up to a multiple of 4
//   FOLDED_GAIN        whether tiles are multiplied by the cursor's scale, which saves a step for each cell
//   SHARED_SUMS        whether cells share parts of their keys, which needs the loop over them unrolled
//   UNROLL_COMPONENTS  a pragma for the loop over a vector's components

#define BUFFER_INPUT 0
#define IMAGE_INPUT 1
#define LOCAL_INPUT 2

// An image may not be a member of a struct, so the input travels beside the cursor.
#if INPUT == IMAGE_INPUT
#define Input read_only image1d_buffer_t
#else
#define Input global const float* restrict
#endif

// At each step, every lane has a sample of its own, and all lanes share another. For each channel, local
// memory holds a span of the first kind and then a span of the second.
#define OWN_SPAN (GROUP * LANES + (DIAGONAL ? TILE : 0) + REACH)
#define CHANNEL_SPAN (OWN_SPAN + TILE + REACH)

// Where the samples of the current word start.
typedef struct {
  local float* tiles;
  int plane;
  int own;
  int shared;
  float scale;
#if SHARED_WORDS > 0
  Words surely[SHARED_WORDS + 1];  // the pairs of samples that are inside, the latest word first
  Words possibly[SHARED_WORDS + 1];
#endif
} Cursor;

// Declares `walk` and `cursor`. Local memory can only be declared in the kernel itself.
#define START_WALK                                                                                    \
  local float tiles[INPUT == LOCAL_INPUT ? CHANNELS * CHANNEL_SPAN : 1] __attribute__((aligned(16))); \
  Cursor cursor = {tiles, scene.plane, 0, 0};                                                         \
  Walk walk = {PLOT_OF(WALK_TASK)};                                                                   \
  start_walk(&walk, slice)

// Moves to the word that starts at `step`. Every item of the group must call this together.
INLINE void seek(Cursor* cursor, Input input, const Walk* walk, int step) {
  const Plot* plot = &walk->plot;
  const int own = DIAGONAL ? column_place(plot, step + walk->group_line) : row_place(plot, walk->group_line);
  const int shared = DIAGONAL ? row_place(plot, step) : column_place(plot, step);
  const int item = (int)get_local_id(0);
#if INPUT == LOCAL_INPUT
  const int in_tile = (uint)(step - walk->begin) % TILE & ~31;  // the mask shows that loads are aligned
  if (in_tile == 0) {
    const float scale = FOLDED_GAIN ? cursor->scale : 1;
    group_barrier();
    for (int channel = 0; channel < CHANNELS; ++channel) {
      local float* tile = cursor->tiles + channel * CHANNEL_SPAN;
      global const float* plane = input + channel * cursor->plane;
      if (DIAGONAL || step == walk->begin) {
        for (int at = item; at < OWN_SPAN; at += GROUP) tile[at] = plane[own + at] * scale;
      }
      for (int at = item; at < TILE + REACH; at += GROUP) tile[OWN_SPAN + at] = plane[shared + at] * scale;
    }
    group_barrier();
  }
  cursor->own = item * LANES + (DIAGONAL ? in_tile : 0);
  cursor->shared = OWN_SPAN + in_tile;
#else
  cursor->own = own + item * LANES;
  cursor->shared = shared;
#endif
}

// `offset` is a constant wherever loops unroll, and is kept apart from `start` so that it ends up in the
// load.
#if INPUT == LOCAL_INPUT
#define SAMPLES_AT(channel, start) (cursor->tiles + (start) + (channel)*CHANNEL_SPAN)
#else
#define SAMPLES_AT(channel, start) (input + ((channel)*cursor->plane + (start)))
#endif

INLINE float read_one(const Cursor* cursor, Input input, int channel, int start, int offset) {
#if INPUT == IMAGE_INPUT
  return read_imagef(input, channel * cursor->plane + start + offset).x;
#else
  return SAMPLES_AT(channel, start)[offset];
#endif
}

// A few lanes are read one by one, so that a sample that neighbouring lanes need is loaded once.
INLINE Floats read_lanes(const Cursor* cursor, Input input, int channel, int offset) {
#if INPUT != IMAGE_INPUT && LANES > 4
  return WIDE(vload)(0, SAMPLES_AT(channel, cursor->own) + offset);
#else
  FloatLanes values;
  UNROLL_LANES
  for (int lane = 0; lane < LANES; ++lane)
    values.lane[lane] = read_one(cursor, input, channel, cursor->own, offset + lane);
  return values.all;
#endif
}

// The lag that a cell adds in some turn. Along a diagonal, a few cells that are a delay apart have most of
// their differences in common. They add those first and in the same order, so that the compiler does it once.
INLINE int lag_in_turn(Embedding embedding, int cell, int turn) {
  if (!SHARED_SUMS) return turn;
  const int cells = embedding.dim < 4 ? embedding.dim : 4;
  const int place = cell / embedding.delay % cells;
  if (turn <= embedding.dim - cells) return cells - 1 - place + turn;
  return turn < embedding.dim - place ? embedding.dim - 1 - place - turn : turn;
}

// The float32 key of one cell of the current word in each lane, plus `bias`. Along a diagonal, the compiler
// finds that a difference serves several cells.
INLINE Floats cell_keys(const Cursor* cursor, Input input, Embedding embedding, int cell, Floats bias) {
  Floats key = bias;
  UNROLL_COMPONENTS
  for (int component = 0; component < embedding.dim * embedding.channels; ++component) {
    const int channel = embedding.first_channel + component % embedding.channels;
    const int lag = lag_in_turn(embedding, cell, component / embedding.channels) * embedding.delay;
    const Floats gap = read_lanes(cursor, input, channel, lag + (DIAGONAL ? cell : 0)) -
                       read_one(cursor, input, channel, cursor->shared, lag + cell);
    key = with_gap(key, gap, embedding.metric, component);
  }
  return embedding.metric == MAXIMUM ? key + bias : key;
}
