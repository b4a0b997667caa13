#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace clrecur::runtime {

/// Something that is slow to make, such as a plan and its tables, and the device memory that it holds.
struct Kept {
  std::shared_ptr<const void> object;
  std::size_t bytes = 0;
};

/// Objects by name, of which those used longest ago go when there are too many. Thread-safe.
class KeptObjects {
 public:
  /// Null if there is none.
  std::shared_ptr<const void> find(const std::string& name) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(objects_.begin(), objects_.end(),
                                    [&](const auto& entry) { return entry.first == name; });
    if (found == objects_.end()) return nullptr;
    std::rotate(found, found + 1, objects_.end());
    return objects_.back().second.object;
  }

  /// The newest object stays even if it alone exceeds `capacity`, which is in bytes.
  void add(std::string name, Kept kept, std::size_t capacity) {
    const std::lock_guard lock(mutex_);
    std::erase_if(objects_, [&](const auto& entry) { return entry.first == name; });
    objects_.emplace_back(std::move(name), std::move(kept));
    std::size_t held = 0;
    for (const auto& entry : objects_) held += entry.second.bytes;
    while (objects_.size() > 1 && (held > capacity || objects_.size() > most_kept_objects)) {
      held -= objects_.front().second.bytes;
      objects_.erase(objects_.begin());
    }
  }

 private:
  static constexpr std::size_t most_kept_objects = 128;

  std::mutex mutex_;
  std::vector<std::pair<std::string, Kept>> objects_;  // the last was used last
};

}  // namespace clrecur::runtime
