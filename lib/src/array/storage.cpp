#include "array/storage.hpp"

#include <cstring>
#include <new>

#include "base/pages.hpp"

namespace clrecur::arrays {

std::shared_ptr<void> allocate_host(std::size_t bytes) {
  // Allocators seldom reuse a block that they have aligned themselves, and fresh pages are slow.
  std::size_t room = bytes + runtime::shared_alignment;
  void* block = ::operator new(room);
  void* memory = block;
  std::align(runtime::shared_alignment, bytes, memory, room);
  base::prefer_large_pages(memory, bytes);
  return {memory, [block](void*) { ::operator delete(block); }};
}

bool Storage::is_on_device() const {
  const std::lock_guard lock(mutex_);
  return device_.memory != nullptr;
}

Transfers Storage::transfers() const {
  const std::lock_guard lock(mutex_);
  return {.to_host = device_.memory && !host_ ? bytes_ : 0,
          .to_device = host_ && !device_.memory ? bytes_ : 0};
}

std::shared_ptr<const void> Storage::on_host(const Context& context) {
  const std::lock_guard lock(mutex_);
  if (!host_) {
    std::shared_ptr<void> values = allocate_host(bytes_);
    if (device_.memory) runtime::Stream(context).read(device_, 0, values.get(), bytes_);
    host_ = std::move(values);
  }
  return host_;
}

runtime::Buffer Storage::on_device(runtime::Stream& stream) {
  const std::lock_guard lock(mutex_);
  if (!device_.memory && host_) {
    device_ = stream.share(host_, bytes_);
    is_shared_ = device_.memory != nullptr;
  }
  if (!device_.memory) {
    runtime::Buffer values = stream.allocate(bytes_);
    if (host_) stream.write(values, 0, host_.get(), bytes_);
    device_ = std::move(values);
  }
  return device_;
}

void Storage::read(const Context& context, std::size_t offset, void* values, std::size_t bytes) const {
  if (bytes == 0) return;
  const std::lock_guard lock(mutex_);
  if (host_) {
    std::memcpy(values, static_cast<const std::byte*>(host_.get()) + offset, bytes);
  } else {
    runtime::Stream(context).read(device_, offset, values, bytes);
  }
}

bool Storage::is_lent() const {
  const std::lock_guard lock(mutex_);
  return host_.use_count() > (is_shared_ ? 2 : 1) || device_.memory.use_count() > 1;
}

void* Storage::writable_on_host(const Context& context) {
  on_host(context);
  device_ = {};
  is_shared_ = false;
  return host_.get();
}

runtime::Buffer Storage::writable_on_device(runtime::Stream& stream) {
  on_device(stream);
  host_ = nullptr;
  is_shared_ = false;
  return device_;
}

}  // namespace clrecur::arrays
