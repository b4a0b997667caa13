#pragma once

#include "clrecur/c/status.h"
#include "clrecur/opencl_handles.h"

#ifdef __cplusplus
extern "C" {
#endif

enum clrecur_device_kind {
  CLRECUR_DEVICE_HOST,
  CLRECUR_DEVICE_CPU,
  CLRECUR_DEVICE_GPU,
  CLRECUR_DEVICE_ACCELERATOR
};

typedef struct clrecur_device_info {
  size_t struct_size;
  size_t index; /* unset for the host */
  const char* name;
  const char* vendor;
  const char* platform;
  const char* opencl_version;
  const char* driver_version;
  const char* unusable_reason; /* "" if clrecur can use the device */
  int32_t kind;                /* enum clrecur_device_kind */
  int32_t is_default;
  int32_t shares_host_memory;
  int32_t images;
  int32_t fp64;
  int32_t atomics64;
  uint32_t compute_units;
  uint32_t clock_mhz;
  uint64_t global_memory_bytes;
  uint64_t max_allocation_bytes;
  uint64_t local_memory_bytes;
  uint64_t constant_memory_bytes;
  size_t max_work_group_size;
  size_t max_image_texels;
  size_t max_image_width;
  size_t max_image_height;
} clrecur_device_info;

/* The OpenCL devices of all platforms; none where no driver is installed. */
typedef struct clrecur_devices clrecur_devices;

CLRECUR_API clrecur_status clrecur_list_devices(clrecur_devices** devices);
CLRECUR_API size_t clrecur_devices_count(const clrecur_devices* devices);
CLRECUR_API clrecur_status clrecur_devices_get(const clrecur_devices* devices, size_t index,
                                               clrecur_device_info* info);
CLRECUR_API void clrecur_devices_destroy(clrecur_devices* devices);

/* A sentence that tells how to get an OpenCL driver. */
CLRECUR_API const char* clrecur_driver_advice(void);

enum clrecur_log_level { CLRECUR_LOG_DEBUG, CLRECUR_LOG_INFO, CLRECUR_LOG_WARNING };

enum clrecur_input_path {
  CLRECUR_INPUT_PATH_AUTOMATIC,
  CLRECUR_INPUT_PATH_BUFFER,
  CLRECUR_INPUT_PATH_IMAGE,
  CLRECUR_INPUT_PATH_LOCAL
};

/* Callbacks run on the thread that called the library. Their texts last until they return. */
typedef void (*clrecur_log_callback)(void* user_data, int32_t level, const char* message);
/* Returns 0 to cancel the call, and anything else to go on. */
typedef int (*clrecur_progress_callback)(void* user_data, const char* stage, double fraction);

typedef struct clrecur_context_options {
  size_t struct_size;
  const char* cache_dir;    /* NULL: CLRECUR_CACHE_DIR, or else the user's cache folder. "": no disk cache */
  const char* dump_kernels; /* NULL: CLRECUR_DUMP_KERNELS */
  int32_t input_path;       /* enum clrecur_input_path */
  clrecur_log_callback log;
  void* log_user_data;
  size_t threads; /* the most that one call uses on the host. 0: CLRECUR_THREADS, or else all cores */
} clrecur_context_options;

/* A device, its queue and its compiled kernels. Several threads may use one context at once. */
typedef struct clrecur_context clrecur_context;

/* `device` is "auto", "gpu", "cpu", "host", an index or a part of a name. NULL: CLRECUR_DEVICE, or "auto".
 * With "all" or a list such as "0,1", the devices share each job that can be split. */
CLRECUR_API clrecur_status clrecur_context_create(const char* device, const clrecur_context_options* options,
                                                  clrecur_context** context);

/* Works on an application's cl_command_queue, which is retained. */
CLRECUR_API clrecur_status clrecur_context_adopt(struct _cl_command_queue* queue,
                                                 const clrecur_context_options* options,
                                                 clrecur_context** context);

/* A second handle to the same queue and kernels, whose calls report to `progress`. Destroy both, in any
 * order. */
CLRECUR_API clrecur_status clrecur_context_with_progress(const clrecur_context* context,
                                                         clrecur_progress_callback progress, void* user_data,
                                                         clrecur_context** reporting);

/* A second handle, whose calls save finished shards in `file` (UTF-8) and resume from it. A file that is
 * damaged or of other data is left as it is, and gives an input error, here or in the call. */
CLRECUR_API clrecur_status clrecur_context_with_checkpoint(const clrecur_context* context, const char* file,
                                                           clrecur_context** resuming);

/* All of the context's devices. clrecur_context_device gives the first. */
CLRECUR_API clrecur_status clrecur_context_devices(const clrecur_context* context, clrecur_devices** devices);

CLRECUR_API clrecur_status clrecur_context_device(const clrecur_context* context, clrecur_device_info* info);

/* The cl_command_queue, which stays the context's; NULL on the host. */
CLRECUR_API struct _cl_command_queue* clrecur_context_queue(const clrecur_context* context);

CLRECUR_API void clrecur_context_destroy(clrecur_context* context);

/* Where the time of a call went, in seconds. */
typedef struct clrecur_timings {
  double compile;
  double transfer;
  double kernel;
  double compute;
} clrecur_timings;

#ifdef __cplusplus
}
#endif
