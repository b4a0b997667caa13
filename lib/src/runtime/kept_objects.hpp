#pragma once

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
  std::shared_ptr<const void> find(const std::string& name);

  /// The newest object stays even if it alone exceeds `capacity`, which is in bytes.
  void add(std::string name, Kept kept, std::size_t capacity);

 private:
  static constexpr std::size_t most_kept_objects = 128;

  std::mutex mutex_;
  std::vector<std::pair<std::string, Kept>> objects_;  // the last was used last
};

}  // namespace clrecur::runtime
