#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/commands.hpp"
#include "common/results.hpp"
#include "common/run_options.hpp"
#include "common/subject.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

std::vector<Record> difference_rows(const Comparison& found) {
  std::vector<Record> rows;
  for (const auto& [name, numbers] : schema::record_of(found.differences))
    rows.push_back(Record{{"measure", name}} + *numbers.as<Record>());
  return rows;
}

void write_comparison(Output& output, const Comparison& found, const Record& first, const Record& second) {
  for (const auto& [name, record] : {std::pair("First: ", &first), std::pair("Second: ", &second)}) {
    Heading heading;
    heading.add(Subject(*record));
    output.write(name);
    heading.write(output);
  }
  TextTable table;
  for (const Record& row : difference_rows(found)) table.record(row);
  table.write(output);
  Timings seconds = found.first.seconds;
  add_seconds(seconds, found.second.seconds);
  output.write(fmt::format(
      "\nThe difference is second less first, and its {:g}% interval runs from low to high.\nA measure that "
      "the "
      "rate has fixed has no interval.\n\n{}\n",
      100 * found.first.spec.confidence.value_or(0), timings_text(seconds, *found.first.placement)));
}

bool overlap(const Source& one, const Source& other) {
  const io::Recording& a = one.recording;
  const io::Recording& b = other.recording;
  std::error_code ignored;
  return (one.file == other.file || std::filesystem::equivalent(one.file, other.file, ignored)) &&
         std::ranges::find_first_of(a.names, b.names) != a.names.end() &&
         a.first_sample < b.first_sample + b.length() && b.first_sample < a.first_sample + a.length();
}

}  // namespace

int run_compare(Words words, Console& console) {
  OptionSet options("compare FILE [SECOND] [OPTION...]",
                    "Gives the differences between the measures of two segments, each with an interval. The\n"
                    "second segment is another file, or other samples or columns of the same one.");
  Request request;
  std::string second_column;
  std::string second_samples;
  ReportOptions destination;
  DeviceOptions device;
  add_reading_options(options, request.read);
  options.group("The second segment, read with the same options");
  options.add("second-column", "COLUMNS", "its own --column", second_column);
  options.add("second-samples", "FROM:TO", "its own --samples", second_samples);
  request.add_embedding_options(options, "Each plot");
  request.add_measure_options(options);
  options.at("confidence").help = "the level of the intervals (default: 0.95)";
  destination.add_to(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::vector<std::string>& files = options.operands();
  if (files.empty() || files.size() > 2 ||
      (files.size() == 1 && second_column.empty() && second_samples.empty()))
    throw OptionError("give two files, or one with --second-samples or --second-column");
  request.refuse_lists(options);
  request.check(options);
  Request other = request;
  if (!second_column.empty()) other.read.column = second_column;
  if (!second_samples.empty()) other.read.samples = second_samples;
  io::validate(other.read);
  check_outputs({destination.path}, files);

  const Context context = device.open(console);
  PlotSources first = PlotReader(request, console).read(files.front());
  PlotSources second = PlotReader(other, console).read(files.back());
  if (overlap(first.first, second.first))
    throw InputError(
        "the two segments overlap, and so are not independent: part them with --samples and "
        "--second-samples");
  std::optional<SettledPlot> plot;
  naming(first.first, [&] { plot = first.settled(context, request, console); });
  if (!request.durations.empty() &&
      first.first.recording.sampling_rate != second.first.recording.sampling_rate)
    throw InputError("the segments differ in their sampling rates, so their measures cannot be compared");
  RqaInput input(second.first.recording.series());
  second.first.add_cautions_to(input.notes.cautions);
  const Comparison found = compare(context, plot->input, input, plot->spec);
  console.erase_progress();
  console.caution(found.first.cautions);
  console.caution(found.second.cautions);

  const Record one = schema::record_of(found.first, first.labels(request, found.first, console));
  const Record two = schema::record_of(found.second, second.labels(other, found.second, console));
  destination.write([&](Output& output) { write_comparison(output, found, one, two); },
                    [&](Output& output) {
                      write_json(output, Record{{"differences", schema::record_of(found.differences)},
                                                {"first", one},
                                                {"second", two}} +
                                             schema::version_record());
                    },
                    [&](Output& output) {
                      CsvWriter csv(output);
                      for (const Record& row : difference_rows(found)) csv.row(row);
                    });
  return exit_success;
}

}  // namespace clrecur::cli
