#pragma once

#include <atomic>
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

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] bool is_on_device() const;
  [[nodiscard]] Transfers transfers() const;

  std::shared_ptr<const void> on_host(const Context& context);
  runtime::Buffer on_device(runtime::Stream& stream);
  /// From either side, and leaves no copy behind.
  void read(const Context& context, std::size_t offset, void* values, std::size_t bytes) const;

  /// Whether someone else holds the memory, and counts on its not changing.
  [[nodiscard]] bool is_lent() const;
  /// These two drop the other side's copy.
  void* writable_on_host(const Context& context);
  runtime::Buffer writable_on_device(runtime::Stream& stream);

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
