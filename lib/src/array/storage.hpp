#pragma once

#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "array/access.hpp"

namespace clrecur::arrays {

/// A flat run of values on the host, on the device or on both. They move when they are asked for, and a copy
/// stays behind; a CPU's device takes the host's without one. Thread-safe, but for the `writable` members,
/// which need the only reference.
class Storage {
 public:
  /// Without memory, until it is written to.
  explicit Storage(std::size_t bytes) : bytes_(bytes) {}
  Storage(std::size_t bytes, std::shared_ptr<void> values) : bytes_(bytes), host_(std::move(values)) {}
  Storage(std::size_t bytes, runtime::Buffer values) : bytes_(bytes), device_(std::move(values)) {}

  /// Whether the host's values are the caller's, and so must never change.
  std::atomic<bool> is_borrowed = false;
  /// If set, the memory that the values get on the host.
  std::shared_ptr<void> room;

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] bool is_on_device() const {
    const std::lock_guard lock(mutex_);
    return device_.memory != nullptr;
  }

  [[nodiscard]] Transfers transfers() const {
    const std::lock_guard lock(mutex_);
    return {.to_host = device_.memory && !host_ ? bytes_ : 0,
            .to_device = host_ && !device_.memory ? bytes_ : 0};
  }

  std::shared_ptr<const void> on_host(const Context& context) {
    const std::lock_guard lock(mutex_);
    if (!host_) {
      std::shared_ptr<void> values = room ? room : allocate_host(bytes_);
      if (device_.memory) runtime::Stream(context).read(device_, 0, values.get(), bytes_);
      host_ = std::move(values);
    }
    return host_;
  }

  runtime::Buffer on_device(runtime::Stream& stream) {
    const std::lock_guard lock(mutex_);
    if (!device_.memory && host_ && !is_borrowed) {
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

  /// From either side, and leaves no copy behind.
  void read(const Context& context, std::size_t offset, void* values, std::size_t bytes) const {
    if (bytes == 0) return;
    const std::lock_guard lock(mutex_);
    if (host_) {
      std::memcpy(values, static_cast<const std::byte*>(host_.get()) + offset, bytes);
    } else {
      runtime::Stream(context).read(device_, offset, values, bytes);
    }
  }

  void stop_borrowing() {
    const std::lock_guard lock(mutex_);
    if (!is_borrowed) return;
    std::shared_ptr<void> own = allocate_host(bytes_);
    std::memcpy(own.get(), host_.get(), bytes_);
    host_ = std::move(own);
    is_borrowed = false;
  }

  /// Whether someone else holds the memory, and counts on its not changing.
  [[nodiscard]] bool is_lent() const {
    const std::lock_guard lock(mutex_);
    return is_borrowed || host_.use_count() > (is_shared_ ? 2 : 1) || device_.memory.use_count() > 1;
  }

  /// These two drop the other side's copy.
  void* writable_on_host(const Context& context) {
    on_host(context);
    device_ = {};
    is_shared_ = false;
    return host_.get();
  }

  runtime::Buffer writable_on_device(runtime::Stream& stream) {
    on_device(stream);
    host_ = nullptr;
    is_shared_ = false;
    return device_;
  }

  /// Tells where the values were computed. Empty if they were given.
  std::function<std::string()> explain;
  /// See placement::Work::uses.
  std::atomic<std::size_t> uses{0};

 private:
  std::size_t bytes_;
  mutable std::mutex mutex_;
  std::shared_ptr<void> host_;
  runtime::Buffer device_;
  /// Whether both are one memory, of which `device_` then holds a reference.
  bool is_shared_ = false;
};

}  // namespace clrecur::arrays
