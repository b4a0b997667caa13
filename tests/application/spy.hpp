#pragma once

#include <atomic>
#include <cstddef>

namespace clrecur::test {

/// What passes between this program and the OpenCL loader. spy.cpp defines some OpenCL functions, which the
/// linker prefers to the loader's, and forwards them.
struct Spy {
  std::atomic<std::size_t> platform_queries{0};  ///< every use of OpenCL begins with one
  std::atomic<std::size_t> host_bytes{0};        ///< read or mapped from the device
  std::atomic<std::size_t> mappings{0};
  std::atomic<std::size_t> unmappings{0};
  std::atomic<bool> has_own_memory{false};  ///< a device says so, as a GPU on a card does
  std::atomic<bool> fail_mappings{false};
  std::atomic<bool> split_driver_list{false};  ///< in the environment, as some loaders do
  std::atomic<bool> fail_queue_queries{false};
  std::atomic<bool> fail_launches{false};
  std::atomic<bool> fail_next_launch{false};
  std::atomic<bool> fail_vkfft_programs{false};
  std::atomic<const void*> failing_queue{nullptr};  ///< which takes only so many more launches
  std::atomic<int> launches_until_failure{0};
  /// Events then tell of a device that works from a thread's launch until that thread has waited.
  std::atomic<bool> kernels_last_until_awaited{false};
};

extern Spy spy;

}  // namespace clrecur::test
