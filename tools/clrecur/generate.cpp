#include "clrecur/io/write.hpp"
#include "clrecur/signals.hpp"
#include "commands.hpp"
#include "output.hpp"

namespace clrecur::cli {

int run_generate(Words words, Console& /*console*/) {
  OptionSet options("generate KIND [OPTION...]",
                    "Writes a test signal, one sample a line. KIND is:\n"
                    "  roessler  x of the Roessler system with a = b = 0.25 and c = 4, sampled every 0.05");
  std::size_t length = 10'000;
  std::uint64_t seed = 0;
  std::string path{standard_stream};
  options.group("Options");
  options.add("length", "N", "samples (default: 10000)", length);
  options.add("seed", "N", "moves the starting point (default: 0, the benchmark's signal)", seed);
  options.add("output", "FILE", "write the signal here; .npy and .csv choose the format", path).letter = 'o';
  if (!options.parse(words)) return exit_success;

  constexpr std::string_view kinds[] = {"roessler"};
  find_name(kinds, options.only_operand("KIND"), "KIND");
  options.require("length", length > 0, "at least 1 sample");

  Output output(path);
  const std::vector<double> samples = roessler(length, seed);
  io::encode_series(
      samples, [&](std::string_view bytes) { output.write(bytes); }, io::series_format_for(path));
  output.finish();
  return exit_success;
}

}  // namespace clrecur::cli
