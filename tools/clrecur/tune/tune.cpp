#include <fmt/core.h>

#include "clrecur/diagnostics.hpp"
#include "common/commands.hpp"
#include "common/run_options.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

Record variant_record(const TuneVariant& variant) {
  return {{"setting", variant.change.name},
          {"value", variant.change.value},
          {"relative_time", variant.relative_time},
          {"kept", variant.kept},
          {"rejection", variant.rejection.empty() ? Value() : variant.rejection}};
}

std::string variant_line(const TuneVariant& variant) {
  const std::string outcome =
      variant.relative_time
          ? fmt::format("{:.2f} of the time{}", *variant.relative_time, variant.kept ? ", kept" : "")
          : "rejected: " + printable(variant.rejection);
  return fmt::format("{:<24} {:<16} {}", variant.change.name, variant.change.value, outcome);
}

Record tune_record(const TuneResult& result, const DeviceInfo& device) {
  Record settings;
  for (const TuneSetting& setting : result.settings) settings.push_back({setting.name, setting.value});
  return Record{{"device", schema::device_record(device)},
                {"variants", list_of(result.variants, variant_record)},
                {"settings", settings},
                {"samples", result.samples},
                {"default_seconds", result.default_seconds},
                {"tuned_seconds", result.tuned_seconds},
                {"file", result.file.empty() ? Value() : result.file.string()}} +
         schema::version_record();
}

void write_tune_text(Output& output, const TuneResult& result, const DeviceInfo& device) {
  output.write(
      fmt::format("The best of {} variants on {}:\n", result.variants.size() + 1, printable(device.name)));
  TextTable table;
  for (const TuneSetting& setting : result.settings) table.row({" ", setting.name, setting.value});
  table.write(output);
  output.write(fmt::format("{:.4f} s, against {:.4f} s untuned, for two signals of {} samples\n",
                           result.tuned_seconds, result.default_seconds, result.samples));
  output.write(result.file.empty() ? "Nothing is stored.\n"
                                   : fmt::format("Stored in {}\n", printable(result.file.string())));
}

}  // namespace

int run_tune(Words words, Console& console) {
  OptionSet options(
      "tune [OPTION...]",
      "Finds the fastest shape of the recurrence kernels for a device, and stores it for later runs.");
  TuneSpec spec;
  bool dry_run = false;
  ReportOptions destination;
  DeviceOptions device;
  options.group("The search");
  options.add("seconds", "S", "stop searching after so long (default: 60)", spec.seconds);
  options.add_switch("dry-run", "store nothing", dry_run);
  destination.add_to(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;
  options.forbid_operands();
  check_outputs({destination.path}, {});

  spec.store = !dry_run;
  spec.on_variant = [&](const TuneVariant& variant) { console.note(variant_line(variant)); };
  const Context context = device.open(console);
  const TuneResult result = tune(context, spec);
  console.erase_progress();
  destination.write([&](Output& output) { write_tune_text(output, result, context.device()); },
                    [&](Output& output) { write_json(output, tune_record(result, context.device())); },
                    [&](Output& output) { write_csv(output, list_of(result.variants, variant_record)); });
  return exit_success;
}

}  // namespace clrecur::cli
