#include <fmt/core.h>

#include <cmath>
#include <set>

#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/results.hpp"
#include "common/run_options.hpp"
#include "common/subject.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

/// Writes results as they come; only text waits for the end.
class EntropyReport {
 public:
  EntropyReport(const ReportOptions& destination, bool has_many)
      : format_(destination.format),
        is_file_(destination.path != standard_stream),
        output_(destination.path),
        csv_(output_) {
    if (format_ == ReportFormat::json && has_many) json_.emplace(output_, "results");
  }

  void add(const EntropyResult& result, Record record) {
    ++results_;
    placement_ = result.placement;
    if (format_ == ReportFormat::json)
      return json_ ? json_->item(std::move(record)) : write_json(output_, record);
    const Subject subject(record);
    const Record last = format_ == ReportFormat::csv ? subject.last_columns() : Record{};
    const Record key = format_ == ReportFormat::csv
                           ? subject.series
                           : heading_.add(subject, [&](std::size_t place, const Field& field) {
                               table_.insert(place, field);
                             });
    const std::vector<Measure> measures = result.measures();
    for (const ScaleEntropy& own : result.scales) {
      Record values{{"SampEn", own.sample}, {"ApEn", own.approximate}};
      if (result.scales.size() > 1)
        values = Record{{"scale", own.scale}} + values + Record{{"CI", measures.back().value}};
      format_ == ReportFormat::csv ? csv_.row({&key, &values, &last}) : table_.record(key + values);
    }
    for (const Measure& measure : measures) {
      if (std::isnan(measure.value))
        remarks_.insert(fmt::format("{} is NaN: {}\n", measure.name, measure.undefined_reason));
    }
  }

  [[nodiscard]] std::size_t results() const { return results_; }

  void finish(const Failures& failures, const Timings& seconds) {
    // An earlier run's file is worth more than an empty one.
    if (results_ == 0 && is_file_) return;
    if (json_)
      json_->finish(Record{failures.field(), {"seconds", schema::record_of(seconds)}} +
                    schema::version_record());
    if (format_ == ReportFormat::text && results_ > 0) {
      heading_.write(output_);
      table_.write(output_);
      output_.write("\n");
      for (const std::string& remark : remarks_) output_.write(remark);
      output_.write(timings_text(seconds, *placement_) + '\n');
    }
    output_.finish();
  }

 private:
  ReportFormat format_;
  bool is_file_;
  Output output_;
  CsvWriter csv_;
  std::optional<JsonListWriter> json_;
  Heading heading_;
  TextTable table_;
  std::set<std::string> remarks_;
  std::size_t results_ = 0;
  std::shared_ptr<const Placement> placement_;
};

std::vector<EntropyResult> entropies_of(const Context& context, PlotSources& sources, const Request& request,
                                        EntropySpec spec, Console& console) {
  const RqaInput input = sources.settled(context, request, console, true).input;
  request.durations.count(schema::entropy_options, spec, io::Timeline(sources.first.recording), console);
  const std::optional<Windows>& windows = sources.sweep.windows;
  return windows ? entropy_windows(context, input, spec, *windows)
                 : std::vector{entropy(context, input, spec)};
}

}  // namespace

int run_entropy(Words words, Console& console) {
  OptionSet options("entropy FILE... [OPTION...]",
                    "Gives the sample entropy (SampEn) and approximate entropy (ApEn) of each FILE; '-' is\n"
                    "standard input. Both are low for a regular signal, and high for an irregular one.");
  Request request;
  EntropySpec spec;
  bool each_column = false;
  ReportOptions destination;
  std::string figure_path;
  FigureOptions look;
  DeviceOptions device;
  options.group("The entropy");
  options.add_all(schema::entropy_options, spec);
  options.at("scales").apply = [&](const Argument& given) {
    parse({given.option, given.text.substr(given.text.starts_with("1:") ? 2 : 0)}, spec.scales);
  };
  request.add_window_options(options);
  options.add_switch("each-column", "analyse each chosen column (default: all) as a series of its own",
                     each_column);
  add_reading_options(options, request.read);
  request.add_cross_options(options, "give the cross entropy against this file");
  destination.add_to(options);
  options.group("The figure (.png, .svg or .pdf)");
  options.add("plot", "FILE", "draw the entropies of windows under the signal, or else against the scale",
              figure_path);
  look.add_to(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;
  console.spellings["categorical"] = "the command rqa and its --categorical";

  const std::vector<std::string>& files = options.operands();
  if (files.empty()) throw OptionError("no FILE is given; '-' is standard input");
  options.forbid_together("each-column", "flatten");
  options.require("plot", request.windows.window || spec.scales > 1, "--window or --scales");
  if (each_column && request.read.column.empty()) request.read.column = "all";
  validate(spec);
  request.spec.detrend = spec.detrend;
  request.spec.deseason = spec.deseason;
  request.check(options);
  const plot::Figure figure = figure_path.empty() ? plot::Figure{} : look.at(figure_path);
  check_outputs({destination.path, figure_path}, request.inputs(files));

  const Context context = device.open(console);
  const bool has_many_series = files.size() > 1 || each_column;
  PlotReader reader(request, console);
  EntropyReport report(destination, has_many_series || request.sweep.windows);
  Failures failures;
  CautionTally cautions;
  Timings seconds;
  std::vector<EntropyResult> kept;
  DrawnSeries drawn;
  const auto analyse = [&](PlotSources& sources) {
    std::vector<EntropyResult> results = entropies_of(context, sources, request, spec, console);
    console.erase_progress();
    add_seconds(seconds, results.front().seconds);
    for (const EntropyResult& result : results) {
      cautions.add(result.cautions);
      report.add(result, schema::record_of(result, sources.labels(request, result, console)));
    }
    if (figure_path.empty()) return;
    drawn.add(sources.first, results.size());
    std::ranges::move(results, std::back_inserter(kept));
  };
  for (const std::string& file : files) {
    std::vector<PlotSources> all;
    const auto read = [&] { all = reader.read_all(file, each_column); };
    has_many_series ? failures.reading(file, console, read) : read();
    for (PlotSources& sources : all) {
      try {
        analyse(sources);
      } catch (const InputError& error) {
        if (!has_many_series) throw InputError(sources.first.label() + ": " + error.message());
        failures.add(sources.first, error, console);
      }
    }
  }
  cautions.tell(report.results(), console);
  report.finish(failures, seconds);
  if (!kept.empty())
    plot::draw_entropy(
        figure, kept,
        {.signal = request.sweep.windows ? drawn.signal() : plot::Signal{}, .series = drawn.names()});
  return failures.empty() ? exit_success : exit_failure;
}

}  // namespace clrecur::cli
