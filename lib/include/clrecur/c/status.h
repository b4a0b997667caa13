#pragma once

#include <stddef.h>
#include <stdint.h>

#include "clrecur/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An optional size_t that has no value. */
#define CLRECUR_UNSET SIZE_MAX

typedef enum clrecur_status {
  CLRECUR_OK = 0,
  CLRECUR_OPTION_ERROR = 1, /* an option or an argument is out of range, NULL or contradicts another */
  CLRECUR_INPUT_ERROR = 2,  /* the data cannot be analysed as asked */
  CLRECUR_FILE_ERROR = 3,
  CLRECUR_DEVICE_ERROR = 4, /* a device is absent, or its driver failed */
  CLRECUR_CANCELLED = 5,    /* a callback asked to stop */
  CLRECUR_OUT_OF_MEMORY = 6,
  CLRECUR_OTHER_ERROR = 7 /* such as an exception from a callback that is written in C++ */
} clrecur_status;

/* The message of this thread's last failure, or "". It lasts until the thread's next failure. */
CLRECUR_API const char* clrecur_last_error(void);

/* The option at fault in that failure, such as "max_dim", or "". */
CLRECUR_API const char* clrecur_last_error_option(void);

/* A doubt about a result that was computed as asked. */
typedef struct clrecur_caution {
  const char* kind;    /* a word that programs can test for */
  const char* message; /* what is doubtful, and what to do */
} clrecur_caution;

/* "major.minor.patch" */
CLRECUR_API const char* clrecur_version(void);

#ifdef __cplusplus
}
#endif
