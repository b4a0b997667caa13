#pragma once

#include "clrecur/c/context.h"
#include "clrecur/c/series.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A parity-check matrix with its encoder. Several threads may use one at once. */
typedef struct clrecur_ldpc_code clrecur_ldpc_code;

/* The matrix in compressed rows: check i holds `bits[starts[i]]` to `bits[starts[i + 1] - 1]`. */
CLRECUR_API clrecur_status clrecur_ldpc_code_create(size_t length, size_t checks, const uint32_t* starts,
                                                    const uint32_t* bits, const uint32_t* punctured,
                                                    size_t punctured_count, clrecur_ldpc_code** code);
/* An alist or a QC file, or an address table of DVB-S2. */
CLRECUR_API clrecur_status clrecur_ldpc_code_read(const char* path, clrecur_ldpc_code** code);
/* Also a bare QC table or a base graph of 5G. The sizes are those of ldpc::TableSizes, and 0 where unset. */
CLRECUR_API clrecur_status clrecur_ldpc_code_read_table(const char* path, size_t length, size_t dimension,
                                                        size_t lifting, clrecur_ldpc_code** code);
/* New codes: of which these bits are sent in this order; are not sent either; or are always 0, and leave. */
CLRECUR_API clrecur_status clrecur_ldpc_code_with_sent(const clrecur_ldpc_code* code, const uint32_t* bits,
                                                       size_t count, clrecur_ldpc_code** changed);
CLRECUR_API clrecur_status clrecur_ldpc_code_puncture(const clrecur_ldpc_code* code, const uint32_t* bits,
                                                      size_t count, clrecur_ldpc_code** changed);
CLRECUR_API clrecur_status clrecur_ldpc_code_shorten(const clrecur_ldpc_code* code, const uint32_t* bits,
                                                     size_t count, clrecur_ldpc_code** changed);
/* A random code without 4-cycles. The usual column weight is 3. */
CLRECUR_API clrecur_status clrecur_ldpc_code_regular(size_t length, size_t dimension, uint64_t seed,
                                                     size_t column_weight, clrecur_ldpc_code** code);

typedef struct clrecur_ldpc_code_info {
  size_t struct_size;
  size_t length;
  size_t dimension;
  size_t checks;
  double rate;
  const uint32_t* information_bits; /* `dimension` of them */
  const uint32_t* punctured;
  size_t punctured_count;
  const uint32_t* sent;
  size_t sent_count;
} clrecur_ldpc_code_info;

CLRECUR_API clrecur_status clrecur_ldpc_code_get(const clrecur_ldpc_code* code, clrecur_ldpc_code_info* info);
CLRECUR_API clrecur_status clrecur_ldpc_code_check(const clrecur_ldpc_code* code, size_t index,
                                                   const uint32_t** bits, size_t* count);
CLRECUR_API clrecur_status clrecur_ldpc_code_write_alist(const clrecur_ldpc_code* code, const char* path);
CLRECUR_API void clrecur_ldpc_code_destroy(clrecur_ldpc_code* code);

/* For each frame, reads `dimension` bytes that are 0 or 1, and writes `length` of them. */
CLRECUR_API clrecur_status clrecur_ldpc_encode(const clrecur_ldpc_code* code, const uint8_t* information,
                                               size_t frames, uint8_t* codewords);

enum clrecur_ldpc_decoder {
  CLRECUR_LDPC_SUM_PRODUCT,
  CLRECUR_LDPC_MIN_SUM,
  CLRECUR_LDPC_NORMALIZED_MIN_SUM,
  CLRECUR_LDPC_OFFSET_MIN_SUM
};

enum clrecur_ldpc_schedule { CLRECUR_LDPC_FLOODING, CLRECUR_LDPC_LAYERED, CLRECUR_LDPC_FIRST_FIT };

/* Start from clrecur_ldpc_decode_spec_init. */
typedef struct clrecur_ldpc_decode_spec {
  size_t struct_size;
  int32_t decoder;  /* enum clrecur_ldpc_decoder */
  int32_t schedule; /* enum clrecur_ldpc_schedule */
  size_t iterations;
  int32_t early_stop;
  double factor;
  double offset;
  size_t message_bits; /* these two are optional */
  double message_step;
} clrecur_ldpc_decode_spec;

/* Fills in the defaults. `struct_size` is `sizeof *spec`. */
CLRECUR_API clrecur_status clrecur_ldpc_decode_spec_init(clrecur_ldpc_decode_spec* spec, size_t struct_size);

typedef struct clrecur_ldpc_decoded clrecur_ldpc_decoded;

CLRECUR_API clrecur_status clrecur_ldpc_decode(const clrecur_context* context, const clrecur_ldpc_code* code,
                                               const clrecur_series* llrs,
                                               const clrecur_ldpc_decode_spec* spec,
                                               clrecur_ldpc_decoded** decoded);

typedef struct clrecur_ldpc_decode_result {
  size_t struct_size;
  size_t frames;
  const uint8_t* bits; /* these two hold the code's `length` values for each frame */
  const float* llrs;
  const uint32_t* iterations; /* these two hold one */
  const uint8_t* converged;
  clrecur_timings seconds;
} clrecur_ldpc_decode_result;

CLRECUR_API clrecur_status clrecur_ldpc_decoded_get(const clrecur_ldpc_decoded* decoded,
                                                    clrecur_ldpc_decode_result* result);
CLRECUR_API void clrecur_ldpc_decoded_destroy(clrecur_ldpc_decoded* decoded);

enum clrecur_ldpc_counted { CLRECUR_LDPC_COUNTED_INFORMATION, CLRECUR_LDPC_COUNTED_CODE };

enum clrecur_ldpc_noise { CLRECUR_LDPC_NOISE_PHILOX, CLRECUR_LDPC_NOISE_MWC_DIV, CLRECUR_LDPC_NOISE_HOST };

enum clrecur_ldpc_channel { CLRECUR_LDPC_AWGN, CLRECUR_LDPC_RAYLEIGH, CLRECUR_LDPC_BSC, CLRECUR_LDPC_BEC };

enum clrecur_ldpc_modulation {
  CLRECUR_LDPC_BPSK,
  CLRECUR_LDPC_QPSK,
  CLRECUR_LDPC_QAM16,
  CLRECUR_LDPC_QAM64,
  CLRECUR_LDPC_QAM256
};

enum clrecur_ldpc_demapper { CLRECUR_LDPC_EXACT, CLRECUR_LDPC_MAX_LOG };

typedef struct clrecur_ldpc_point {
  size_t struct_size;
  double ebn0_db;
  uint64_t frames;
  uint64_t frame_errors;
  uint64_t bit_errors;
  uint64_t undetected_errors;
  double ber;
  double ber_low;
  double ber_high;
  double fer;
  double fer_low;
  double fer_high;
  double mean_iterations;
  double seconds;
  double bits_per_second;
  int32_t complete;
  double esn0_db; /* like ebn0_db, these two are NAN where the channel has none */
  double probability;
} clrecur_ldpc_point;

/* Runs on the calling thread whenever a point's counts have grown. `point` lasts until it returns. */
typedef void (*clrecur_ldpc_point_callback)(void* user_data, const clrecur_ldpc_point* point);

/* Start from clrecur_ldpc_sweep_spec_init, and set the points. */
typedef struct clrecur_ldpc_sweep_spec {
  size_t struct_size;
  const double* ebn0_db;
  size_t ebn0_count;
  const clrecur_ldpc_decode_spec* decoding;
  uint64_t frame_errors;
  uint64_t max_frames;
  uint64_t seed;
  int32_t all_zero;
  int32_t counted; /* enum clrecur_ldpc_counted */
  int32_t noise;   /* enum clrecur_ldpc_noise */
  size_t div;
  size_t batch; /* optional */
  clrecur_ldpc_point_callback on_point;
  void* on_point_user_data;
  int32_t channel;    /* enum clrecur_ldpc_channel */
  int32_t modulation; /* enum clrecur_ldpc_modulation */
  int32_t demapper;   /* enum clrecur_ldpc_demapper */
  int32_t interleave;
  size_t fading_block;
  /* The points, instead of ebn0_db. */
  const double* esn0_db;
  size_t esn0_count;
  const double* probability;
  size_t probability_count;
} clrecur_ldpc_sweep_spec;

CLRECUR_API clrecur_status clrecur_ldpc_sweep_spec_init(clrecur_ldpc_sweep_spec* spec, size_t struct_size);

/* The points, in the spec's order. */
typedef struct clrecur_ldpc_sweep clrecur_ldpc_sweep;

CLRECUR_API clrecur_status clrecur_ldpc_simulate(const clrecur_context* context,
                                                 const clrecur_ldpc_code* code,
                                                 const clrecur_ldpc_sweep_spec* spec,
                                                 clrecur_ldpc_sweep** sweep);
CLRECUR_API clrecur_status clrecur_ldpc_sweep_get(const clrecur_ldpc_sweep* sweep, size_t index,
                                                  clrecur_ldpc_point* point);
CLRECUR_API void clrecur_ldpc_sweep_destroy(clrecur_ldpc_sweep* sweep);

#ifdef __cplusplus
}
#endif
