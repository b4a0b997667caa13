#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/stream.hpp"

namespace clrecur::runtime {

/// Buffers that nothing uses any more, kept because GPU drivers take milliseconds to allocate and to free
/// one. Thread-safe.
class BufferPool {
 public:
  /// Past `capacity` bytes, the buffers that came first are freed.
  explicit BufferPool(std::size_t capacity) : capacity_(capacity) {}

  /// A buffer of at least `bytes`, and not many more.
  std::optional<Buffer> take(std::size_t bytes);

  /// No command may still use the buffer.
  void give(Buffer buffer);

 private:
  std::size_t capacity_;
  std::size_t held_ = 0;
  std::mutex mutex_;
  std::vector<Buffer> buffers_;
};

}  // namespace clrecur::runtime
