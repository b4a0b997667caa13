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
struct Team {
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
  static const Team* of(const Context& context) { return context.team_.get(); }

  /// The context's own, or else one of its device alone.
  static Team copy_of(const Context& context);

  static Context without_team(Context context);

  /// A context with this team, and with the progress callback of `model`.
  [[nodiscard]] Context context_like(const Context& model) const;
};

/// Adds the devices and ranks of a context that has several.
Placement with_team(Placement placement, const Context& context);

/// Whether a selector is "all" or a list.
bool names_several(std::string_view selector);

/// The context of such a selector.
Context open_several(std::string_view selector, const ContextOptions& options);

}  // namespace clrecur::shards
