// Goes from a file to measures and a figure, in the current folder.
#include <clrecur/io/read.hpp>
#include <clrecur/io/write.hpp>
#include <clrecur/plot/draw.hpp>
#include <clrecur/signals.hpp>
#include <cstdio>

namespace {

bool errors_keep_their_type() {
  try {
    clrecur::io::read_recording("absent.csv");
  } catch (const clrecur::FileError&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  clrecur::io::write_series(clrecur::roessler(2000), "signal.csv");
  const clrecur::io::Recording recording = clrecur::io::read_recording("signal.csv");
  const clrecur::RqaInput input(recording.series());
  clrecur::RecurrencePlot plot(clrecur::Context(), input, {.dim = 3, .delay = 6, .threshold = 1.2});
  const clrecur::RqaResult result = plot.analyse();
  clrecur::plot::draw_histograms({.path = "lines.png"}, result);
  std::printf("DET %.6f\n", result.determinism());
  return errors_keep_their_type() && std::filesystem::file_size("lines.png") > 0 ? 0 : 1;
}
