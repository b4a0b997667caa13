#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "clrecur/io/write.hpp"
#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/run_options.hpp"

namespace clrecur::cli {
namespace {

/// Unset for a figure.
std::optional<io::MatrixFormat> matrix_format(const std::string& path, std::optional<io::MatrixFormat> given,
                                              bool distances) {
  if (path.empty()) throw OptionError("no output is given: add -o FILE, such as -o plot.png");
  if (!given && is_figure_path(path)) return std::nullopt;
  const std::string type = extension(path);
  if (distances) {
    if (given ? given == io::MatrixFormat::distances : type == ".npy") return io::MatrixFormat::distances;
    throw OptionError("--distances needs a figure or an .npy file");
  }
  if (given) return given;
  if (type == ".npy" || type == ".pbm" || type == ".csv" || type == ".mtx")
    return io::matrix_format_for(path);
  Argument{"--output", path}.refuse(
      "a figure (.png, .svg, .pdf), a matrix (.npy, .pbm, .csv, .mtx) or, for any other name, --matrix");
}

void export_matrix(RecurrencePlot& matrix, const std::string& path, const io::MatrixOptions& options) {
  Output output(path);
  io::encode_matrix(
      matrix, [&](std::string_view bytes) { output.write(bytes); }, options);
  output.finish();
}

std::string plot_summary(RecurrencePlot& matrix, bool distances) {
  std::string text = fmt::format("the plot has {} x {} cells", matrix.rows(), matrix.columns());
  const std::optional<double> threshold = distances ? std::nullopt : matrix.threshold();
  return threshold ? fmt::format("{}, at threshold {}", text, *threshold) : text;
}

}  // namespace

int run_plot(Words words, Console& console) {
  OptionSet options("plot FILE -o OUT [OPTION...]",
                    "Draws the recurrence plot of FILE, or exports its matrix. OUT's extension decides:\n"
                    "  .png .svg .pdf  a figure, with axes and the signal\n"
                    "  .npy .pbm       packed bits; with --distances, .npy holds float64 distances\n"
                    "  .csv .mtx       the list of recurrent cells");
  std::string path;
  std::optional<io::MatrixFormat> format;
  io::MatrixOptions export_options;
  Request request;
  MatrixView view;
  FigureOptions look;
  DeviceOptions device;
  options.group("Output");
  options.add("output", "OUT", "the file to write; '-' is standard output, for --matrix", path).letter = 'o';
  options.add(
      "matrix", "FORMAT",
      "export the bare matrix as " + one_of(value_names(io::MatrixFormat{})) + "; png has one pixel a cell",
      format);
  options.add("max-bytes", "N", "refuse a larger matrix (default: 4 GiB)", export_options.max_bytes);
  view.add_to(options);
  look.add_to(options);
  request.add_plot_options(options);
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::string& file = options.only_operand("FILE");
  request.refuse_lists(options);
  request.check(options);
  format = matrix_format(path, format, view.shows_distances());
  const bool distances = view.shows_distances() || format == io::MatrixFormat::distances;
  const plot::Figure figure = format ? plot::Figure{} : look.at(path);
  check_outputs({path}, request.inputs({file}));

  const Context context = device.open(console);
  PlotSources sources = PlotReader(request, console).read(file);
  naming(sources.first, [&] {
    const auto [input, spec, choices] = sources.settled(context, request, console, distances);
    RecurrencePlot matrix(context, input, spec);
    console.caution(matrix.cautions());
    if (format) {
      export_options.format = *format;
      export_options.region = view.region(matrix, sources);
      export_matrix(matrix, path, export_options);
    } else {
      view.draw(figure, matrix, sources);
    }
    console.explain(context.last_placement());
    console.note(plot_summary(matrix, distances));
    if (!distances && !spec.threshold && !spec.rate && matrix.threshold() == 0)
      console.note("only equal values recur, since they alone reach the default rate");
  });
  return exit_success;
}

}  // namespace clrecur::cli
