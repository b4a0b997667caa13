// The cells that the plots of channels have in common, as a device counts them.

#include <algorithm>
#include <optional>

#include "recurrence/harness.hpp"
#include "studies/own_plots.hpp"

namespace clrecur::test {
namespace {

using studies::Overlap;

// With a tuning the device counts, and else the host, on the twin's plots. The first window is left out.
Signal overlaps_of(std::span<const Signal> signals, std::size_t channels, const RqaSpec& spec,
                   Overlap measure, const std::optional<Tuning>& tuning) {
  runtime::Stream stream(tuning ? device() : host());
  std::optional<studies::DeviceOverlaps> counter;
  if (tuning) counter.emplace(stream, *tuning);
  const std::vector<RqaInput> inputs(signals.begin(), signals.end());
  recurrence::Analysis analysis(stream, inputs, spec,
                                tuning ? counter->engine_maker() : recurrence::reference_engine());
  std::vector<std::size_t> windows;
  for (std::size_t window = 1; window < signals.size() / channels; ++window) windows.push_back(window);
  Signal matrices(signals.size() * channels);
  studies::compare_cells(stream, analysis, tuning ? &*counter : nullptr,
                         analysis.resolve(analysis.tasks(), spec), windows, channels, measure, matrices);
  std::ranges::replace_if(
      matrices, [](double value) { return std::isnan(value); }, -1);
  return matrices;
}

void check_overlaps(std::span<const Signal> signals, std::size_t channels, const RqaSpec& spec,
                    Overlap measure, const Tuning& tuning) {
  const Signal expected = overlaps_of(signals, channels, spec, measure, std::nullopt);
  CHECK(std::ranges::max(expected) > 0);
  CHECK(overlaps_of(signals, channels, spec, measure, tuning) == expected);
}

TEST_CASE("a device gives the host's overlaps of plots, to the bit") {
  Random random(18);
  for (const std::size_t samples : {20, 44, 45, 141, 300}) {
    const std::size_t channels = 2 + below(random, 4);
    std::vector<Signal> signals(4 * channels);
    for (Signal& signal : signals) signal = any_signal(random, samples);
    const RqaSpec spec{.dim = 3,
                       .delay = 6,
                       .threshold = 1.5,
                       .theiler = below(random, 5),
                       .theiler_scope = TheilerScope::all};
    for (const Tuning& tuning : {usual_tuning(), sliced(usual_tuning())}) {
      for (const Overlap measure : {Overlap::joint_rate, Overlap::conditional})
        check_overlaps(signals, channels, spec, measure, tuning);
    }
  }
}

TEST_CASE("small: overlaps of plots in work groups, with gaps") {
  Random random(19);
  std::vector<Signal> signals(4);
  for (Signal& signal : signals)
    signal = with_gaps(random, make_signal(random, Texture::smooth, 70), below(random, 70));
  check_overlaps(signals, 2, {.threshold = 0.4}, Overlap::conditional, sliced(group_tuning()));
}

}  // namespace
}  // namespace clrecur::test
