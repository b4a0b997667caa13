#pragma once

#include "clrecur/c/rqa.h"

#ifdef __cplusplus
extern "C" {
#endif

enum clrecur_surrogate_method {
  CLRECUR_SURROGATE_METHOD_SHUFFLE,
  CLRECUR_SURROGATE_METHOD_BLOCK_SHUFFLE,
  CLRECUR_SURROGATE_METHOD_FOURIER,
  CLRECUR_SURROGATE_METHOD_AAFT,
  CLRECUR_SURROGATE_METHOD_IAAFT,
  CLRECUR_SURROGATE_METHOD_TWIN,
  CLRECUR_SURROGATE_METHOD_AR,
  CLRECUR_SURROGATE_METHOD_MARKOV,
  CLRECUR_SURROGATE_METHOD_SHIFT,
  CLRECUR_SURROGATE_METHOD_AUTO
};

enum clrecur_alternative {
  CLRECUR_ALTERNATIVE_TWO_SIDED,
  CLRECUR_ALTERNATIVE_GREATER,
  CLRECUR_ALTERNATIVE_LESS
};

/* Surrogate k depends on the series, this spec and k alone. Start from clrecur_surrogate_spec_init. */
typedef struct clrecur_surrogate_spec {
  size_t struct_size;
  int32_t method; /* enum clrecur_surrogate_method */
  uint64_t seed;
  size_t block;                  /* optional: samples in a block of the block shuffle */
  size_t iterations;             /* the most rounds of IAAFT */
  const clrecur_rqa_spec* twins; /* the plot in which twins are sought; NULL: the test's, or the default */
} clrecur_surrogate_spec;

/* Fills in the defaults. `struct_size` is `sizeof *spec`. */
CLRECUR_API clrecur_status clrecur_surrogate_spec_init(clrecur_surrogate_spec* spec, size_t struct_size);

/* Writes `count` surrogates from number `first` on to `values`, one after another, each laid out as the
   series is. A NULL spec is the default. */
CLRECUR_API clrecur_status clrecur_surrogates(const clrecur_context* context, const clrecur_series* series,
                                              const clrecur_surrogate_spec* spec, size_t count, size_t first,
                                              double* values);

/* Start from clrecur_significance_spec_init. */
typedef struct clrecur_significance_spec {
  size_t struct_size;
  const clrecur_surrogate_spec* surrogates; /* NULL: the default */
  size_t count;
  int32_t alternative; /* enum clrecur_alternative */
  double alpha;        /* the level of the band */
  size_t window;       /* the width in samples; 0: no windows */
  size_t step;         /* 0: the width */
} clrecur_significance_spec;

CLRECUR_API clrecur_status clrecur_significance_spec_init(clrecur_significance_spec* spec,
                                                          size_t struct_size);

/* The tests of one call: for one plot, or for each window. Several threads may read them at once. */
typedef struct clrecur_tests clrecur_tests;

/* Analyses the signal and each of its surrogates with `plot`. In a cross or joint plot the first series
   stays, and surrogates replace the others. */
CLRECUR_API clrecur_status clrecur_significance(const clrecur_context* context,
                                                const clrecur_rqa_input* input, const clrecur_rqa_spec* plot,
                                                const clrecur_significance_spec* spec, clrecur_tests** tests);

/* A measure of the signal beside that of its surrogates. What is undefined is NAN. */
typedef struct clrecur_measure_test {
  size_t struct_size;
  double value;
  double p;
  double z;
  size_t defined; /* the surrogates whose measure is defined */
  double mean;    /* these two of those surrogates */
  double deviation;
  double low; /* the band; an open side is infinite */
  double high;
  const double* null_values; /* the measure of each of the first surrogates */
  size_t null_count;
  uint64_t seed;
  double p_corrected;   /* for all measures and windows of the call */
  double low_corrected; /* the simultaneous band */
  double high_corrected;
  int64_t lag;        /* of "RRpeak", which a cross plot has under shifts */
  double profile_low; /* the band of each lag in the profile of that plot, unless it has windows */
  double profile_high;
} clrecur_measure_test;

/* The signal's own analyses, which tell the windows and the names of the measures. They belong to `tests`,
   and their `cautions` and `seconds` are those of the whole call. NULL for NULL. */
CLRECUR_API const clrecur_results* clrecur_tests_observed(const clrecur_tests* tests);

/* The test of a measure such as "DET" in the window `index`, which is 0 without windows. */
CLRECUR_API clrecur_status clrecur_tests_get(const clrecur_tests* tests, size_t index, const char* name,
                                             clrecur_measure_test* test);

CLRECUR_API void clrecur_tests_destroy(clrecur_tests* tests);

#ifdef __cplusplus
}
#endif
