#include "dispatch/shards/team.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/system.hpp"
#include "base/text.hpp"
#include "dispatch/placed.hpp"
#include "dispatch/shards/run.hpp"
#include "runtime/platforms.hpp"

namespace clrecur {
namespace shards {
namespace {

constexpr std::size_t max_listed_devices = 256;

using Selectors = std::vector<std::string>;

// The indices of the usable devices that `wanted` accepts, GPUs first.
Selectors usable_devices(const std::function<bool(const DeviceInfo&)>& wanted) {
  Selectors gpus;
  Selectors others;
  for (const PlatformInfo& platform : list_platforms()) {
    for (const DeviceInfo& device : platform.devices) {
      if (!device.unusable_reason.empty() || !wanted(device)) continue;
      Selectors& own = device.kind == DeviceKind::gpu ? gpus : others;
      own.insert(device.is_default ? own.begin() : own.end(), std::to_string(*device.index));
    }
  }
  gpus.insert(gpus.end(), others.begin(), others.end());
  return gpus;
}

// A second driver for the CPU would only compete for its cores.
Selectors every_device() {
  const auto is_cpu = [](const DeviceInfo& device) { return device.kind == DeviceKind::cpu; };
  Selectors selectors = usable_devices(std::not_fn(is_cpu));
  if (!usable_devices(is_cpu).empty()) selectors.emplace_back("cpu");
  return selectors.empty() ? Selectors{"auto"} : selectors;
}

Selectors listed_devices(std::string_view list) {
  if (base::lower_case(list) == "all") return every_device();
  Selectors selectors;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    std::string entry(list.substr(start, end - start));
    entry.erase(0, entry.find_first_not_of(' '));
    entry.erase(entry.find_last_not_of(' ') + 1);
    if (entry.empty() || base::lower_case(entry) == "all") {
      throw OptionError(fmt::format("entry {} of the list of devices '{}' is {}", selectors.size() + 1, list,
                                    entry.empty() ? "empty" : "'all', which must stand alone"));
    }
    selectors.push_back(std::move(entry));
    if (selectors.size() > max_listed_devices) {
      throw OptionError(fmt::format("a list has at most {} devices", max_listed_devices));
    }
    start = end + 1;
  }
  return selectors;
}

// The best device that a selector names, and the others of its kind that the selector may as well mean.
Selectors equal_devices(const std::string& selector) {
  const std::string word = base::lower_case(selector);
  if (word == "host") return {selector};
  const std::optional<runtime::FoundDevice> found = runtime::select_device(selector);
  if (!found || word == std::to_string(*found->info.index)) return {selector};
  const DeviceInfo& best = found->info;
  return usable_devices([&](const DeviceInfo& device) {
    const bool by_kind = word == "auto" || word == "gpu";
    return device.platform == best.platform && device.kind == best.kind &&
           (device.name == best.name || (by_kind && device.shares_host_memory == best.shares_host_memory));
  });
}

// Where all devices or a list are asked for, none is left idle for lack of ranks.
Selectors devices_for_rank(const std::string& selector, const Cluster::Place& place) {
  const Selectors all = names_several(selector) ? listed_devices(selector) : equal_devices(selector);
  Selectors own{all[place.node_rank % all.size()]};
  for (std::size_t next = place.node_rank + place.node_ranks; names_several(selector) && next < all.size();
       next += place.node_ranks) {
    own.push_back(all[next]);
  }
  return own;
}

Team team_of(const Selectors& selectors, const ContextOptions& options, bool skip_broken) {
  Team team;
  for (const std::string& selector : selectors) {
    try {
      team.devices.push_back(placement::Placed::device_side(Context(selector, options)));
    } catch (const DeviceError& error) {
      if (!skip_broken || (team.devices.empty() && &selector == &selectors.back())) throw;
      if (options.log) {
        options.log(LogLevel::warning, fmt::format("device {} is left out: {}", selector, error.what()));
      }
    }
  }
  return team;
}

}  // namespace

Team Team::copy_of(const Context& context) {
  if (context.team_) return *context.team_;
  return {{placement::Placed::device_side(context).with_progress({})}};
}

Context Team::without_team(Context context) {
  context.team_ = nullptr;
  return context;
}

Context Team::context_like(const Context& model) const {
  Context context = devices.front().with_progress(model.progress_);
  context.team_ = std::make_shared<const Team>(*this);
  return context;
}

Placement with_team(Placement placement, const Context& context) {
  const Team* team = Team::of(context);
  if (team == nullptr) return placement;
  placement.devices = team->devices.size();
  placement.ranks = team->cluster ? team->cluster->place().ranks : 1;
  if (placement.devices == 1 && placement.ranks == 1) return placement;
  placement.reason = "the job is shared by ";
  for (const Context& device : team->devices) {
    placement.reason += (&device == &team->devices.front() ? "" : ", ") + device.device().name;
  }
  if (placement.ranks > 1) placement.reason += fmt::format(" as one of {} ranks", placement.ranks);
  return placement;
}

Context alone(const Context& context) { return Team::without_team(context); }

Context whole(const Context& context) {
  if (!is_partial(context)) return context;
  Team team = *Team::of(context);
  team.shard->needs_all = true;
  return team.context_like(context);
}

bool names_several(std::string_view selector) {
  // Some devices have commas in their names, within brackets.
  return base::lower_case(selector) == "all" || selector.find(',') < selector.find('(');
}

Context open_several(std::string_view selector, const ContextOptions& options) {
  const Team team = team_of(listed_devices(selector), options, base::lower_case(selector) == "all");
  return team.devices.size() == 1 ? team.devices.front() : team.context_like(team.devices.front());
}

}  // namespace shards

std::vector<DeviceInfo> devices_of(const Context& context) {
  std::vector<DeviceInfo> devices;
  for (const Context& device : shards::Team::copy_of(context).devices) devices.push_back(device.device());
  return devices;
}

Context with_checkpoint(const Context& context, const std::filesystem::path& file) {
  shards::Team team = shards::Team::copy_of(context);
  if (team.shard) throw OptionError("a context gets its checkpoint before it becomes a shard's");
  if (!team.cluster || team.cluster->place().rank == 0) team.store = std::make_shared<shards::Store>(file);
  return team.context_like(context);
}

Context cluster_context(std::shared_ptr<Cluster> cluster, std::string_view device,
                        const ContextOptions& options) {
  if (!cluster) throw OptionError("the cluster is null");
  const Cluster::Place place = cluster->place();
  if (place.rank >= place.ranks || place.node_rank >= place.node_ranks) {
    throw OptionError("a rank must be below the number of ranks");
  }
  const std::string selector =
      device.empty() ? base::environment("CLRECUR_DEVICE").value_or("auto") : std::string(device);
  shards::Team team = shards::team_of(shards::devices_for_rank(selector, place), options, false);
  team.cluster = std::move(cluster);
  return team.context_like(team.devices.front());
}

}  // namespace clrecur
