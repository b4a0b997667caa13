#pragma once

#include "clrecur/c/status.h"

#ifdef __cplusplus
extern "C" {
#endif

enum clrecur_metric {
  CLRECUR_METRIC_EUCLIDEAN,
  CLRECUR_METRIC_MAXIMUM,
  CLRECUR_METRIC_MANHATTAN,
  CLRECUR_METRIC_COSINE,
  CLRECUR_METRIC_PRECOMPUTED
};

enum clrecur_threshold_unit {
  CLRECUR_THRESHOLD_UNIT_ABSOLUTE,
  CLRECUR_THRESHOLD_UNIT_STD,
  CLRECUR_THRESHOLD_UNIT_MEAN,
  CLRECUR_THRESHOLD_UNIT_MAX
};

enum clrecur_match {
  CLRECUR_MATCH_DISTANCE,
  CLRECUR_MATCH_CATEGORY,
  CLRECUR_MATCH_ORDER_PATTERN,
  CLRECUR_MATCH_PRECOMPUTED
};

enum clrecur_pairing { CLRECUR_PAIRING_CROSS, CLRECUR_PAIRING_JOINT };

enum clrecur_normalize { CLRECUR_NORMALIZE_NONE, CLRECUR_NORMALIZE_ZSCORE, CLRECUR_NORMALIZE_MINMAX };

enum clrecur_theiler_scope {
  CLRECUR_THEILER_SCOPE_DIAGONALS,
  CLRECUR_THEILER_SCOPE_ALL,
  CLRECUR_THEILER_SCOPE_LINES
};

enum clrecur_border_lines {
  CLRECUR_BORDER_LINES_KEEP,
  CLRECUR_BORDER_LINES_DISCARD,
  CLRECUR_BORDER_LINES_KEEP_LONGEST,
  CLRECUR_BORDER_LINES_EXTEND
};

enum clrecur_recurrence_time {
  CLRECUR_RECURRENCE_TIME_GAP,
  CLRECUR_RECURRENCE_TIME_GAP_PLUS_ONE,
  CLRECUR_RECURRENCE_TIME_CENTRE
};

enum clrecur_precision { CLRECUR_PRECISION_EXACT, CLRECUR_PRECISION_SINGLE };

enum clrecur_rounding { CLRECUR_ROUNDING_NONE, CLRECUR_ROUNDING_INPUT, CLRECUR_ROUNDING_ALL };

enum clrecur_delay_method {
  CLRECUR_DELAY_METHOD_MUTUAL_INFORMATION,
  CLRECUR_DELAY_METHOD_AUTOCORRELATION,
  CLRECUR_DELAY_METHOD_ZERO_CROSSING,
  CLRECUR_DELAY_METHOD_FIRST_MINIMUM
};

enum clrecur_dim_method {
  CLRECUR_DIM_METHOD_CORRELATION,
  CLRECUR_DIM_METHOD_FALSE_NEIGHBOURS,
  CLRECUR_DIM_METHOD_CAO
};

enum clrecur_ties { CLRECUR_TIES_SPREAD, CLRECUR_TIES_INCLUDE };

enum clrecur_threshold_cells { CLRECUR_THRESHOLD_CELLS_COUNTED, CLRECUR_THRESHOLD_CELLS_ALL };

enum clrecur_default_neighbourhood {
  CLRECUR_DEFAULT_NEIGHBOURHOOD_RATE,
  CLRECUR_DEFAULT_NEIGHBOURHOOD_ROOT_DIM
};

enum clrecur_convention {
  CLRECUR_CONVENTION_CLRECUR,
  CLRECUR_CONVENTION_PYRQA,
  CLRECUR_CONVENTION_PYUNICORN,
  CLRECUR_CONVENTION_ACCRQA,
  CLRECUR_CONVENTION_RECURRENCEANALYSIS_JL,
  CLRECUR_CONVENTION_CRP_TOOLBOX,
  CLRECUR_CONVENTION_CRQA,
  CLRECUR_CONVENTION_KUBIOS
};

/* As `dim`, `delay` or `theiler`, it has that chosen from the series. clrecur_results_spec tells what was. */
#define CLRECUR_AUTO (SIZE_MAX / 3)

/* The options of a recurrence analysis. An int32_t is a value of the enumeration of its name, or else a
   switch. Start from clrecur_rqa_spec_init. */
typedef struct clrecur_rqa_spec {
  size_t struct_size;
  size_t dim;
  size_t delay;
  double threshold;     /* optional */
  double rate;          /* optional */
  size_t neighbours;    /* optional */
  double min_threshold; /* optional */
  int32_t metric;
  int32_t threshold_unit;
  int32_t inclusive;
  int32_t match;
  int32_t normalize;
  int32_t precision;
  int32_t rounding;
  int32_t theiler_scope;
  size_t theiler; /* optional */
  size_t lmin;
  size_t vmin;
  int32_t border_lines;
  int32_t main_diagonal_in_lmax;
  int32_t recurrence_times;
  int32_t recurrence_time;
  int32_t border_gaps;
  int32_t trend;
  int32_t profile;
  int32_t network;
  size_t wmin;
  size_t max_lag;       /* optional */
  int32_t delay_method; /* these four steer CLRECUR_AUTO */
  int32_t dim_method;
  size_t max_delay; /* optional */
  size_t max_dim;
  int32_t ties;
  int32_t threshold_cells;
  int32_t default_neighbourhood;
  int32_t strict_rate;
  int32_t euclidean_neighbours;
  int32_t sample_deviation;
  int32_t common_range;
  double deseason;  /* optional */
  const char* lags; /* NULL, or such as "0,3/0,5" */
  int32_t detrend;
  int32_t line_counts;
  int32_t k2;
  int32_t horizontal;
  int32_t triangles;
  int32_t rectangles;
  int32_t peak;
  int32_t profile_only;
  size_t microstates; /* optional */
  double confidence;  /* optional */
  double estimate;    /* optional: the tolerance of an estimate from random cells */
  uint64_t seed;      /* chooses those cells */
} clrecur_rqa_spec;

/* Fills in the defaults. `struct_size` is `sizeof *spec`. */
CLRECUR_API clrecur_status clrecur_rqa_spec_init(clrecur_rqa_spec* spec, size_t struct_size);

/* Fills in another tool's defaults, for a cross plot unless `cross` is 0. */
CLRECUR_API clrecur_status clrecur_rqa_spec_init_convention(clrecur_rqa_spec* spec, size_t struct_size,
                                                            int32_t convention, int32_t cross);

/* Every analysis does this first. */
CLRECUR_API clrecur_status clrecur_rqa_spec_validate(const clrecur_rqa_spec* spec);

#ifdef __cplusplus
}
#endif
