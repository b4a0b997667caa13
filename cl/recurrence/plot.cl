// One recurrence plot, and the exact distance in any of its cells.
//
// Baked-in parameters:
//   FLOAT32_ROWS, FLOAT32_COLUMNS  whether that series holds float32 rather than float64
//   HAS_GAPS                       whether some vector holds a missing sample
//   ROUND_FLOAT32                  whether each difference and sum of a distance is rounded to float32

#define EUCLIDEAN 0
#define MAXIMUM 1
#define MANHATTAN 2

// A constant, so that the loops over it unroll. In a general program, `dim` and `delay` come from the scene.
typedef struct {
  int first_channel;
  int channels;
  int dim;
  int delay;
  int metric;
} Embedding;

// The next three mirror device_layout.hpp.

typedef struct {
  RawLayout row_layout;
  RawLayout column_layout;
  int plane;       // floats from one channel to the next
  int row_origin;  // the place of the first sample in a plane and among the valid bits
  int column_origin;
  int band;     // cells with |i - j| < band are left out
  int dims[9];  // of each embedding, for general programs
  int delays[9];
} Scene;

typedef struct {
  int first_row;
  int rows;
  int first_column;
  int columns;
  uint slot;  // the start of this task's part of an array with an entry for each row or line length
} Task;

// A cell is inside if its distance is less, or is equal and j < tie_end. `gain` and `bias` map a float32 key
// to -2 or less only where that is sure, and to 2 or more only where the opposite is.
typedef struct {
  Float64 distance;
  float gain;
  float bias;
  float scale;  // a power of two; samples times this have `gain` times their keys
  uint tie_end;
} Limit;

typedef struct {
  global const uint* row_values;
  global const uint* column_values;
  global const uint* valid_bits;  // one for each vector, the first in the highest place
  Scene scene;
  Task task;
} Plot;

// Every kernel on a plot starts with these.
#define PLOT_PARAMETERS                                                                           \
  global const uint *row_values, global const uint *column_values, global const uint *valid_bits, \
      Scene scene, global const Task *tasks
#define PLOT_OF(task_index) \
  { row_values, column_values, valid_bits, scene, tasks[task_index] }

// What one launch of a walk covers. Mirrors Slice in device_layout.hpp.
typedef struct {
  int first_task;
  int first_line;
  int end_line;
  int first_step;
  int end_step;
  int segment;  // steps for each work group along the third dimension, a multiple of 32
} Slice;

#define WALK_TASK (slice.first_task + (int)get_global_id(1))

// The valid bits of the 32 vectors from `place` on.
INLINE uint valid_word(const Plot* plot, int place) {
  const ulong pair = upsample(plot->valid_bits[place >> 5], plot->valid_bits[(place >> 5) + 1]);
  return (uint)(pair >> (32 - (place & 31)));
}

INLINE int row_place(const Plot* plot, int i) { return plot->scene.row_origin + plot->task.first_row + i; }

INLINE int column_place(const Plot* plot, int j) {
  return plot->scene.column_origin + plot->task.first_column + j;
}

// Whether both vectors are valid and the cell is outside the band.
INLINE bool is_open(const Plot* plot, int i, int j) {
  if (max(i - j, j - i) < plot->scene.band) return false;
  return !HAS_GAPS || (valid_word(plot, row_place(plot, i)) & valid_word(plot, column_place(plot, j))) >> 31;
}

INLINE Float64 rounded(Float64 x) {
  return ROUND_FLOAT32 ? float64_from_float_bits(float64_to_float_bits(x)) : x;
}

// The same operations, in the same order, as the host twin's.
INLINE Float64 exact_distance(const Plot* plot, Embedding embedding, int i, int j) {
  Float64 total = 0;
  for (int lag = 0; lag < embedding.dim; ++lag) {
    const long row = (long)(plot->task.first_row + i) + lag * embedding.delay;
    const long column = (long)(plot->task.first_column + j) + lag * embedding.delay;
    for (int channel = embedding.first_channel; channel < embedding.first_channel + embedding.channels;
         ++channel) {
      const Float64 x = raw_value(plot->row_values, FLOAT32_ROWS, plot->scene.row_layout, row, channel);
      const Float64 y =
          raw_value(plot->column_values, FLOAT32_COLUMNS, plot->scene.column_layout, column, channel);
      const Float64 gap = rounded(float64_subtract(x, y));
      const Float64 term = embedding.metric == EUCLIDEAN ? float64_multiply(gap, gap) : float64_abs(gap);
      if (embedding.metric == MAXIMUM) {
        total = max(total, term);
      } else {
        total = rounded(lag == 0 && channel == embedding.first_channel ? term : float64_add(total, term));
      }
    }
  }
  return embedding.metric == EUCLIDEAN ? float64_sqrt(total) : total;
}

INLINE bool is_inside(global const Limit* limit, Float64 distance, int j) {
  return distance < limit->distance || (distance == limit->distance && (uint)j < limit->tie_end);
}

// With the bias 1, this gain maps all keys below 2 that the limit's own map does. So the least of several
// serves them all.
INLINE float covering_gain(global const Limit* limit) { return limit->gain / (2 - limit->bias) * 0.9999f; }
