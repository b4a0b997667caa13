#include "runtime/staging.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/parallel.hpp"

namespace clrecur::runtime {
namespace {

// Half as much is no faster than by the driver's own way.
constexpr std::size_t chunk_bytes = std::size_t{16} << 20;
constexpr std::size_t bytes_for_a_thread = std::size_t{1} << 20;
// More gain little.
constexpr std::size_t most_copying_threads = 8;

void copy_chunk(void* to, const void* from, std::size_t bytes, std::size_t threads) {
  const auto copy = [&](std::size_t first, std::size_t end) {
    std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, end - first);
  };
  base::in_parallel(bytes, bytes_for_a_thread, copy, std::min(threads, most_copying_threads));
}

}  // namespace

Staging::~Staging() {
  if (memory_ == nullptr) return;
  cl::Event unmapped;
  if (clEnqueueUnmapMemObject(queue_(), buffer_(), memory_, 0, nullptr, &unmapped()) == CL_SUCCESS)
    clWaitForEvents(1, &unmapped());
}

bool Staging::pays(const DeviceInfo& device, std::size_t bytes) {
  return bytes >= chunk_bytes && !device.shares_host_memory;
}

bool Staging::is_pinned(const Device& device) {
  if (std::exchange(has_tried_, true)) return memory_ != nullptr;
  queue_() = clCreateCommandQueue(device.context()(), device.handle()(), 0, nullptr);
  buffer_() = clCreateBuffer(device.context()(), CL_MEM_ALLOC_HOST_PTR, 2 * chunk_bytes, nullptr, nullptr);
  if (queue_() == nullptr || buffer_() == nullptr) return false;
  memory_ = static_cast<char*>(clEnqueueMapBuffer(queue_(), buffer_(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                  2 * chunk_bytes, 0, nullptr, nullptr, nullptr));
  return memory_ != nullptr;
}

bool Staging::write(const Device& device, const void* data, std::size_t bytes, const Commands& commands) {
  const std::unique_lock lock(in_use_, std::try_to_lock);
  if (!lock || !is_pinned(device)) return false;
  const std::size_t threads = device.threads();
  char* idle = memory_;
  char* travelling = memory_ + chunk_bytes;
  for (std::size_t offset = 0; offset < bytes; offset += chunk_bytes) {
    const std::size_t count = std::min(chunk_bytes, bytes - offset);
    copy_chunk(idle, static_cast<const char*>(data) + offset, count, threads);
    commands.finish();
    std::swap(idle, travelling);
    commands.start(offset, travelling, count);
  }
  commands.finish();
  return true;
}

bool Staging::read(const Device& device, void* data, std::size_t bytes, const Commands& commands) {
  const std::unique_lock lock(in_use_, std::try_to_lock);
  if (!lock || !is_pinned(device)) return false;
  const std::size_t threads = device.threads();
  char* idle = memory_;
  char* travelling = memory_ + chunk_bytes;
  commands.start(0, travelling, std::min(chunk_bytes, bytes));
  for (std::size_t offset = 0; offset < bytes; offset += chunk_bytes) {
    commands.finish();
    std::swap(idle, travelling);
    if (const std::size_t next = offset + chunk_bytes; next < bytes)
      commands.start(next, travelling, std::min(chunk_bytes, bytes - next));
    copy_chunk(static_cast<char*>(data) + offset, idle, std::min(chunk_bytes, bytes - offset), threads);
  }
  return true;
}

}  // namespace clrecur::runtime
