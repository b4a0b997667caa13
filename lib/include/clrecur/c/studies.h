#pragma once

#include "clrecur/c/rqa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What `detrend` and `deseason` leave of a series, as length * channels values. `deseason` is optional. */
CLRECUR_API clrecur_status clrecur_adjusted(const clrecur_context* context, const clrecur_series* series,
                                            int32_t detrend, double deseason, double* values);

/* As clrecur_rqa_pairs, and with a baseline from pairs of strangers. */
CLRECUR_API clrecur_status clrecur_rqa_strangers(const clrecur_context* context,
                                                 const clrecur_rqa_input* pairs, size_t count,
                                                 const clrecur_rqa_spec* spec, clrecur_results** results);

typedef struct clrecur_baseline {
  size_t struct_size;
  double value;
  double mean;
  double deviation;
  double p;
  size_t strangers;
} clrecur_baseline;

/* Of a measure of the pair at `index`, or with CLRECUR_UNSET of the whole study. */
CLRECUR_API clrecur_status clrecur_results_baseline(const clrecur_results* results, size_t index,
                                                    const char* name, clrecur_baseline* baseline);

/* Writes a measure of the second result less that of the first, and then the two ends of its interval. Both
   results need the same `confidence`. */
CLRECUR_API clrecur_status clrecur_results_difference(const clrecur_results* first, size_t first_index,
                                                      const clrecur_results* second, size_t second_index,
                                                      const char* name, double value_low_high[3]);

/* The matrices of a measure for each pair of a series' channels. */
typedef struct clrecur_coupling clrecur_coupling;

/* A NULL `measure` is "RR", and `pairing` is a clrecur_pairing. A `width` of 0 takes the whole series. */
CLRECUR_API clrecur_status clrecur_couple(const clrecur_context* context, const clrecur_series* series,
                                          const clrecur_rqa_spec* plot, const char* measure, int32_t pairing,
                                          size_t width, size_t step, clrecur_coupling** coupling);

typedef struct clrecur_couple_result {
  size_t struct_size;
  size_t matrices;
  size_t channels;
  const double* values; /* matrix by matrix, and row by row */
  clrecur_timings seconds;
  const clrecur_caution* cautions;
  size_t caution_count;
} clrecur_couple_result;

CLRECUR_API clrecur_status clrecur_coupling_get(const clrecur_coupling* coupling,
                                                clrecur_couple_result* result);
CLRECUR_API void clrecur_coupling_destroy(clrecur_coupling* coupling);

/* Start from clrecur_entropy_spec_init. */
typedef struct clrecur_entropy_spec {
  size_t struct_size;
  size_t dim;
  size_t delay;
  double threshold;
  size_t scales;
  double deseason;        /* optional */
  int32_t threshold_unit; /* CLRECUR_THRESHOLD_UNIT_ABSOLUTE or CLRECUR_THRESHOLD_UNIT_STD */
  int32_t normalize;
  int32_t detrend;
} clrecur_entropy_spec;

CLRECUR_API clrecur_status clrecur_entropy_spec_init(clrecur_entropy_spec* spec, size_t struct_size);

typedef struct clrecur_entropies clrecur_entropies;

/* A result for each window, or one for the whole input if `width` is 0. */
CLRECUR_API clrecur_status clrecur_entropy(const clrecur_context* context, const clrecur_rqa_input* input,
                                           const clrecur_entropy_spec* spec, size_t width, size_t step,
                                           clrecur_entropies** entropies);

typedef struct clrecur_entropy_result {
  size_t struct_size;
  double sample;      /* SampEn; NAN if undefined */
  double approximate; /* ApEn */
  uint64_t matches;
  uint64_t longer_matches;
  double threshold;
  size_t start; /* optional */
  clrecur_timings seconds;
  const clrecur_caution* cautions;
  size_t caution_count;
} clrecur_entropy_result;

CLRECUR_API size_t clrecur_entropies_count(const clrecur_entropies* entropies);
/* `scale` counts from 1. */
CLRECUR_API clrecur_status clrecur_entropies_get(const clrecur_entropies* entropies, size_t index,
                                                 size_t scale, clrecur_entropy_result* result);
CLRECUR_API void clrecur_entropies_destroy(clrecur_entropies* entropies);

CLRECUR_API clrecur_status clrecur_image_side(const clrecur_series* batch, size_t count,
                                              const clrecur_rqa_spec* spec, size_t* side);

/* Writes count * side * side values, which `size` must equal: recurrences, or distances unless `distances` is
   0. The image of a series that has no plot is NAN throughout. */
CLRECUR_API clrecur_status clrecur_recurrence_images(const clrecur_context* context,
                                                     const clrecur_series* batch, size_t count,
                                                     const clrecur_rqa_spec* spec, int32_t distances,
                                                     double* images, size_t size);

#ifdef __cplusplus
}
#endif
