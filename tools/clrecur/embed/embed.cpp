#include "clrecur/schema/embedding.hpp"
#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/run_options.hpp"
#include "embed/report.hpp"

namespace clrecur::cli {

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
  result.spec = spec;
  result.samples = source.recording.length();
  naming(source, [&] {
    if (delay_only) {
      static_cast<DelayResult&>(result) = choose_delay(context, source.recording.series(), spec);
    } else {
      result = embed(context, source.recording.series(), spec);
    }
  });
  console.erase_progress();
  console.caution(result.cautions);
  write_embed_report(destination, source.record() + schema::record_of(result, console.spelling()),
                     timings_text(result.seconds, *result.placement));

  if (figure_path.empty()) return exit_success;
  delay_only ? plot::draw_delay(figure, result) : plot::draw_embedding(figure, result);
  return exit_success;
}

}  // namespace clrecur::cli
