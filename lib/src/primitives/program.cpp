#include "primitives/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "primitives/numbers.hpp"
#include "runtime/pacer.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::primitives {
namespace {

constexpr std::size_t largest_group = 256;

/// Some drivers count the items of a launch in 32 bits.
constexpr std::size_t most_items_in_launch = std::size_t{1} << 30;

}  // namespace

std::size_t group_for(const Stream& stream, KernelShape shape, std::size_t bytes_each,
                      std::size_t bytes_shared) {
  const DeviceInfo& device = stream.device();
  // The shape for CPUs has long loops.
  const bool suits_cpu = device.kind == DeviceKind::cpu && !runtime::ends_long_loops(device);
  if (shape == KernelShape::cpu || (shape == KernelShape::automatic && suits_cpu)) return 1;
  std::size_t group = std::bit_floor(std::min(device.max_work_group_size, largest_group));
  while (group > 1 && group * bytes_each + bytes_shared > device.local_memory_bytes) group /= 2;
  return group;
}

std::size_t plenty_of_groups(const Stream& stream, std::size_t group) {
  return std::max<std::size_t>(stream.device().compute_units, 1) * (group == 1 ? 4 : 32);
}

runtime::Source grouped_source(std::string name, std::size_t group) {
  runtime::Source source(std::move(name));
  source.define("GROUP", group).add("common/group_counters.cl").add("primitives/groups.cl");
  return source;
}

void check_device_has(const Stream& stream, Type type, std::string_view work) {
  if (!is_double(type) || stream.device().fp64) return;
  throw DeviceError(fmt::format("{} has no float64, which this {} needs: use float32, or the host",
                                stream.device().name, work));
}

runtime::Source typed_source(const Stream& stream, std::string name, std::size_t group, Type type) {
  check_device_has(stream, type, name);
  runtime::Source source = grouped_source(std::move(name), group);
  source.define("SCALAR", memory_type(part_type(type)))
      .define("IS_BOOLEAN", int{type == Type::boolean})
      .define("IS_SIGNED", int{is_signed(type)})
      .define("IS_REAL", int{is_real(type)})
      .define("IS_COMPLEX", int{is_complex(type)})
      .add("primitives/values.cl");
  return source;
}

void with_largest_group(std::size_t group, const std::function<bool(std::size_t group)>& attempt) {
  while (!attempt(group) && group > 1) group /= 2;
}

void launch_pieces(Stream& stream, const runtime::Kernel& kernel, const Pieces& pieces,
                   std::vector<runtime::Argument> arguments) {
  std::array<std::uint64_t, 2> slice{};
  arguments.emplace_back(slice);
  // Whole numbers add up exactly, so that the pacer knows the last launch and does not wait for it.
  const auto work_each = static_cast<double>(static_cast<std::uint64_t>(pieces.work_each) + 1);
  runtime::Pacer pacer(stream, pieces.stage, work_each * static_cast<double>(pieces.count));
  pacer.run_pieces(
      pieces.count, work_each,
      [&](std::size_t first, std::size_t count) {
        slice = {first, first + count};
        stream.launch(kernel, {{std::min(count, pieces.most_groups) * pieces.group, 1, 1}, pieces.group},
                      arguments);
      },
      most_items_in_launch / pieces.group);
}

void launch_each(Stream& stream, const runtime::Kernel& kernel, std::string_view stage, std::size_t items,
                 double work_each, std::initializer_list<runtime::Argument> arguments) {
  const std::size_t wish = stream.device().kind == DeviceKind::cpu ? 64 : largest_group;
  const std::size_t group = std::bit_floor(std::min(kernel.max_group_size, wish));
  launch_pieces(stream, kernel,
                {stage, base::divide_up(items, group), work_each * static_cast<double>(group), group},
                arguments);
}

}  // namespace clrecur::primitives
