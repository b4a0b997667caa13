// Analyses a signal as a whole, and then in windows.
#include <clrecur/rqa.hpp>
#include <clrecur/signals.hpp>
#include <cstdio>

int main() try {
  const std::vector<double> signal = clrecur::roessler(2000);
  const clrecur::RqaSpec spec{.dim = 3, .delay = 6, .threshold = 1.2};
  const clrecur::Context context;
  std::printf("on %s\n", context.device().name.c_str());

  const clrecur::RqaResult result = clrecur::rqa(context, signal, spec);
  std::printf("RR %.6f\nDET %.6f\n", result.recurrence_rate(), result.determinism());

  for (const clrecur::RqaResult& window : clrecur::rqa_windows(context, signal, spec, {.width = 500})) {
    std::printf("from sample %zu: LAM %.6f\n", *window.start, window.laminarity());
  }
} catch (const clrecur::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
