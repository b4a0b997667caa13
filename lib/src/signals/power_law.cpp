// 1/f^beta noise: a Fourier series of 2 * bins samples with Gaussian coefficients, of which at most the first
// half is kept, so that the ends do not meet. The real series is folded into a complex one of half the
// length.
//
// The transform is a plain one of radix 2, since a seed must give the same bits everywhere, and the
// primitives' FFT orders its sums for each device's speed.

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/arithmetic.hpp"
#include "random/wide.hpp"
#include "signals/writer.hpp"

namespace clrecur::signals {
namespace {

using random::Point;

struct Synthesis {
  std::uint32_t bits;
  std::size_t bins;
  /// For each bin up to Nyquist's. They give the samples the variance 1.
  std::vector<double> gains;
  /// exp(i pi k / bins) for k below `bins`.
  std::vector<Point> roots;
};

Synthesis plan_synthesis(const EnsembleWriter& writer, double beta) {
  const std::size_t bins = std::max<std::size_t>(std::bit_ceil(writer.ensemble.length), 2);
  Synthesis plan{static_cast<std::uint32_t>(std::countr_zero(bins)), bins};
  plan.gains.reserve(bins + 1);
  plan.roots.reserve(bins);
  plan.gains.push_back(0);
  double variance = 0;
  for (std::size_t bin = 1; bin <= bins; ++bin) {
    if (bin % 4096 == 0) writer.stream.progress("generating", 0);
    const double gain = random::exponential(-beta / 2 * random::logarithm(static_cast<double>(bin)));
    // Nyquist's bin has no imaginary part, and no mirror image.
    plan.gains.push_back(bin == bins ? gain * std::sqrt(2.0) : gain);
    variance += (bin == bins ? 2 : 4) * gain * gain;
    plan.roots.push_back(random::unit_point(std::uint64_t{bin - 1} << (63 - plan.bits)));
  }
  const double scale = 1 / std::sqrt(variance);
  for (double& gain : plan.gains) gain *= scale;
  return plan;
}

Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
Point operator*(Point a, Point b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

Point folded(Point own, Point mirror, Point root) {
  mirror.y = -mirror.y;
  const Point odd = (own - mirror) * root;
  return own + mirror + Point{-odd.y, odd.x};
}

std::size_t reversed(std::size_t index, std::uint32_t bits) {
  std::size_t result = 0;
  for (std::uint32_t bit = 0; bit < bits; ++bit) result = result << 1 | ((index >> bit) & 1);
  return result;
}

void synthesise_member(const EnsembleWriter& writer, const Synthesis& plan, std::size_t member,
                       std::span<Point> values) {
  const auto report = [&](std::size_t index, double part) {
    if (index % 4096 != 0) return;
    writer.stream.progress("generating",
                           (static_cast<double>(member) + part) / static_cast<double>(writer.ensemble.count));
  };
  const auto coefficient = [&](std::size_t bin) {
    const Point noise = random::normal_doubles(
        random::random_block(writer.ensemble.seed, writer.ensemble.first + member, bin));
    return Point{plan.gains[bin] * noise.x, bin == plan.bins ? 0 : plan.gains[bin] * noise.y};
  };
  for (std::size_t bin = 0; bin <= plan.bins / 2; ++bin) {
    report(bin, base::ratio(bin, plan.bins));
    const std::size_t mirror = plan.bins - bin;
    const Point low = coefficient(bin);
    const Point high = coefficient(mirror);
    values[reversed(bin, plan.bits)] = folded(low, high, plan.roots[bin]);
    if (bin != 0 && bin != mirror)
      values[reversed(mirror, plan.bits)] = folded(high, low, plan.roots[mirror]);
  }
  for (std::uint32_t stage = 0; stage < plan.bits; ++stage) {
    report(0, 0.5 + 0.5 * stage / plan.bits);
    const std::size_t distance = std::size_t{1} << stage;
    for (std::size_t pair = 0; pair < plan.bins / 2; ++pair) {
      const std::size_t within = pair & (distance - 1);
      const std::size_t first = 2 * pair - within;
      const Point turned = values[first + distance] * plan.roots[within << (plan.bits - stage)];
      values[first + distance] = values[first] - turned;
      values[first] = values[first] + turned;
    }
  }
  const std::span<double> x = writer.row(member);
  for (std::size_t time = 0; time < x.size(); ++time) {
    x[time] = time % 2 == 0 ? values[time / 2].x : values[time / 2].y;
  }
}

void synthesise_on_device(const EnsembleWriter& writer, const Synthesis& plan) {
  runtime::Stream& stream = writer.stream;
  // As many members at once as stay in the caches, which all stages pass through.
  const std::size_t scratch_bytes = std::size_t{stream.device().kind == DeviceKind::cpu ? 4U : 32U} << 20;
  const std::size_t at_once =
      std::clamp<std::size_t>(scratch_bytes / sizeof(Point) / plan.bins, 1, writer.ensemble.count);
  const runtime::Buffer spectra = stream.allocate(at_once * plan.bins * sizeof(Point));
  const runtime::Buffer gains = stream.upload(plan.gains);
  const runtime::Buffer roots = stream.upload(plan.roots);
  for (std::size_t first = 0; first < writer.ensemble.count; first += at_once) {
    Ensemble some = writer.ensemble;
    some.first += first;
    some.count = std::min<std::size_t>(at_once, writer.ensemble.count - first);
    const runtime::Stream::Part part(stream, "generating", first, writer.ensemble.count, some.count);
    writer.launch({"signals/power_law.cl", "draw_spectra"}, some.count * (plan.bins / 2 + 1), 60,
                  {spectra, gains, roots, plan.bits, some});
    for (std::uint32_t stage = 0; stage < plan.bits; ++stage) {
      writer.launch({"signals/power_law.cl", "butterflies"}, some.count * plan.bins / 2, 4,
                    {spectra, roots, plan.bits, stage});
    }
    const std::uint64_t first_sample = first * some.length;
    writer.launch({"signals/power_law.cl", "crop"}, some.count * some.length, 2,
                  {writer.buffer, first_sample, spectra, plan.bits, some});
    stream.finish();
  }
}

}  // namespace

void make_power_law(const EnsembleWriter& writer, double beta) {
  const Synthesis plan = plan_synthesis(writer, beta);
  if (!writer.stream.is_host()) return synthesise_on_device(writer, plan);
  std::vector<Point> values(plan.bins);
  for (std::size_t member = 0; member < writer.ensemble.count; ++member)
    synthesise_member(writer, plan, member, values);
}

}  // namespace clrecur::signals
