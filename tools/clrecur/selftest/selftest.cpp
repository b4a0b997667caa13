#include <fmt/core.h>

#include <algorithm>

#include "clrecur/diagnostics.hpp"
#include "clrecur/version.hpp"
#include "common/commands.hpp"
#include "common/run_options.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

std::string selftest_heading(const DeviceInfo& device) {
  return printable(fmt::format("clrecur {} on {} ({}, {})", version(), device.name, to_name(device.kind),
                               device.vendor)) +
         '\n' +
         printable(fmt::format("{}, {}, driver {}", device.platform, device.opencl_version,
                               device.driver_version)) +
         fmt::format("\nfp64 {}, images {}, {} KiB of local memory, groups of up to {}\n\n",
                     device.fp64 ? "yes" : "no", device.images ? "yes" : "no",
                     device.local_memory_bytes >> 10, device.max_work_group_size);
}

void print_check(const SelftestCheck& check) {
  print(fmt::format("{:<12}{:<8}{:6.2f} s\n", check.name, check.failure.empty() ? "ok" : "FAILED",
                    check.seconds));
  // A failed build brings the driver's log.
  for (const Argument& line : Argument{"", check.failure}.split('\n')) {
    if (!line.text.empty()) print(fmt::format("    {}\n", printable(line.text)));
  }
}

void write_selftest_json(const std::vector<SelftestCheck>& checks, const DeviceInfo& device) {
  const List listed = list_of(checks, [](const SelftestCheck& check) {
    return Record{{"name", check.name},
                  {"passed", check.failure.empty()},
                  {"failure", check.failure.empty() ? Value() : check.failure},
                  {"seconds", check.seconds}};
  });
  print(schema::to_json_lines(Record{{"device", schema::device_record(device)}, {"checks", listed}} +
                              schema::version_record()));
}

}  // namespace

int run_selftest(Words words, Console& console) {
  OptionSet options("selftest [CHECK...] [OPTION...]",
                    "Compares a small job of each module on a device with the host's answer. The outcome "
                    "suits a bug report.");
  bool json = false;
  DeviceOptions device;
  options.group("Results");
  options.add_switch("json", "write JSON", json);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const Context context = device.open(console).with_progress({});
  SelftestSpec spec{options.operands()};
  if (!json) {
    // Printed as it goes, so that a driver that crashes leaves its name and the last check that it passed.
    if (!context.is_host()) print(selftest_heading(context.device()));
    spec.on_check = print_check;
  }
  const std::vector<SelftestCheck> checks = selftest(context, spec);
  const auto passed = static_cast<std::size_t>(std::count_if(
      checks.begin(), checks.end(), [](const SelftestCheck& check) { return check.failure.empty(); }));
  json ? write_selftest_json(checks, context.device())
       : print(fmt::format("\n{} of {} checks passed\n", passed, checks.size()));
  return passed == checks.size() ? exit_success : exit_failure;
}

}  // namespace clrecur::cli
