#pragma once

#include "clrecur/c/context.h"
#include "clrecur/c/rqa_spec.h"
#include "clrecur/c/series.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A further series of a joint plot. A NULL spec is that of the first series. If `own` names options, such as
   "dim", only those of the spec count, and the rest follow the first series. */
typedef struct clrecur_joint_series {
  size_t struct_size;
  const clrecur_series* series;
  const clrecur_rqa_spec* spec;
  const char* const* own;
  size_t own_count;
} clrecur_joint_series;

/* The series that make one plot. Only `series` is needed. */
typedef struct clrecur_rqa_input {
  size_t struct_size;
  const clrecur_series* series;
  const clrecur_series* cross;
  const clrecur_joint_series* joint;
  size_t joint_count;
} clrecur_rqa_input;

/* Lists of values that replace the spec's, and sliding windows. An empty list leaves the spec's value. */
typedef struct clrecur_sweep {
  size_t struct_size;
  const size_t* dim;
  size_t dim_count;
  const size_t* delay;
  size_t delay_count;
  const double* threshold;
  size_t threshold_count;
  const double* rate;
  size_t rate_count;
  const size_t* lmin;
  size_t lmin_count;
  const size_t* vmin;
  size_t vmin_count;
  size_t window; /* the width in samples; 0: no windows */
  size_t step;   /* 0: the width */
} clrecur_sweep;

/* The results of one call. Several threads may read them at once. */
typedef struct clrecur_results clrecur_results;

/* Analyses one plot, which gives one result. */
CLRECUR_API clrecur_status clrecur_rqa(const clrecur_context* context, const clrecur_rqa_input* input,
                                       const clrecur_rqa_spec* spec, clrecur_results** results);

/* A result for each whole window of `width` samples. A `step` of 0 is the width. */
CLRECUR_API clrecur_status clrecur_rqa_windows(const clrecur_context* context, const clrecur_rqa_input* input,
                                               const clrecur_rqa_spec* spec, size_t width, size_t step,
                                               clrecur_results** results);

/* A result for each combination, ordered as the sweep's members are, the last one changing fastest. */
CLRECUR_API clrecur_status clrecur_rqa_sweep(const clrecur_context* context, const clrecur_rqa_input* input,
                                             const clrecur_rqa_spec* spec, const clrecur_sweep* sweep,
                                             clrecur_results** results);

/* A result for each of `count` series of any lengths. */
CLRECUR_API clrecur_status clrecur_rqa_batch(const clrecur_context* context, const clrecur_series* batch,
                                             size_t count, const clrecur_rqa_spec* spec,
                                             clrecur_results** results);

/* The same for cross plots or for joint plots. */
CLRECUR_API clrecur_status clrecur_rqa_pairs(const clrecur_context* context, const clrecur_rqa_input* pairs,
                                             size_t count, const clrecur_rqa_spec* spec,
                                             clrecur_results** results);

/* Writes RR for each of `count` thresholds to `rates`, in one pass. The spec gives no neighbourhood. */
CLRECUR_API clrecur_status clrecur_recurrence_rates(const clrecur_context* context,
                                                    const clrecur_rqa_input* input,
                                                    const clrecur_rqa_spec* spec, const double* thresholds,
                                                    size_t count, double* rates);

typedef struct clrecur_line_count {
  uint64_t length;
  uint64_t count;
} clrecur_line_count;

/* The lengths that occur, in rising order. */
typedef struct clrecur_line_histogram {
  const clrecur_line_count* lines;
  size_t count;
} clrecur_line_histogram;

/* The cells (i, i + lag). */
typedef struct clrecur_diagonal_count {
  int64_t lag;
  uint64_t recurrent_cells;
  uint64_t counted_cells;
} clrecur_diagonal_count;

/* The counts of one analysis. An estimate has those of the cells that it drew, and no histograms. */
typedef struct clrecur_rqa_result {
  size_t struct_size;
  double threshold;               /* optional: the distance that decided */
  double min_threshold;           /* optional */
  const double* joint_thresholds; /* each optional */
  size_t joint_count;
  size_t start; /* optional: a window's first sample */
  size_t samples;
  size_t vectors;
  size_t column_vectors;
  size_t invalid_vectors;
  uint64_t recurrent_cells;
  uint64_t counted_cells;
  clrecur_line_histogram diagonal;
  clrecur_line_histogram vertical;
  clrecur_line_histogram recurrence_times;
  const clrecur_diagonal_count* profile; /* with the spec's `profile`, by rising lag */
  size_t profile_count;
  const uint64_t* degree; /* with the spec's `network`, these two hold a value for each vector; else NULL */
  const uint64_t* triangles;
  uint64_t nodes;
  clrecur_timings seconds;
  size_t measure_count;
  const clrecur_caution* cautions;
  size_t caution_count;
  clrecur_line_histogram horizontal; /* with the spec's `horizontal` */
} clrecur_rqa_result;

/* The texts are static. */
typedef struct clrecur_measure {
  size_t struct_size;
  const char* name;        /* such as "DET" */
  const char* description; /* such as "determinism" */
  double value;            /* NAN if undefined */
  int32_t is_count;
  const char* undefined_reason;
} clrecur_measure;

CLRECUR_API size_t clrecur_results_count(const clrecur_results* results);

CLRECUR_API clrecur_status clrecur_results_get(const clrecur_results* results, size_t index,
                                               clrecur_rqa_result* result);

/* The options behind a result, which tell the combinations of a sweep apart. */
CLRECUR_API clrecur_status clrecur_results_spec(const clrecur_results* results, size_t index,
                                                clrecur_rqa_spec* spec);

/* The same for the further series of a joint plot, at `place` from 0. */
CLRECUR_API clrecur_status clrecur_results_joint_spec(const clrecur_results* results, size_t index,
                                                      size_t place, clrecur_rqa_spec* spec);

/* The value of a measure such as "DET"; NAN if it is undefined. It is an error if the result lacks the name.
 */
CLRECUR_API clrecur_status clrecur_results_measure(const clrecur_results* results, size_t index,
                                                   const char* name, double* value);

/* Writes the two ends of a measure's interval, which needs the spec's `confidence` or `estimate`. */
CLRECUR_API clrecur_status clrecur_results_interval(const clrecur_results* results, size_t index,
                                                    const char* name, double low_high[2]);

/* Lists the measures: `place` runs below the result's `measure_count`. */
CLRECUR_API clrecur_status clrecur_results_measure_at(const clrecur_results* results, size_t index,
                                                      size_t place, clrecur_measure* measure);

CLRECUR_API void clrecur_results_destroy(clrecur_results* results);

#ifdef __cplusplus
}
#endif
