#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "clrecur/error.hpp"
#include "primitives/fft_parts.hpp"
#include "primitives/vkfft/recipe.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::primitives {
namespace {

/// A longer row's table would be as large as the row, and take seconds to fill.
constexpr std::size_t longest_with_tables = std::size_t{1} << 18;

/// NVIDIA's limit in the second and third dimensions.
constexpr std::size_t most_groups_across = 65535;

struct VkfftPlan {
  std::vector<vkfft::Launch> launches;
  std::vector<runtime::Source> sources;
  std::vector<Buffer> tables;
  mutable std::atomic<bool> failed = false;
};

bool suits_vkfft(const DeviceInfo& device, const RowTransform& what) {
  std::size_t rest = what.length;
  for (const std::size_t prime : {2, 3, 5, 7, 11, 13}) {
    while (rest % prime == 0) rest /= prime;
  }
  const bool fits =
      what.length * item_size(what.type) <= std::min<std::size_t>(device.local_memory_bytes, 32768);
  // Its planner takes for granted what a GPU has.
  const bool is_roomy = device.max_work_group_size >= 128 && device.local_memory_bytes >= 16384;
  return rest == 1 && what.length > 2 && is_roomy && (fits || !is_real(what.transform));
}

void give_up(Stream& stream, const VkfftPlan& plan, const RowTransform& what, std::string_view reason) {
  plan.failed = true;
  stream.log(LogLevel::warning,
             fmt::format("VkFFT cannot transform rows of {} values on {}, so slower kernels do: {}",
                         what.length, stream.device().name, reason));
}

runtime::Kept make_vkfft_plan(Stream& stream, const RowTransform& what) {
  vkfft::Recipe recipe;
#ifdef CLRECUR_WITH_VKFFT
  recipe = vkfft::record(stream.device(), {is_double(what.type), what.rows, what.length, what.transform,
                                           what.length <= longest_with_tables});
#endif
  const auto plan = std::make_shared<VkfftPlan>();
  if (recipe.error != 0) {
    give_up(stream, *plan, what, fmt::format("its error {}", recipe.error));
    return {plan};
  }
  plan->launches = std::move(recipe.launches);
  for (vkfft::Launch& launch : plan->launches) {
    plan->sources.emplace_back("vkfft").add("primitives/vkfft_prelude.cl").add_code(std::move(launch.source));
  }
  std::size_t bytes = 0;
  for (const std::vector<std::byte>& table : recipe.tables) {
    plan->tables.push_back(stream.upload(table));
    bytes += table.size();
  }
  return {plan, bytes};
}

/// Slices the launch along its longest side.
void replay(Stream& stream, const runtime::Kernel& kernel, const vkfft::Launch& launch,
            const std::vector<Buffer>& slots, std::size_t values) {
  std::vector<runtime::Argument> arguments;
  for (const auto& [slot, value] : launch.arguments) {
    runtime::Argument& argument = arguments.emplace_back(slots.at(slot));
    argument.value = value.empty() ? nullptr : value.data();
    argument.bytes = value.size();
  }
  const auto groups = [&](std::size_t side) { return launch.items.at(side) / launch.group.at(side); };
  std::size_t side = groups(1) >= groups(2) ? 1 : 2;
  if (groups(side) < std::min(groups(0), most_groups_across)) side = 0;
  const std::size_t work_each = 8 * values / groups(side) + 1;
  runtime::Pacer pacer(stream, "fft", static_cast<double>(work_each * groups(side)));
  pacer.run_pieces(groups(side), static_cast<double>(work_each), [&](std::size_t first, std::size_t count) {
    const std::size_t most = side == 0 ? count : most_groups_across;
    for (std::size_t done = 0; done < count; done += most) {
      runtime::Grid grid{launch.items, launch.group[0], {launch.group[1], launch.group[2]}};
      grid.first.at(side) = (first + done) * launch.group.at(side);
      grid.items.at(side) = std::min(most, count - done) * launch.group.at(side);
      stream.launch(kernel, grid, arguments);
    }
  });
}

}  // namespace

bool has_vkfft() {
#ifdef CLRECUR_WITH_VKFFT
  return true;
#else
  return false;
#endif
}

bool transform_by_vkfft(Stream& stream, const RowTransform& what, const Buffer& input, const Buffer& output) {
  if (!has_vkfft() || !suits_vkfft(stream.device(), what)) return false;
  const std::string name = fmt::format("vkfft {} {} {} {}", item_size(what.type), what.rows, what.length,
                                       static_cast<int>(what.transform));
  const auto plan = std::static_pointer_cast<const VkfftPlan>(
      stream.kept(name, [&] { return make_vkfft_plan(stream, what); }));
  if (plan->failed) return false;

  const std::size_t values = what.rows * what.length;
  const std::size_t count = plan->launches.size();
  std::vector<Buffer> slots{input, output,
                            count > 1 ? stream.allocate(values * item_size(what.type)) : Buffer{}};
  slots.insert(slots.end(), plan->tables.begin(), plan->tables.end());
  try {
    for (std::size_t index = 0; index < count; ++index) {
      const Stream::Part part(stream, "fft", index, count);
      const vkfft::Launch& launch = plan->launches[index];
      replay(stream, stream.kernel(plan->sources[index], launch.kernel.c_str()), launch, slots, values);
    }
  } catch (const DeviceError& error) {
    give_up(stream, *plan, what, error.what());
  }
  return !plan->failed;
}

}  // namespace clrecur::primitives
