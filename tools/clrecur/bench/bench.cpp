#include <fmt/core.h>

#include "clrecur/diagnostics.hpp"
#include "common/commands.hpp"
#include "common/run_options.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

Record bench_record(const BenchCase& timed) {
  return {{"name", timed.name},
          {"samples", timed.samples},
          {"RR", timed.recurrence_rate},
          {"seconds", timed.seconds},
          {"cells_per_second", timed.cells_per_second},
          {"share_of_peak", timed.share_of_peak}};
}

void write_bench_text(Output& output, const BenchResult& result, const DeviceInfo& device) {
  output.write(fmt::format("{}{}\n", printable(device.name), result.tuned ? ", tuned" : ""));
  if (result.peak_operations_per_second) {
    output.write(fmt::format("Measured peak: {:.3g} float32 multiply-adds per second\n",
                             *result.peak_operations_per_second));
  }
  output.write(fmt::format("\n{:<22}{:>9}{:>8}{:>10}{:>11}{:>9}\n", "signal", "samples", "RR", "seconds",
                           "cells/s", "of peak"));
  for (const BenchCase& timed : result.cases) {
    output.write(fmt::format("{:<22}{:>9}{:>8.3f}{:>10.4f}{:>11.3g}{:>9}\n", timed.name, timed.samples,
                             timed.recurrence_rate, timed.seconds, timed.cells_per_second,
                             timed.share_of_peak ? fmt::format("{:.0f}%", 100 * *timed.share_of_peak) : "-"));
  }
  if (!result.peak_operations_per_second) return;
  output.write(
      "\nThe share counts two operations for each component of each cell. It passes 100% where enough\n"
      "cells are skipped or share their work.\n");
}

}  // namespace

int run_bench(Words words, Console& console) {
  OptionSet options("bench [OPTION...]",
                    "Times exact recurrence analyses on a device, against its measured arithmetic peak.");
  BenchSpec spec;
  ReportOptions destination;
  DeviceOptions device;
  options.group("The work");
  options.add("samples", "N", "of each signal (default: as many as take a fifth of a second)", spec.samples);
  options.add("repeats", "N", "each time is the median of so many runs (default: 5)", spec.repeats);
  destination.add_to(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;
  options.forbid_operands();
  check_outputs({destination.path}, {});

  const Context context = device.open(console);
  const BenchResult result = bench(context, spec);
  console.erase_progress();

  const List cases = list_of(result.cases, bench_record);
  const Record record{{"device", schema::device_record(context.device())},
                      {"peak_operations_per_second", result.peak_operations_per_second},
                      {"tuned", result.tuned},
                      {"cases", cases}};
  destination.write([&](Output& output) { write_bench_text(output, result, context.device()); },
                    [&](Output& output) { write_json(output, record + schema::version_record()); },
                    [&](Output& output) { write_csv(output, cases); });
  return exit_success;
}

}  // namespace clrecur::cli
