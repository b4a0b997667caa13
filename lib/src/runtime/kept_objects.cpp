#include "runtime/kept_objects.hpp"

#include <algorithm>

namespace clrecur::runtime {

std::shared_ptr<const void> KeptObjects::find(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found =
      std::find_if(objects_.begin(), objects_.end(), [&](const auto& entry) { return entry.first == name; });
  if (found == objects_.end()) return nullptr;
  std::rotate(found, found + 1, objects_.end());
  return objects_.back().second.object;
}

void KeptObjects::add(std::string name, Kept kept, std::size_t capacity) {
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

}  // namespace clrecur::runtime
