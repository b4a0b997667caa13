#include "dispatch/several.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/system.hpp"
#include "base/text.hpp"
#include "dispatch/sides.hpp"
#include "runtime/platforms.hpp"
#include "runtime/quirks.hpp"

namespace clrecur {
namespace dispatch {
namespace {

using shards::Resources;

constexpr std::size_t max_listed_devices = 256;

using Selectors = std::vector<std::string>;

// The indices of the usable devices that `wanted` accepts, GPUs first.
Selectors usable_devices(const std::function<bool(const DeviceInfo&)>& wanted) {
  Selectors gpus;
  Selectors others;
  for (const PlatformInfo& platform : list_platforms()) {
    for (const DeviceInfo& device : platform.devices) {
      if (!device.unusable_reason.empty() || runtime::ends_long_loops(device) || !wanted(device)) continue;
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
  for (const std::string_view entry : base::split_at(list, ',')) {
    if (entry.empty() || base::lower_case(entry) == "all") {
      throw OptionError(fmt::format("entry {} of the list of devices '{}' is {}", selectors.size() + 1, list,
                                    entry.empty() ? "empty" : "'all', which must stand alone"));
    }
    selectors.emplace_back(entry);
    if (selectors.size() > max_listed_devices) {
      throw OptionError(fmt::format("a list has at most {} devices", max_listed_devices));
    }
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

Resources resources_with(const Selectors& selectors, const ContextOptions& options, bool skip_broken) {
  Resources resources;
  for (const std::string& selector : selectors) {
    try {
      resources.devices.push_back(Sides::device(Context(selector, options)));
    } catch (const DeviceError& error) {
      if (!skip_broken || (resources.devices.empty() && &selector == &selectors.back())) throw;
      if (options.log) {
        options.log(LogLevel::warning, fmt::format("device {} is left out: {}", selector, error.what()));
      }
    }
  }
  return resources;
}

}  // namespace

std::string selector_or_default(std::string_view selector) {
  return selector.empty() ? base::environment("CLRECUR_DEVICE").value_or("auto") : std::string(selector);
}

Resources resources_of(const Context& context) {
  if (const Resources* own = Resources::of(context)) return *own;
  return {{Sides::device(context).with_progress({})}};
}

Placement forced_placement(const Context& context, std::string_view kind) {
  Placement placement{.job = std::string(kind),
                      .device = context.device(),
                      .reason = context.is_host() ? "the host was asked for" : "the device was asked for"};
  const Resources* resources = Resources::of(context);
  if (resources == nullptr) return placement;
  placement.devices = resources->devices.size();
  placement.ranks = resources->cluster ? resources->cluster->place().ranks : 1;
  if (placement.devices == 1 && placement.ranks == 1) return placement;
  placement.reason = "the job is shared by ";
  for (const Context& device : resources->devices) {
    placement.reason += (&device == &resources->devices.front() ? "" : ", ") + device.device().name;
  }
  if (placement.ranks > 1) placement.reason += fmt::format(" as one of {} ranks", placement.ranks);
  return placement;
}

bool names_several(std::string_view selector) {
  // Some devices have commas in their names, within brackets.
  return base::lower_case(selector) == "all" || selector.find(',') < selector.find('(');
}

Context open_several(std::string_view selector, const ContextOptions& options) {
  const Resources resources =
      resources_with(listed_devices(selector), options, base::lower_case(selector) == "all");
  return resources.devices.size() == 1 ? resources.devices.front()
                                       : resources.context_like(resources.devices.front());
}

}  // namespace dispatch

std::vector<DeviceInfo> devices_of(const Context& context) {
  std::vector<DeviceInfo> devices;
  for (const Context& device : dispatch::resources_of(context).devices) devices.push_back(device.device());
  return devices;
}

Context with_checkpoint(const Context& context, const std::filesystem::path& file) {
  shards::Resources resources = dispatch::resources_of(context);
  if (resources.shard) throw OptionError("a context gets its checkpoint before it becomes a shard's");
  if (!resources.cluster || resources.cluster->place().rank == 0)
    resources.store = std::make_shared<shards::Store>(file);
  return resources.context_like(context);
}

Context cluster_context(std::shared_ptr<Cluster> cluster, std::string_view device,
                        const ContextOptions& options) {
  if (!cluster) throw OptionError("the cluster is null");
  const Cluster::Place place = cluster->place();
  if (place.rank >= place.ranks || place.node_rank >= place.node_ranks) {
    throw OptionError("a rank must be below the number of ranks");
  }
  const std::string selector = dispatch::selector_or_default(device);
  shards::Resources resources =
      dispatch::resources_with(dispatch::devices_for_rank(selector, place), options, false);
  resources.cluster = std::move(cluster);
  return resources.context_like(resources.devices.front());
}

}  // namespace clrecur
