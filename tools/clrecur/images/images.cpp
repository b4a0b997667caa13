#include "clrecur/images.hpp"

#include <fmt/core.h>

#include "clrecur/io/write.hpp"
#include "clrecur/memory.hpp"
#include "common/commands.hpp"
#include "common/plot_sources.hpp"
#include "common/run_options.hpp"

namespace clrecur::cli {

int run_images(Words words, Console& console) {
  OptionSet options("images FILE... -o OUT.npy [OPTION...]",
                    "Writes the recurrence plots of many series as one float64 array of series by height by\n"
                    "width. A cell is 1 if it recurs, and NaN where a series is missing or has ended.");
  Request request;
  std::string path;
  bool distances = false;
  bool each_column = false;
  DeviceOptions device;
  options.group("The images");
  options.add("output", "OUT", "the NPY file to write", path).letter = 'o';
  options.add_switch("distances", "write the distances, with no threshold", distances);
  options.add_switch("each-column", "each chosen column (default: all) is a series of its own", each_column);
  add_reading_options(options, request.read);
  request.add_embedding_options(options, "Each plot");
  device.add_to(options, console);
  if (!options.parse(words)) return exit_success;

  const std::vector<std::string>& files = options.operands();
  if (files.empty()) throw OptionError("no FILE is given; '-' is standard input");
  if (extension(path) != ".npy") throw OptionError("name an NPY file for the images, as with -o images.npy");
  options.forbid_together("each-column", "flatten");
  if (each_column && request.read.column.empty()) request.read.column = "all";
  request.refuse_lists(options);
  request.check(options);
  image_side({}, request.spec);
  check_outputs({path}, files);

  const Context context = device.open(console);
  PlotReader reader(request, console);
  std::vector<PlotSources> all;
  for (const std::string& file : files)
    std::ranges::move(reader.read_all(file, each_column), std::back_inserter(all));
  std::vector<Series> batch;
  std::optional<RqaSpec> spec;
  for (const PlotSources& sources : all) {
    naming(sources.first, [&] {
      const io::Timeline time(sources.first.recording);
      const RqaSpec own = request.counted({&time, 1}, console).spec;
      if (spec.value_or(own) != own) throw InputError("its sampling rate is not that of the first series");
      spec = own;
    });
    batch.push_back(sources.first.recording.series());
  }
  if (!distances) note_default_rate(*spec, console);
  const std::size_t side = image_side(batch, *spec);
  check_memory(static_cast<double>(batch.size() * sizeof(double)) * static_cast<double>(side * side),
               fmt::format("{} images of {} pixels a side", batch.size(), side),
               "keep fewer " + mention("samples"));
  std::vector<double> images(batch.size() * side * side);
  const Message::Spelling with_files = [&](const Mention& named) {
    return named.series ? all[*named.series].first.label() : console.spelling()(named);
  };
  try {
    for (const Caution& caution : recurrence_images(
             context, batch, *spec, distances ? ImageKind::distances : ImageKind::recurrences, images))
      console.note("caution: " + caution.message.text(with_files));
  } catch (const InputError& error) {
    throw InputError(error.message().text(with_files));
  }
  Output output(path);
  io::encode_images(images, batch.size(), side, [&](std::string_view bytes) { output.write(bytes); });
  output.finish();
  console.note(fmt::format("wrote {} images of {} x {} cells", batch.size(), side, side));
  return exit_success;
}

}  // namespace clrecur::cli
