#include <fmt/core.h>

#include "clrecur/device.hpp"
#include "common/commands.hpp"
#include "common/run_options.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

const DeviceInfo* default_device(const std::vector<PlatformInfo>& platforms) {
  for (const PlatformInfo& platform : platforms) {
    for (const DeviceInfo& device : platform.devices) {
      if (device.is_default) return &device;
    }
  }
  return nullptr;
}

Record platform_record(const PlatformInfo& platform) {
  return {{"name", platform.name},
          {"vendor", platform.vendor},
          {"version", platform.version},
          {"devices",
           list_of(platform.devices, [](const DeviceInfo& device) { return schema::record_of(device); })}};
}

void write_devices_json(Output& output, const std::vector<PlatformInfo>& platforms) {
  const DeviceInfo* chosen = default_device(platforms);
  write_json(output, Record{{"platforms", list_of(platforms, platform_record)},
                            {"auto", chosen != nullptr ? chosen->name : "host"},
                            {"advice", chosen != nullptr ? Value() : driver_advice()}} +
                         schema::version_record());
}

std::string byte_size(std::uint64_t bytes) {
  constexpr std::string_view units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  auto size = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < std::size(units); ++unit) size /= 1024;
  return fmt::format("{:.4g} {}", size, units[unit]);
}

void write_device_text(Output& output, const DeviceInfo& device) {
  output.write(fmt::format("\n{} {}: {}{}\n", device.is_default ? '*' : ' ', device.index.value_or(0),
                           printable(device.name), device.is_default ? "  (auto)" : ""));
  TextTable table;
  const auto row = [&](std::string_view name, const std::string& text) { table.row({"   ", name, text}); };
  const auto yes_or_no = [](bool has) { return has ? "yes" : "no"; };
  row("kind", fmt::format("{}, by {}", to_name(device.kind), device.vendor));
  row("version", fmt::format("{}, driver {}", device.opencl_version, device.driver_version));
  row("compute units", fmt::format("{} at {} MHz", device.compute_units, device.clock_mhz));
  row("global memory", fmt::format("{}{}, at most {} in one buffer", byte_size(device.global_memory_bytes),
                                   device.shares_host_memory ? " shared with the host" : "",
                                   byte_size(device.max_allocation_bytes)));
  row("local memory", byte_size(device.local_memory_bytes));
  row("constant memory", byte_size(device.constant_memory_bytes));
  row("work-group size", fmt::format("up to {}", device.max_work_group_size));
  row("images", device.images ? fmt::format("up to {} texels in 1-D, {} x {} in 2-D", device.max_image_texels,
                                            device.max_image_width, device.max_image_height)
                              : "no");
  row("fp64", yes_or_no(device.fp64));
  row("64-bit atomics", yes_or_no(device.atomics64));
  if (!device.unusable_reason.empty()) row("not usable", device.unusable_reason);
  table.write(output);
}

void write_devices_text(Output& output, const std::vector<PlatformInfo>& platforms) {
  for (const PlatformInfo& platform : platforms) {
    output.write(printable(fmt::format("Platform {}: {}", platform.name, platform.version)) + '\n');
    if (platform.devices.empty()) output.write("\n  no devices\n");
    for (const DeviceInfo& device : platform.devices) write_device_text(output, device);
    output.write("\n");
  }
  if (default_device(platforms) != nullptr) {
    output.write("  host: plain C++ without OpenCL\n");
  } else {
    output.write(fmt::format("* host: plain C++ without OpenCL  (auto)\n\nNo {} was found. {}\n",
                             platforms.empty() ? "OpenCL platform" : "usable OpenCL device",
                             driver_advice()));
  }
}

}  // namespace

int run_devices(Words words, Console& /*console*/) {
  OptionSet options("devices [--json]",
                    "Lists every OpenCL platform and device, and marks the one that '--device auto' takes.");
  bool json = false;
  options.group("Results");
  options.add_switch("json", "write JSON", json);
  if (!options.parse(words)) return exit_success;
  options.forbid_operands();

  Output output;
  (json ? write_devices_json : write_devices_text)(output, list_platforms());
  output.finish();
  return exit_success;
}

}  // namespace clrecur::cli
