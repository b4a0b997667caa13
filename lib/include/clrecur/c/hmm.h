#pragma once

#include "clrecur/c/context.h"
#include "clrecur/c/series.h"

#ifdef __cplusplus
extern "C" {
#endif

enum clrecur_hmm_emission {
  CLRECUR_HMM_CATEGORICAL,
  CLRECUR_HMM_GAUSSIAN,
  CLRECUR_HMM_GIVEN,
  CLRECUR_HMM_MIXTURE,
  CLRECUR_HMM_POISSON,
  CLRECUR_HMM_MULTINOMIAL,
  CLRECUR_HMM_AUTOREGRESSIVE
};

enum clrecur_hmm_covariance { CLRECUR_HMM_DIAG, CLRECUR_HMM_FULL, CLRECUR_HMM_SPHERICAL, CLRECUR_HMM_TIED };

enum clrecur_hmm_arithmetic {
  CLRECUR_HMM_ARITHMETIC_AUTO,
  CLRECUR_HMM_SCALED32,
  CLRECUR_HMM_LOG32,
  CLRECUR_HMM_FLOAT64
};

enum clrecur_hmm_strategy {
  CLRECUR_HMM_STRATEGY_AUTO,
  CLRECUR_HMM_ACROSS_STATES,
  CLRECUR_HMM_ACROSS_SEQUENCES,
  CLRECUR_HMM_ALONG_TIME
};

/* A view of a hidden Markov model, whose arrays are those of clrecur/hmm.hpp. With `symbols` its emissions
   are categorical. With `features` they are a mixture if it has `components`, an autoregression if it has an
   `order`, Poisson if it has `lambdas`, multinomial if it has `emissionprob`, and else Gaussian. With
   neither, the observations are log-likelihoods of the states. */
typedef struct clrecur_hmm_model {
  size_t struct_size;
  size_t states;
  size_t symbols;
  size_t features;
  const double* startprob;
  const double* transmat;
  const double* emissionprob;
  const double* means;
  const double* covars;    /* for each Gaussian `features` variances, or a matrix if full or tied */
  int32_t covariance_type; /* enum clrecur_hmm_covariance */
  size_t components;
  size_t order;
  size_t n_trials; /* 0 if the steps differ in their totals */
  const double* weights;
  const double* lambdas;
  const double* intercepts;
  const double* coefficients;
} clrecur_hmm_model;

typedef struct clrecur_hmm_spec {
  size_t struct_size;
  const size_t* lengths;
  size_t length_count; /* 0: one sequence */
  int32_t arithmetic;  /* enum clrecur_hmm_arithmetic */
  int32_t strategy;    /* enum clrecur_hmm_strategy */
  size_t workspace_bytes;
} clrecur_hmm_spec;

/* Start from clrecur_hmm_fit_spec_init. Each prior is one number for all. */
typedef struct clrecur_hmm_fit_spec {
  size_t struct_size;
  int32_t emission; /* enum clrecur_hmm_emission; -1: as the starting model's counts and arrays say */
  uint64_t seed;
  size_t restarts; /* 0: 8 where the emissions are drawn, and else 1 */
  size_t iterations;
  double tolerance;
  const char* params;
  double min_covar;
  double startprob_prior;
  double transmat_prior;
  double emissionprob_prior;
  double means_prior;
  double means_weight;
  double covars_prior;
  double covars_weight;
  double covars_steps;
  double weights_prior;
  double lambdas_prior;
  double lambdas_weight;
  /* Numbers of states, of which that with the lowest BIC is kept. The start's `states` is then 0. */
  const size_t* candidates;
  size_t candidate_count;
} clrecur_hmm_fit_spec;

/* Fills in the defaults. `struct_size` is `sizeof *spec`. */
CLRECUR_API clrecur_status clrecur_hmm_fit_spec_init(clrecur_hmm_fit_spec* spec, size_t struct_size);

/* What one of the following functions has computed. */
typedef struct clrecur_hmm_result clrecur_hmm_result;

CLRECUR_API clrecur_status clrecur_hmm_score(const clrecur_context* context, const clrecur_hmm_model* model,
                                             const clrecur_series* observations, const clrecur_hmm_spec* spec,
                                             clrecur_hmm_result** result);
CLRECUR_API clrecur_status clrecur_hmm_posteriors(const clrecur_context* context,
                                                  const clrecur_hmm_model* model,
                                                  const clrecur_series* observations,
                                                  const clrecur_hmm_spec* spec, clrecur_hmm_result** result);
CLRECUR_API clrecur_status clrecur_hmm_decode(const clrecur_context* context, const clrecur_hmm_model* model,
                                              const clrecur_series* observations,
                                              const clrecur_hmm_spec* spec, clrecur_hmm_result** result);
/* The arrays of `start` that are NULL are drawn. If only `states` is set, emissions are Gaussian. */
CLRECUR_API clrecur_status clrecur_hmm_fit(const clrecur_context* context, const clrecur_hmm_model* start,
                                           const clrecur_series* observations,
                                           const clrecur_hmm_fit_spec* training, const clrecur_hmm_spec* spec,
                                           clrecur_hmm_result** result);
CLRECUR_API clrecur_status clrecur_hmm_sample(const clrecur_context* context, const clrecur_hmm_model* model,
                                              const clrecur_hmm_spec* spec, uint64_t seed,
                                              clrecur_hmm_result** result);
/* These two give a result that holds only the model and its JSON. */
CLRECUR_API clrecur_status clrecur_hmm_from_json(const char* text, clrecur_hmm_result** result);
CLRECUR_API clrecur_status clrecur_hmm_to_json(const clrecur_hmm_model* model, clrecur_hmm_result** result);

/* What the function has not computed is NULL, 0 or NAN. */
typedef struct clrecur_hmm_values {
  size_t struct_size;
  double log_likelihood; /* after decoding, the log-probability of the path */
  const double* per_sequence;
  size_t sequence_count;

  size_t steps;
  const double* posteriors;   /* steps by states */
  const uint32_t* states;     /* decoded or drawn */
  const double* observations; /* drawn: steps by features, or a symbol for each step */

  const clrecur_hmm_model* model; /* trained or read */
  const char* json;
  const double* history;
  size_t iterations;
  const double* restarts;
  size_t restart_count;
  size_t parameters;
  double aic;
  double bic;
  int32_t converged;

  int32_t arithmetic;
  int32_t strategy;
  int32_t in_logs;
  clrecur_timings seconds;

  const clrecur_caution* cautions;
  size_t caution_count;
  const double* candidate_bics; /* in the order of the spec's candidates */
  size_t candidate_count;
} clrecur_hmm_values;

CLRECUR_API clrecur_status clrecur_hmm_result_get(const clrecur_hmm_result* result,
                                                  clrecur_hmm_values* values);
CLRECUR_API void clrecur_hmm_result_destroy(clrecur_hmm_result* result);

#ifdef __cplusplus
}
#endif
