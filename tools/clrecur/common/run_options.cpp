#include "common/run_options.hpp"

#include <fmt/core.h>

#include "clrecur/io/write.hpp"
#include "clrecur/shards.hpp"

namespace clrecur::cli {

void DeviceOptions::add_to(OptionSet& options, Console& console) {
  options.group("Running");
  options.add(
      "device", "DEVICE",
      "auto (host or device, whichever is faster), gpu, cpu, host (no OpenCL), all, or indices or names "
      "from 'clrecur devices', with commas between (default: CLRECUR_DEVICE, or auto)",
      device_);
  options.add("threads", "N", "the most threads on the host (default: CLRECUR_THREADS, or all cores)",
              context_.threads);
  options.add("input-path", "PATH", "how kernels read samples: " + one_of(value_names(InputPath{})),
              context_.input_path);
  options.add_action("dump-kernels", "DIR", "write the source of each kernel program into this folder",
                     [this](const Argument& folder) { context_.dump_kernels = folder.text; });
  const auto set = [&console](Verbosity verbosity) {
    return [&console, verbosity](const Argument&) { console.verbosity = verbosity; };
  };
  options
      .add_action("verbose", "", "also tell of kernels, the cache and the choice of device",
                  set(Verbosity::verbose))
      .letter = 'v';
  options.add_action("quiet", "", "no notes, warnings or progress bar", set(Verbosity::quiet)).letter = 'q';
}

Context DeviceOptions::open(Console& console, const std::shared_ptr<Cluster>& cluster) const {
  ContextOptions options = context_;
  options.log = [&console](LogLevel level, std::string_view message) {
    if (level == LogLevel::warning) {
      console.note(fmt::format("warning: {}", message));
    } else {
      console.detail(message);
    }
  };
  Context context =
      cluster ? cluster_context(cluster, device_, options) : Context(device_, std::move(options));
  if (!console.shows_progress()) return context;
  return context.with_progress([&console](const Progress& progress) {
    console.show_progress(progress);
    return true;
  });
}

void ReportOptions::add_to(OptionSet& options, bool has_array) {
  options.group("Results");
  const auto set_path = [this, has_array](const Argument& file) {
    path = file.text;
    const std::string type = extension(path);
    if (is_figure_path(path)) file.refuse("a file for results (see --plot)");
    if (!has_array || !is_npy())
      io::check_extension(path, {".json", ".csv"}, "end the name in .json, .csv or .txt");
    if (type == ".json") format = ReportFormat::json;
    if (type == ".csv") format = ReportFormat::csv;
  };
  options.add_action("output", "FILE", "write the results here; .json and .csv choose the format", set_path)
      .letter = 'o';
  options.add_action("json", "", "write JSON", [this](const Argument&) { format = ReportFormat::json; });
  options.add_action("csv", "", "write a tidy CSV table", [this, &options](const Argument&) {
    options.forbid_together("json", "csv");
    format = ReportFormat::csv;
  });
}

void ReportOptions::write(const Writer& text, const Writer& json, const Writer& csv) const {
  Output output(path);
  (format == ReportFormat::text ? text : format == ReportFormat::json ? json : csv)(output);
  output.finish();
}

std::string timings_text(const Timings& seconds, const Placement& placement) {
  std::string text = fmt::format("{:.3f} s on {}", seconds.compute, placement.device.name);
  if (placement.devices > 1) text += fmt::format(" and {} more", placement.devices - 1);
  if (placement.ranks > 1) text += fmt::format(" with {} ranks", placement.ranks);
  if (seconds.compile > 0) text += fmt::format(", and {:.3f} s to build or load kernels", seconds.compile);
  return text;
}

}  // namespace clrecur::cli
