#include <fmt/core.h>

#include "clrecur/schema/embedding.hpp"
#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/run_options.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

/// A record for each dimension; none where only the delay was looked for.
std::vector<Record> dim_curves(const Record& record) {
  std::vector<Record> curves;
  if (schema::find(record, "curves") == nullptr) return curves;
  for (const Value& each : part<List>(record, "curves")) curves.push_back(*each.as<Record>());
  return curves;
}

void write_embed_csv(Output& output, const Record& record) {
  using schema::Reals;
  CsvWriter csv(output);
  const auto row = [&](std::string_view curve, const Value& lag, const Value& dim, const Value& radius,
                       const Value& value) {
    csv.row({{"curve", curve}, {"lag", lag}, {"dim", dim}, {"radius", radius}, {"value", value}});
  };
  for (const char* curve : {"mutual_information", "autocorrelation"}) {
    const auto& values = part<Reals>(record, curve);
    for (std::size_t lag = 0; lag < values.size(); ++lag) row(curve, lag, {}, {}, values[lag]);
  }
  const Value& delay = *schema::find(record, "delay");
  for (const Record& curves : dim_curves(record)) {
    const Value& dim = *schema::find(curves, "dim");
    for (const auto& [name, value] : plain_fields(curves)) {
      if (name != "dim") row(name, delay, dim, {}, value);
    }
    for (const char* curve : {"correlation_sum", "local_slope"}) {
      const auto& values = part<Reals>(curves, curve);
      for (std::size_t k = 0; k < values.size(); ++k)
        row(curve, delay, dim, part<Reals>(record, "radii")[k], values[k]);
    }
  }
}

void write_embed_text(Output& output, const Record& record, const std::string& timings) {
  const auto or_none = [](const Value* value) { return value->is_unset() ? "none" : *value; };
  output.write(fmt::format("{}, {}, {}\n\n", phrase(record[0]), phrase(record[1]), phrase(record[2])));
  TextTable choices;
  TextTable methods;
  for (const std::string name : {"delay", "dim"}) {
    const Value& reason = *schema::find(record, name + "_reason");
    if (!reason.is_unset()) choices.row({name, or_none(schema::find(record, name)), reason});
    for (const auto& [method, answer] : part(record, name + "_by")) {
      const Record& estimate = *answer.as<Record>();
      methods.row({fmt::format("{} by {}", name, method), or_none(schema::find(estimate, "value")),
                   *schema::find(estimate, "reason")});
    }
  }
  const Value& suggested = *schema::find(record, "suggested_dim");
  if (suggested != *schema::find(record, "dim"))
    choices.row({"suggested dim", suggested, *schema::find(record, "suggested_dim_reason")});
  choices.row(
      {"suggested theiler", *schema::find(record, "suggested_theiler"), "from the signal's time scale"});
  choices.write(output);
  output.write("\n");
  methods.write(output);

  TextTable dims;
  const std::vector<Record> curves = dim_curves(record);
  for (const Record& each : curves) dims.record(plain_fields(each));
  if (!curves.empty()) output.write("\n");
  dims.write(output);
  output.write(fmt::format("\n{}\n", timings));
}

}  // namespace

int run_embed(Words words, Console& console) {
  OptionSet options(
      "embed FILE [OPTION...]",
      "Chooses the delay and the embedding dimension for FILE, and shows the curves behind them.");
  io::ReadOptions read;
  EmbedSpec spec;
  bool delay_only = false;
  ReportOptions destination;
  std::string figure_path;
  FigureOptions look;
  DeviceOptions device;
  options.group("The search");
  options.add_all(schema::embed_options, spec);
  options.add_switch("delay-only", "skip the dimension, whose cost grows with the square of the samples",
                     delay_only);
  add_reading_options(options, read);
  destination.add_to(options);
  options.group("The figure (.png, .svg or .pdf)");
  options.add("plot", "FILE", "draw the curves", figure_path);
  look.add_to(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::string& file = options.only_operand("FILE");
  io::validate(read);
  validate(spec);
  const plot::Figure figure = figure_path.empty() ? plot::Figure{} : look.at(figure_path);
  check_outputs({destination.path, figure_path}, {file});

  const Context context = device.open(console);
  const Source source = Reader(console).read(file, read);
  EmbedResult result;
  result.samples = source.recording.length();
  naming(source, [&] {
    options.durations().count(schema::embed_options, spec, io::Timeline(source.recording), console);
    result.spec = spec;
    if (delay_only) {
      static_cast<DelayResult&>(result) = choose_delay(context, source.recording.series(), spec);
    } else {
      result = embed(context, source.recording.series(), spec);
    }
  });
  console.erase_progress();
  source.add_cautions_to(result.cautions);
  console.caution(result.cautions);
  console.explain(*result.placement);
  const Record record = source.record() + schema::record_of(result, console.spelling());
  const std::string timings = timings_text(result.seconds, *result.placement);
  destination.write([&](Output& output) { write_embed_text(output, record, timings); },
                    [&](Output& output) { write_json(output, record); },
                    [&](Output& output) { write_embed_csv(output, record); });

  if (figure_path.empty()) return exit_success;
  delay_only ? plot::draw_delay(figure, result) : plot::draw_embedding(figure, result);
  return exit_success;
}

}  // namespace clrecur::cli
