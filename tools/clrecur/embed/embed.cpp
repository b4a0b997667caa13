#include "clrecur/embedding.hpp"
#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/run_options.hpp"
#include "embed/report.hpp"

namespace clrecur::cli {
namespace {

void add_embed_options(OptionSet& options, EmbedSpec& spec, bool& delay_only) {
  options.group("The search");
  options.add_action("delay", "N", "the delay for the dimension curves (default: auto)",
                     [&spec](const Argument& delay) {
                       if (delay.text != "auto") parse(delay, spec.delay);
                     });
  add_search_options(options, spec);
  options.add("theiler", "N", "never compare vectors with |i - j| < N (default: by the signal's time scale)",
              spec.theiler);
  options
      .add("normalize", "[HOW]", "rescale each channel: zscore if no word follows, or minmax", spec.normalize)
      .imply(Normalize::zscore);
  options.add_switch("delay-only", "skip the dimension, whose cost grows with the square of the samples",
                     delay_only);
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
  add_embed_options(options, spec, delay_only);
  add_reading_options(options, read);
  destination.add_to(options);
  options.group("The figure (.png, .svg or .pdf)");
  options.add("plot", "FILE", "draw the curves", figure_path);
  look.add_to(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::string& file = options.only_operand("FILE");
  io::validate(read);
  options.check_with_option_names([&] { validate(spec); });
  const plot::Figure figure = figure_path.empty() ? plot::Figure{} : look.at(figure_path);
  check_outputs({destination.path, figure_path}, {file});

  const Context context = device.open(console);
  const Source source = Reader(console).read(file, read);
  EmbedResult result;
  result.spec = spec;
  naming(source, [&] {
    if (delay_only) {
      static_cast<DelayResult&>(result) = choose_delay(context, source.recording.series(), spec);
    } else {
      result = embed(context, source.recording.series(), spec);
    }
  });
  console.erase_progress();
  write_embed_report(destination, {source, result});

  if (figure_path.empty()) return exit_success;
  delay_only ? plot::draw_delay(figure, result) : plot::draw_embedding(figure, result);
  return exit_success;
}

}  // namespace clrecur::cli
