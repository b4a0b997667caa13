#include "application/spy.hpp"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#define LOADERS(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace clrecur::test {

constinit Spy spy;

namespace {

thread_local std::optional<std::chrono::steady_clock::time_point> busy_since;
thread_local std::chrono::nanoseconds awaited_work{};  // that no event has told of yet

}  // namespace

extern "C" {

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  ++spy.platform_queries;
  if (char* list = std::getenv("OCL_ICD_FILENAMES"); list != nullptr && spy.split_driver_list) {
    std::replace(list, list + std::strlen(list), ':', '\0');
  }
  return LOADERS(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value, size_t* size) {
  const cl_int status = LOADERS(clGetDeviceInfo)(device, name, capacity, value, size);
  if (spy.has_own_memory && name == CL_DEVICE_HOST_UNIFIED_MEMORY && value != nullptr)
    *static_cast<cl_bool*>(value) = CL_FALSE;
  return status;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity, void* value,
                             size_t* size) {
  if (spy.fail_queue_queries) return CL_INVALID_COMMAND_QUEUE;
  return LOADERS(clGetCommandQueueInfo)(queue, name, capacity, value, size);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* status) {
  if (spy.fail_vkfft_programs && std::strstr(texts[0], "VkFFT_main") != nullptr) {
    *status = CL_OUT_OF_RESOURCES;
    return nullptr;
  }
  return LOADERS(clCreateProgramWithSource)(context, count, texts, lengths, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* items, const size_t* group,
                              cl_uint wait_count, const cl_event* waits, cl_event* event) {
  if (spy.fail_launches || spy.fail_next_launch.exchange(false)) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (queue == spy.failing_queue && spy.launches_until_failure-- <= 0) return CL_OUT_OF_RESOURCES;
  if (spy.kernels_last_until_awaited && !busy_since) busy_since = std::chrono::steady_clock::now();
  return LOADERS(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group, wait_count, waits,
                                         event);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  const cl_int status = LOADERS(clWaitForEvents)(count, events);
  if (busy_since) awaited_work += std::chrono::steady_clock::now() - *busy_since;
  busy_since.reset();
  return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void* value,
                               size_t* size) {
  const cl_int status = LOADERS(clGetEventProfilingInfo)(event, name, capacity, value, size);
  if (spy.kernels_last_until_awaited) {
    *static_cast<cl_ulong*>(value) =
        name == CL_PROFILING_COMMAND_END ? static_cast<cl_ulong>(std::exchange(awaited_work, {}).count()) : 0;
  }
  return status;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* data, cl_uint wait_count, const cl_event* waits,
                           cl_event* event) {
  spy.host_bytes += size;
  return LOADERS(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, data, wait_count, waits, event);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event* waits,
                         cl_event* event, cl_int* status) {
  if (spy.fail_mappings) return nullptr;
  spy.host_bytes += size;
  ++spy.mappings;
  return LOADERS(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, wait_count, waits, event,
                                     status);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* mapped, cl_uint wait_count,
                               const cl_event* waits, cl_event* event) {
  ++spy.unmappings;
  return LOADERS(clEnqueueUnmapMemObject)(queue, buffer, mapped, wait_count, waits, event);
}

}  // extern "C"
}  // namespace clrecur::test
