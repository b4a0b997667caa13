#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "clrecur/shards.hpp"
#include "dispatch/shards/planner.hpp"
#include "dispatch/shards/store.hpp"

namespace clrecur::shards {

/// What a context has beyond its first device.
struct Resources {
  struct ArrayPlace {
    std::uint64_t index = 0;  ///< from 0
    std::uint64_t count = 1;
    std::filesystem::path exchange;
    bool needs_all = false;  ///< whether every stage counts as one that steers
  };

  std::vector<Context> devices;  ///< each of one device, and none automatic
  std::shared_ptr<Cluster> cluster;
  std::shared_ptr<Store> store;
  std::optional<ArrayPlace> shard;
  Policy policy;

  /// Null for a plain context.
  static const Resources* of(const Context& context) { return context.resources_.get(); }

  /// A context with these, and with the progress callback of `model`.
  [[nodiscard]] Context context_like(const Context& model) const {
    Context context = devices.front().with_progress(model.progress_);
    context.resources_ = std::make_shared<const Resources>(*this);
    return context;
  }
};

}  // namespace clrecur::shards
