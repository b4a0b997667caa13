#include "runtime/buffer_pool.hpp"

#include <algorithm>

namespace clrecur::runtime {

std::optional<Buffer> BufferPool::take(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(buffers_.begin(), buffers_.end(), [&](const Buffer& idle) {
    return idle.bytes >= bytes && idle.bytes <= bytes + bytes / 2;
  });
  if (found == buffers_.end()) return std::nullopt;
  Buffer buffer = std::move(*found);
  buffers_.erase(found);
  held_ -= buffer.bytes;
  return buffer;
}

void BufferPool::give(Buffer buffer) {
  if (buffer.bytes > capacity_) return;
  const std::lock_guard lock(mutex_);
  held_ += buffer.bytes;
  buffers_.push_back(std::move(buffer));
  while (held_ > capacity_) {
    held_ -= buffers_.front().bytes;
    buffers_.erase(buffers_.begin());
  }
}

}  // namespace clrecur::runtime
