#pragma once

#include <functional>
#include <future>
#include <map>
#include <string>

#include "runtime/device.hpp"

namespace clrecur::runtime {

/// Programs that other threads build while a stream goes on. A driver's build cannot be interrupted, so all
/// of them end with the stream, and none is running when the process exits or forks.
class SideBuilds {
 public:
  /// Whether the program has yet to be started, and there is a thread to spare.
  [[nodiscard]] bool can_start(const Source& source) const;
  /// The device must outlive this. A build that fails leaves the device without that program.
  void start(Device& device, const Source& source);

  [[nodiscard]] bool empty() const { return builds_.empty(); }
  void wait_for(const Source& source) const;
  /// Calls `meanwhile` ten times a second.
  void wait_for_all(const std::function<void()>& meanwhile) const;

 private:
  std::map<std::string, std::future<void>> builds_;
};

}  // namespace clrecur::runtime
