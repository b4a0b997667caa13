#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/run_options.hpp"
#include "common/subject.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

struct CoupleReport {
  const CoupleResult& result;
  const PlotSources& sources;
  const Request& request;
  const Console& console;
  const std::vector<std::string>& names = sources.first.recording.names;
  Record subject = schema::subject_record(
      result, {.series = {{"file", sources.first.file}}, .convention = request.convention});

  /// A window's start, time and dates.
  [[nodiscard]] Record place_of(std::size_t matrix) const {
    if (!result.windows) return {};
    const schema::RqaLabels labels =
        sources.labels(request, result.start(matrix), result.windows->width, console);
    Record place{{"start", result.start(matrix)}, {"time", labels.time}};
    for (const char* name : {"date", "end_date"}) {
      if (const Value* date = schema::find(labels.series, name)) place.push_back({name, *date});
    }
    return place;
  }

  [[nodiscard]] Record matrix_record(std::size_t matrix) const {
    List rows;
    for (std::size_t row = 0; row < result.channels; ++row) {
      const double* first = &result.values[(matrix * result.channels + row) * result.channels];
      rows.emplace_back(schema::Reals(first, first + result.channels));
    }
    return place_of(matrix) + Record{{"matrix", std::move(rows)}};
  }

  void write_as_json(Output& output) const {
    const Record head = subject + Record{{"measure", result.spec.measure}, {"channels", names}};
    const Record call =
        schema::call_record(result.cautions, result.placement.get(), result.seconds, console.spelling());
    if (!result.windows) return write_json(output, head + matrix_record(0) + call);
    write_json(
        output, "results", result.matrices(), [&](std::size_t k) { return matrix_record(k); }, head + call);
  }

  void write_as_csv(Output& output) const {
    CsvWriter csv(output);
    for (std::size_t matrix = 0; matrix < result.matrices(); ++matrix) {
      const Record place = Record{{"file", sources.first.file}} + place_of(matrix);
      for (std::size_t a = 0; a < result.channels; ++a) {
        for (std::size_t b = 0; b < result.channels; ++b) {
          const Record pair{
              {"first", names[a]}, {"second", names[b]}, {result.spec.measure, result.at(matrix, a, b)}};
          if (a != b) csv.row({&place, &pair});
        }
      }
    }
  }

  void write_as_text(Output& output) const {
    Heading heading;
    heading.add(Subject(subject));
    heading.write(output);
    for (std::size_t matrix = 0; matrix < result.matrices(); ++matrix) {
      std::string place;
      for (const Field& field : place_of(matrix))
        place.append(place.empty() ? "" : ", ").append(phrase(field));
      if (!place.empty()) output.write(place + '\n');
      TextTable table;
      std::vector<Value> cells{result.spec.measure};
      cells.insert(cells.end(), names.begin(), names.end());
      table.row(cells);
      for (std::size_t a = 0; a < result.channels; ++a) {
        cells = {names[a]};
        for (std::size_t b = 0; b < result.channels; ++b)
          cells.push_back(a == b ? Value() : result.at(matrix, a, b));
        table.row(cells);
      }
      table.write(output);
      output.write("\n");
    }
    output.write(timings_text(result.seconds, *result.placement) + '\n');
  }
};

}  // namespace

int run_couple(Words words, Console& console) {
  OptionSet options(
      "couple FILE [OPTION...]",
      "Gives a measure for each pair of the channels of FILE, by default all of them. The default\n"
      "is RR of their joint plot: the share of the cells that recur in both channels.");
  Request request;
  CoupleSpec spec;
  ReportOptions destination;
  std::string figure_path;
  FigureOptions look;
  DeviceOptions device;
  options.group("The coupling");
  options.add_all(schema::couple_options, spec);
  request.add_window_options(options);
  add_reading_options(options, request.read);
  request.add_embedding_options(options, "Each plot");
  options.at("convention").apply = [&](const Argument& tool) {
    parse(tool, request.convention);
    request.spec =
        convention_spec(request.convention.value_or(Convention::clrecur), spec.pairing == Pairing::cross);
  };
  request.add_measure_options(options);
  destination.add_to(options);
  options.group("The figure (.png, .svg or .pdf)");
  options.add("plot", "FILE", "draw a heat map of the matrix; with --window, of each pair over time",
              figure_path);
  look.add_to(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::string& file = options.only_operand("FILE");
  if (request.read.column.empty()) request.read.column = "all";
  request.refuse_lists(options);
  request.check(options);
  validate(spec, request.spec);
  const plot::Figure figure = figure_path.empty() ? plot::Figure{} : look.at(figure_path);
  check_outputs({destination.path, figure_path}, {file});

  const Context context = device.open(console);
  PlotSources sources = PlotReader(request, console).read(file);
  const io::Recording& recording = sources.first.recording;
  CoupleResult result;
  naming(sources.first, [&] {
    const io::Timeline time(recording);
    const Request counted = request.counted({&time, 1}, console);
    RqaInput input(recording.series());
    sources.first.add_cautions_to(input.notes.cautions);
    note_default_rate(counted.spec, console);
    result = couple(context, input, counted.spec, spec, counted.sweep.windows);
  });
  console.erase_progress();
  console.caution(result.cautions);
  console.explain(*result.placement);
  const CoupleReport report{result, sources, request, console};
  destination.write([&](Output& output) { report.write_as_text(output); },
                    [&](Output& output) { report.write_as_json(output); },
                    [&](Output& output) { report.write_as_csv(output); });
  if (!figure_path.empty()) plot::draw_coupling(figure, result, signal_of(sources.first));
  return exit_success;
}

}  // namespace clrecur::cli
