// An OpenCL application hands over its queue, and samples that are still on their way into its buffer.
#define CL_TARGET_OPENCL_VERSION 120
#if defined(__APPLE__)
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <clrecur/rqa.hpp>
#include <clrecur/signals.hpp>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

void check(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

cl_device_id first_device() {
  cl_uint count = 0;
  check(clGetPlatformIDs(0, nullptr, &count));
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr));
  for (cl_platform_id platform : platforms) {
    cl_device_id device = nullptr;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS) return device;
  }
  throw std::runtime_error("there is no OpenCL device");
}

void analyse(cl_command_queue queue, const clrecur::DeviceSamples& samples) {
  const clrecur::Context context =
      clrecur::Context::adopt(queue).with_progress([](const clrecur::Progress& now) {
        std::printf("%.0f%% of %s\n", 100 * now.fraction, std::string(now.stage).c_str());
        return true;  // false would cancel
      });
  const clrecur::RqaResult result = clrecur::rqa(context, samples, {.dim = 3, .delay = 6, .threshold = 1.2});
  std::printf("DET %.6f\n", result.determinism());
}

}  // namespace

int main() try {
  cl_int status = CL_SUCCESS;
  cl_device_id device = first_device();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status);

  // The samples follow 64 values of the application's own.
  const std::vector<double> signal = clrecur::roessler(2000);
  const std::size_t offset = 64;
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_READ_WRITE, (offset + signal.size()) * sizeof(double), nullptr, &status);
  check(status);
  cl_event written = nullptr;
  check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, offset * sizeof(double), signal.size() * sizeof(double),
                             signal.data(), 0, nullptr, &written));

  analyse(queue, {.buffer = buffer,
                  .type = clrecur::SampleType::float64,
                  .offset = offset,
                  .length = signal.size(),
                  .wait_for = {written}});

  clReleaseEvent(written);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
