#pragma once

#include "clrecur/c/context.h"
#include "clrecur/c/rqa_spec.h"
#include "clrecur/c/series.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The options of the search for delay and dimension. An int32_t is a value of the enumeration of its name, or
   else a switch. Start from clrecur_embed_spec_init. */
typedef struct clrecur_embed_spec {
  size_t struct_size;
  size_t delay;     /* optional */
  size_t max_delay; /* optional */
  size_t max_dim;
  int32_t delay_method;
  int32_t dim_method;
  int32_t all_methods;
  int32_t normalize;
  size_t theiler; /* optional */
} clrecur_embed_spec;

/* Fills in the defaults. `struct_size` is `sizeof *spec`. */
CLRECUR_API clrecur_status clrecur_embed_spec_init(clrecur_embed_spec* spec, size_t struct_size);

/* What a search found. */
typedef struct clrecur_embedding clrecur_embedding;

/* The delay alone, in linear time. The result has no dimension and no curves for dimensions. */
CLRECUR_API clrecur_status clrecur_choose_delay(const clrecur_context* context, const clrecur_series* series,
                                                const clrecur_embed_spec* spec,
                                                clrecur_embedding** embedding);

/* The delay, then the dimension. */
CLRECUR_API clrecur_status clrecur_embed(const clrecur_context* context, const clrecur_series* series,
                                         const clrecur_embed_spec* spec, clrecur_embedding** embedding);

/* One method's answer, and why it is this one or why there is none. */
typedef struct clrecur_estimate {
  size_t value; /* optional */
  const char* reason;
} clrecur_estimate;

typedef struct clrecur_embed_result {
  size_t struct_size;
  clrecur_estimate delay; /* always set */
  clrecur_estimate delay_by_mutual_information;
  clrecur_estimate delay_by_autocorrelation;
  clrecur_estimate delay_by_zero_crossing;
  const double* mutual_information; /* these two by lag, from 0 */
  const double* autocorrelation;
  size_t lag_count;

  clrecur_estimate dim; /* unset if nothing saturates, as for noise */
  clrecur_estimate dim_by_correlation;
  clrecur_estimate dim_by_false_neighbours;
  clrecur_estimate dim_by_cao;
  double correlation_dimension; /* optional */
  size_t max_dim;               /* there are curves for the dimensions from 1 to this one */
  size_t theiler;               /* optional */
  size_t samples;
  size_t vectors;
  uint64_t pairs;
  const double* radii;
  size_t radius_count;
  clrecur_timings seconds;
  const clrecur_caution* cautions;
  size_t caution_count;
  clrecur_estimate suggested_dim; /* `dim`, or else the best-supported dimension; CLRECUR_AUTO takes it */
  size_t suggested_theiler;       /* the Theiler window of CLRECUR_AUTO */
} clrecur_embed_result;

/* What was measured in one embedding dimension. What is undefined or was not computed is NAN or empty. */
typedef struct clrecur_dim_curves {
  size_t struct_size;
  const uint64_t* close_pairs; /* these three for each of the result's radii */
  const double* correlation_sum;
  const double* local_slope;
  size_t radius_count;
  double min_radius; /* these three describe the scaling region */
  double max_radius;
  double correlation_dimension;
  double false_neighbours;
  double cao_e1;
  double cao_e2;
} clrecur_dim_curves;

CLRECUR_API clrecur_status clrecur_embedding_get(const clrecur_embedding* embedding,
                                                 clrecur_embed_result* result);
CLRECUR_API clrecur_status clrecur_embedding_curves(const clrecur_embedding* embedding, size_t dim,
                                                    clrecur_dim_curves* curves);
CLRECUR_API void clrecur_embedding_destroy(clrecur_embedding* embedding);

#ifdef __cplusplus
}
#endif
