#pragma once

#include "clrecur/c/status.h"
#include "clrecur/opencl_handles.h"

#ifdef __cplusplus
extern "C" {
#endif

enum clrecur_sample_type { CLRECUR_FLOAT32, CLRECUR_FLOAT64 };

/* A view of a time series. Channels are interleaved, and NAN is a missing sample. Set `values` or `buffer`.
 */
typedef struct clrecur_series {
  size_t struct_size;
  size_t length;   /* samples in each channel */
  size_t channels; /* 0 stands for 1 */
  const double* values;

  struct _cl_mem* buffer;
  int32_t type;                      /* of the buffer's values: enum clrecur_sample_type */
  size_t offset;                     /* into the buffer, in values */
  struct _cl_event* const* wait_for; /* the buffer is read only after these are complete */
  size_t wait_for_count;
} clrecur_series;

/* Writes `length` samples of the benchmark's signal to `values`. */
CLRECUR_API clrecur_status clrecur_roessler(size_t length, uint64_t seed, double* values);

#ifdef __cplusplus
}
#endif
