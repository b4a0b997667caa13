#include "diagnostics/workloads.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/clock.hpp"
#include "clrecur/signals.hpp"
#include "random/draws.hpp"
#include "recurrence/device/engine.hpp"
#include "recurrence/results.hpp"

namespace clrecur::diagnostics {
namespace {

constexpr std::size_t most_calibrated_samples = 2'000'000;

std::vector<double> unit_noise(std::size_t samples) {
  std::vector<double> noise;
  for (std::uint64_t block = 0; noise.size() < samples; ++block) {
    for (const float value : random::normal_block(random::random_block(1, 0, block))) noise.push_back(value);
  }
  noise.resize(samples);
  return noise;
}

// 1 at the centre, and 0 from `half_width` away.
double bump(double time, double centre, double half_width) {
  const double offset = (time - centre) / half_width;
  const double height = std::max(1 - offset * offset, 0.0);
  return height * height;
}

}  // namespace

Workload roessler_workload(std::size_t samples) {
  return {"roessler", roessler(samples), {.dim = 3, .delay = 6, .threshold = 1.2}};
}

Workload tied_workload(std::size_t samples) {
  Workload workload = roessler_workload(samples);
  for (double& value : workload.signal) value = std::round(value * 10) / 10;
  workload.spec.threshold = 0.9;
  return workload;
}

Workload noise_workload(std::size_t samples) {
  return {"noise", unit_noise(samples), {.dim = 3, .delay = 6, .threshold = 0.839}};
}

Workload heartbeat_workload(std::size_t samples) {
  std::vector<double> signal = unit_noise(samples);
  double phase = 0;
  double baseline = 0;
  for (double& value : signal) {
    baseline = 0.999 * baseline + value;
    phase += 1 / (200 + baseline / 4);
    phase -= std::floor(phase);
    const double beat = 120 * bump(phase, 0.15, 0.07) + 1000 * bump(phase, 0.35, 0.03) -
                        200 * bump(phase, 0.39, 0.02) + 250 * bump(phase, 0.68, 0.14);
    value = std::round(beat + 2 * baseline + 8 * value);
  }
  return {"heartbeat", std::move(signal), {.dim = 10, .metric = Metric::maximum, .threshold = 35}};
}

recurrence::Analysis analysis_of(runtime::Stream& stream, const Workload& workload,
                                 const recurrence::Tuning& tuning) {
  using namespace recurrence;
  const RqaInput input(workload.signal);
  return {
      stream, {&input, 1}, workload.spec, stream.is_host() ? make_engine : engine_of<DeviceEngine>(tuning)};
}

Histograms count_lines(runtime::Stream& stream, const Workload& workload, const recurrence::Tuning& tuning,
                       LineKinds kinds) {
  recurrence::Analysis analysis = analysis_of(stream, workload, tuning);
  const recurrence::ResolvedPlots resolved = analysis.resolve(analysis.tasks(), workload.spec);
  recurrence::LineRequest request = recurrence::line_request(resolved);
  if (kinds == LineKinds::diagonals) request.verticals = {0, 0};
  if (kinds == LineKinds::verticals) request.diagonals = {0, 0};
  recurrence::LineCounts counts = std::move(analysis.engine().lines(resolved.plots, request).front());
  return {std::move(counts.diagonal), std::move(counts.vertical)};
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return base::seconds_since(start);
}

std::size_t samples_that_take(double seconds, runtime::Stream& stream, const recurrence::Tuning& tuning) {
  for (std::size_t samples = 500;; samples *= 2) {
    const Workload workload = roessler_workload(samples);
    const auto run = [&] { count_lines(stream, workload, tuning); };
    // The first may build kernels.
    const double taken = std::min(seconds_of(run), seconds_of(run));
    if (taken < seconds / 4 && samples < most_calibrated_samples) continue;
    const double wanted = static_cast<double>(samples) * std::sqrt(seconds / taken);
    const double unit = std::pow(10, std::floor(std::log10(wanted)) - 1);
    return std::clamp<std::size_t>(static_cast<std::size_t>(std::round(wanted / unit) * unit), 100,
                                   most_calibrated_samples);
  }
}

}  // namespace clrecur::diagnostics
