// The OpenCL functions that the library calls, for builds that do not link the loader (CLRECUR_LINK_OPENCL is
// off). Each passes its call on to the system's loader. On Linux a driver may be installed without one, and
// is then called directly, as the extension cl_khr_icd lays down.
#if defined(CLRECUR_LOADS_OPENCL)
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <algorithm>
#include <tuple>
#include <type_traits>
#include <vector>

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif
#if defined(__linux__)
#include <CL/cl_icd.h>

#include <fstream>

#include "base/system.hpp"
#include "base/text.hpp"
#endif

namespace {

void* find_function(const char* name) {
#if defined(_WIN32)
  static const HMODULE loader = LoadLibraryExW(L"OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return loader == nullptr ? nullptr : reinterpret_cast<void*>(GetProcAddress(loader, name));
#else
#if defined(__APPLE__)
  constexpr const char* file = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
  constexpr const char* file = "libOpenCL.so.1";
#endif
  static void* const loader = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  return loader == nullptr ? nullptr : dlsym(loader, name);
#endif
}

#if defined(__linux__)
void add_platforms(const std::string& driver, std::vector<cl_platform_id>& platforms) {
  void* library = dlopen(driver.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* finder = library == nullptr ? nullptr : dlsym(library, "clGetExtensionFunctionAddress");
  if (finder == nullptr) return;
  const auto list = reinterpret_cast<decltype(&clGetPlatformIDs)>(
      reinterpret_cast<void* (*)(const char*)>(finder)("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS) return;
  std::vector<cl_platform_id> found(count);
  if (count == 0 || list(count, found.data(), nullptr) != CL_SUCCESS) return;
  for (cl_platform_id platform : found) {
    if (std::find(platforms.begin(), platforms.end(), platform) == platforms.end())
      platforms.push_back(platform);
  }
}

std::vector<cl_platform_id> platforms_of_drivers() {
  std::vector<cl_platform_id> platforms;
  for (std::string names : clrecur::base::opencl_driver_files().value_or(std::vector<std::string>())) {
    if (names.ends_with(".icd")) {
      std::ifstream file(names);
      if (!std::getline(file, names)) continue;
    }
    for (const std::string_view name : clrecur::base::split_at(names, ':'))
      add_platforms(std::string(name), platforms);
  }
  return platforms;
}

/// Each object of a driver begins with a pointer to the driver's functions.
#define DRIVERS_FUNCTION(name, object) \
  ((object) == nullptr ? nullptr       \
                       : reinterpret_cast<void*>((*reinterpret_cast<cl_icd_dispatch**>(object))->name))
#else
std::vector<cl_platform_id> platforms_of_drivers() { return {}; }

#define DRIVERS_FUNCTION(name, object) nullptr
#endif

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned CL_API_CALL(Parameters...)> {
  using Result = Returned;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;

  static Result call(void* function, Parameters... arguments) {
    if (function != nullptr)
      return reinterpret_cast<Result(CL_API_CALL*)(Parameters...)>(function)(arguments...);
    if constexpr (std::is_pointer_v<Result>) {
      return nullptr;
    } else {
      return CL_PLATFORM_NOT_FOUND_KHR;
    }
  }
};

}  // namespace

#define LIST_1(item, name) item(name, 0)
#define LIST_2(item, name) LIST_1(item, name), item(name, 1)
#define LIST_3(item, name) LIST_2(item, name), item(name, 2)
#define LIST_4(item, name) LIST_3(item, name), item(name, 3)
#define LIST_5(item, name) LIST_4(item, name), item(name, 4)
#define LIST_6(item, name) LIST_5(item, name), item(name, 5)
#define LIST_7(item, name) LIST_6(item, name), item(name, 6)
#define LIST_8(item, name) LIST_7(item, name), item(name, 7)
#define LIST_9(item, name) LIST_8(item, name), item(name, 8)
#define LIST_10(item, name) LIST_9(item, name), item(name, 9)
#define PARAMETER(name, index) Signature<decltype(name)>::Parameter<index> argument##index
#define ARGUMENT(name, index) argument##index
#define FORWARD_BY(name, count, object)                                                          \
  extern "C" Signature<decltype(name)>::Result CL_API_CALL name(LIST_##count(PARAMETER, name)) { \
    static void* const loaders = find_function(#name);                                           \
    void* const function = loaders != nullptr ? loaders : DRIVERS_FUNCTION(name, object);        \
    return Signature<decltype(name)>::call(function, LIST_##count(ARGUMENT, name));              \
  }
#define FORWARD(name, count) FORWARD_BY(name, count, argument0)

extern "C" cl_int CL_API_CALL clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  static void* const loaders = find_function("clGetPlatformIDs");
  if (loaders != nullptr) return Signature<decltype(clGetPlatformIDs)>::call(loaders, room, platforms, count);
  static const std::vector<cl_platform_id> found = platforms_of_drivers();
  if (count != nullptr) *count = static_cast<cl_uint>(found.size());
  if (platforms != nullptr) std::copy_n(found.begin(), std::min<std::size_t>(room, found.size()), platforms);
  return found.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

FORWARD(clBuildProgram, 6)
FORWARD(clCreateBuffer, 5)
FORWARD(clCreateCommandQueue, 4)
FORWARD_BY(clCreateContext, 6, argument2[0])
FORWARD(clCreateImage, 6)
FORWARD(clCreateKernel, 3)
FORWARD(clCreateProgramWithBinary, 7)
FORWARD(clCreateProgramWithSource, 5)
FORWARD(clEnqueueCopyBuffer, 9)
FORWARD(clEnqueueCopyBufferToImage, 9)
FORWARD(clEnqueueFillBuffer, 9)
FORWARD(clEnqueueMapBuffer, 10)
FORWARD(clEnqueueNDRangeKernel, 9)
FORWARD(clEnqueueReadBuffer, 9)
FORWARD(clEnqueueUnmapMemObject, 6)
FORWARD(clEnqueueWriteBuffer, 9)
FORWARD(clFlush, 1)
FORWARD(clGetCommandQueueInfo, 5)
FORWARD(clGetDeviceIDs, 5)
FORWARD(clGetDeviceInfo, 5)
FORWARD(clGetEventProfilingInfo, 5)
FORWARD(clGetKernelWorkGroupInfo, 6)
FORWARD(clGetMemObjectInfo, 5)
FORWARD(clGetPlatformInfo, 5)
FORWARD(clGetProgramBuildInfo, 6)
FORWARD(clGetProgramInfo, 5)
FORWARD(clReleaseCommandQueue, 1)
FORWARD(clReleaseContext, 1)
FORWARD(clReleaseDevice, 1)
FORWARD(clReleaseEvent, 1)
FORWARD(clReleaseKernel, 1)
FORWARD(clReleaseMemObject, 1)
FORWARD(clReleaseProgram, 1)
FORWARD(clRetainCommandQueue, 1)
FORWARD(clRetainContext, 1)
FORWARD(clRetainDevice, 1)
FORWARD(clRetainEvent, 1)
FORWARD(clRetainKernel, 1)
FORWARD(clRetainMemObject, 1)
FORWARD(clRetainProgram, 1)
FORWARD(clSetKernelArg, 4)
FORWARD(clSetMemObjectDestructorCallback, 3)
FORWARD_BY(clWaitForEvents, 2, argument1[0])
#endif
