#include <fmt/core.h>

#include <algorithm>

#include "clrecur/io/write.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/schema/surrogates.hpp"
#include "common/commands.hpp"
#include "common/plot_sources.hpp"
#include "common/run_options.hpp"

namespace clrecur::cli {
namespace {

// The table is held whole, since its first row needs every surrogate.
constexpr std::size_t max_table_values = 1'000'000'000;
constexpr std::size_t values_at_a_time = std::size_t{1} << 25;

/// A row for each sample, with the channels of one surrogate after those of the other.
std::vector<double> surrogate_table(const Context& context, const Series& series, const SurrogateSpec& spec,
                                    std::size_t count, std::size_t first, Console& console) {
  const std::size_t channels = series.channels();
  const std::size_t each = std::max<std::size_t>(series.values().size(), 1);
  if (count > max_table_values / each) {
    throw InputError(
        fmt::format("{} surrogates are past the limit of {} values for one file: take a smaller --count, and "
                    "make the rest with --first",
                    count, max_table_values));
  }
  const std::size_t most = std::max<std::size_t>(values_at_a_time / each, 1);
  check_memory(static_cast<double>((count + 2 * std::min(most, count)) * each * sizeof(double)),
               fmt::format("{} surrogates of {} samples", count, series.length()),
               "take a smaller " + mention("count") + ", and make the rest with " + mention("first"));
  std::vector<double> table(count * each);
  for (std::size_t done = 0; done < count; done += most) {
    const std::size_t taken = std::min(most, count - done);
    console.set_progress_span(static_cast<double>(done) / static_cast<double>(count),
                              static_cast<double>(done + taken) / static_cast<double>(count));
    const std::vector<double> made =
        surrogates(context, series, spec, taken, first + done).to_vector<double>();
    for (std::size_t sample = 0; sample < series.length(); ++sample) {
      for (std::size_t k = 0; k < taken; ++k)
        std::copy_n(&made[k * each + sample * channels], channels,
                    &table[(sample * count + done + k) * channels]);
    }
  }
  return table;
}

void note_codes(const io::Recording& recording, Console& console) {
  std::string list;
  for (std::size_t code = 0; code < recording.categories.size(); ++code)
    list += fmt::format("{}{} for {}", code == 0 ? "" : ", ", code, recording.categories[code]);
  if (!list.empty()) console.note("categories are written as codes: " + list);
}

}  // namespace

int run_surrogate(Words words, Console& console) {
  OptionSet options(
      "surrogate FILE [OPTION...]",
      "Writes surrogates of FILE: a row for each sample and a column for each surrogate, or for\n"
      "each channel of each. '-' is standard input.");
  SurrogateSpec spec;
  schema::SurrogateRange range;
  std::string path{standard_stream};
  Request request;
  DeviceOptions device;
  options.group("Surrogates");
  options.add_all(schema::surrogate_options, spec);
  options.add_all(schema::range_options, range);
  options.add("output", "FILE", "write the surrogates here; .npy and .csv choose the format", path).letter =
      'o';
  add_reading_options(options, request.read);
  request.add_embedding_options(options, "With --method twin, the plot that has the twins");
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::string& file = options.only_operand("FILE");
  options.require("count", range.count > 0, "at least 1 surrogate");
  options.check_needs(schema::surrogate_options, spec);
  request.refuse_lists(options);
  request.check(options);
  const bool has_twins = spec.method == SurrogateMethod::twin;
  options.require("convention", has_twins, "--method twin");
  spec = with_plot(spec, request.spec);
  validate(spec);
  console.caution(cautions_for(spec.method, request.spec.match));
  const io::SeriesFormat format = io::series_format_for(path);
  check_outputs({path}, {file});

  const Context context = device.open(console);
  PlotSources sources = PlotReader(request, console).read(file);
  std::vector<double> table;
  naming(sources.first, [&] {
    options.durations().count(schema::surrogate_options, spec, io::Timeline(sources.first.recording),
                              console);
    if (has_twins) {
      const SettledPlot plot = sources.settled(context, request, console);
      console.caution(plot.input.notes.cautions);
      spec.twins = plot.spec;
      // The source has lost its trend and its season by now.
      spec.twins->detrend = false;
      spec.twins->deseason.reset();
    }
    table =
        surrogate_table(context, sources.first.recording.series(), spec, range.count, range.first, console);
  });
  console.erase_progress();
  console.explain(context.last_placement());
  console.note(fmt::format("method {}, seed {}", to_name(spec.method), spec.seed));
  note_codes(sources.first.recording, console);

  Output output(path);
  io::encode_series(
      {table, range.count * sources.first.recording.channels},
      [&](std::string_view bytes) { output.write(bytes); }, format);
  output.finish();
  return exit_success;
}

}  // namespace clrecur::cli
