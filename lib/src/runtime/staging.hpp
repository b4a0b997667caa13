#pragma once

#include <cstddef>
#include <functional>
#include <mutex>

#include "runtime/device.hpp"
#include "runtime/opencl.hpp"

namespace clrecur::runtime {

/// Pinned memory of the host, for large transfers to and from a device that has memory of its own. A driver
/// passes other memory through a pinned copy on one thread. Here several threads copy one chunk while another
/// travels. Thread-safe: it serves one transfer at a time, and refuses others meanwhile.
class Staging {
 public:
  /// The commands of the stream that transfers.
  struct Commands {
    /// Starts to move the `bytes` at `offset` of the transfer, from or to `pinned`.
    std::function<void(std::size_t offset, void* pinned, std::size_t bytes)> start;
    std::function<void()> finish;
  };

  Staging() = default;
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  static bool pays(const DeviceInfo& device, std::size_t bytes);

  /// Both return false if they have done nothing, since the memory is in use or cannot be had.
  bool write(const Device& device, const void* data, std::size_t bytes, const Commands& commands);
  bool read(const Device& device, void* data, std::size_t bytes, const Commands& commands);

 private:
  bool is_pinned(const Device& device);

  std::mutex in_use_;
  bool has_tried_ = false;
  /// Its own, so that unmapping waits for no command of an application's.
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  char* memory_ = nullptr;
};

}  // namespace clrecur::runtime
