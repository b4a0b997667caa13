#include <fmt/core.h>

#include <algorithm>

#include "clrecur/diagnostics.hpp"
#include "clrecur/error.hpp"
#include "diagnostics/workloads.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/device/tuning_file.hpp"
#include "runtime/quirks.hpp"

namespace clrecur {
namespace diagnostics {
namespace {

constexpr double bench_seconds = 0.2;
constexpr std::size_t least_bench_samples = 100;
constexpr std::size_t most_bench_samples = 10'000'000;
constexpr std::size_t max_repeats = 1000;

// The best of some launches of about 20 ms.
double peak_operations(runtime::Stream& stream) {
  // A CPU needs vectors, and enough chains to hide their latency but not to overflow its registers.
  const bool is_cpu = stream.device().kind == DeviceKind::cpu;
  const std::size_t lanes = is_cpu ? 16 : 2;
  constexpr std::size_t chains = 6;
  constexpr std::size_t unrolled = 16;
  const runtime::Kernel kernel = stream.kernel(runtime::Source("peak")
                                                   .define("LANES", lanes)
                                                   .define("CHAINS", chains)
                                                   .define("UNROLLED", unrolled)
                                                   .add("recurrence/lanes.cl")
                                                   .add("diagnostics/peak.cl"),
                                               "multiply_and_add");
  const std::size_t group = stream.group_size(kernel);
  const std::size_t items = group * 64 * std::max<std::uint32_t>(stream.device().compute_units, 1);
  const runtime::Buffer output = stream.allocate(items * sizeof(float));
  const std::uint32_t most_rounds = runtime::ends_long_loops(stream.device()) ? 256 : 1 << 24;
  double best = 0;
  std::uint32_t rounds = 1;
  for (int long_launches = 0; long_launches < 8;) {
    const double seconds = seconds_of([&] {
      stream.launch(kernel, {{items, 1, 1}, group}, {rounds, 0.5F, 0.25F, output});
      stream.finish();
    });
    best = std::max(best, static_cast<double>(items * lanes * chains * unrolled) * rounds / seconds);
    if (seconds < 0.02 && rounds < most_rounds) {
      rounds *= 2;
    } else {
      ++long_launches;
    }
  }
  return best;
}

BenchCase time_workload(runtime::Stream& stream, const Workload& workload, const recurrence::Tuning& tuning,
                        std::size_t repeats, std::optional<double> peak) {
  RqaResult result;
  const auto run = [&] { result = analysis_of(stream, workload, tuning).results(workload.spec).front(); };
  run();
  std::vector<double> times(repeats);
  for (double& time : times) time = seconds_of(run);
  std::sort(times.begin(), times.end());
  BenchCase timed{std::string(workload.name), workload.signal.size(), result.recurrence_rate(),
                  times[repeats / 2]};
  timed.cells_per_second = static_cast<double>(result.counted_cells) / timed.seconds;
  if (peak) timed.share_of_peak = 2 * static_cast<double>(workload.spec.dim) * timed.cells_per_second / *peak;
  return timed;
}

}  // namespace
}  // namespace diagnostics

BenchResult bench(const Context& context, const BenchSpec& spec) {
  using namespace diagnostics;
  if (spec.samples && (*spec.samples < least_bench_samples || *spec.samples > most_bench_samples))
    throw OptionError(mention("samples") +
                      fmt::format(" must be from {} to {}", least_bench_samples, most_bench_samples));
  if (spec.repeats < 1 || spec.repeats > max_repeats)
    throw OptionError(mention("repeats") + fmt::format(" must be from 1 to {}", max_repeats));
  runtime::Stream stream(context);
  BenchResult result;
  recurrence::Tuning tuning;
  constexpr std::size_t parts = 5;
  std::size_t part = 0;
  std::size_t samples = 0;
  {
    const runtime::Stream::Part progress(stream, "bench", part++, parts);
    if (!stream.is_host()) {
      tuning = recurrence::tuning_for(stream);
      result.tuned = tuning != recurrence::default_tuning(stream.device(), stream.input_path());
      result.peak_operations_per_second = peak_operations(stream);
    }
    samples = spec.samples ? *spec.samples : samples_that_take(bench_seconds, stream, tuning);
  }
  const auto add = [&](const Workload& workload, const recurrence::Tuning& shape) {
    const runtime::Stream::Part progress(stream, "bench", part++, parts);
    result.cases.push_back(
        time_workload(stream, workload, shape, spec.repeats, result.peak_operations_per_second));
  };
  add(roessler_workload(samples), tuning);
  Workload noise = noise_workload(samples);
  add(noise, tuning);
  add(heartbeat_workload(samples), tuning);
  if (stream.is_host()) return result;
  noise.name = "noise-nothing-skipped";
  tuning.clusters = false;
  tuning.cull_block = 0;
  add(noise, tuning);
  return result;
}

}  // namespace clrecur
