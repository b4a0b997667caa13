#include "surrogates/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "recurrence/limits.hpp"

namespace clrecur::surrogate {
namespace {

bool is_spectral(SurrogateMethod method) {
  return method == SurrogateMethod::fourier || method == SurrogateMethod::aaft ||
         method == SurrogateMethod::iaaft;
}

void check_shape(const Series& series, const SurrogateSpec& spec, std::string_view name) {
  if (series.length() < 2) {
    throw InputError(
        fmt::format("too few samples: {} has {}, but surrogates need at least 2", name, series.length()));
  }
  if (series.channels() > recurrence::max_components ||
      series.length() > recurrence::max_values / series.channels()) {
    throw InputError(fmt::format("{} has {} samples of {} channels: the limits are {} values and {} channels",
                                 name, series.length(), series.channels(), recurrence::max_values,
                                 recurrence::max_components));
  }
  if (spec.method == SurrogateMethod::ar && series.channels() > max_linear_channels) {
    throw InputError(fmt::format("{} has {} channels, and the limit of ", name, series.channels()) +
                     mention("method", "ar") + fmt::format(" is {}", max_linear_channels));
  }
  if (spec.block && *spec.block >= series.length()) {
    throw InputError(fmt::format("too few samples: {} has {}, so blocks of {} leave nothing to shuffle", name,
                                 series.length(), *spec.block));
  }
}

[[noreturn]] void refuse_gaps(runtime::Stream& stream, const Series& series, SurrogateMethod method,
                              std::string_view name) {
  std::vector<double> storage;
  const std::span<const double> values = stream.host_values(series, storage);
  const auto gap = std::find_if(values.begin(), values.end(), [](double value) { return std::isnan(value); });
  throw InputError(fmt::format(
      "{} has a missing sample at index {} (from 0), which the method {} cannot take: choose a stretch "
      "without one, or the method ar",
      name, static_cast<std::size_t>(gap - values.begin()) / series.channels(), to_name(method)));
}

}  // namespace

Original::Original(runtime::Stream& stream, const Series& samples, const SurrogateSpec& options,
                   std::string_view name, std::size_t place)
    : series(samples),
      spec(with_defaults(options, samples.length())),
      length(samples.length()),
      channels(samples.channels()),
      first_block(std::uint64_t{1} << 60 | std::uint64_t{place} << 48) {
  check_shape(series, spec, name);
  summaries = series::summarise(stream, series::channels_of(series), series::Depth::moments);
  for (const series::Summary& summary : summaries) {
    series::refuse_infinity(stream, series, summary, name);
    has_gaps = has_gaps || summary.count < length;
    // One sample can hold all the variance.
    const double reach =
        std::abs(summary.mean) + 1.01 * summary.deviation * std::sqrt(static_cast<double>(length));
    if (spec.method == SurrogateMethod::fourier && std::isinf(reach))
      throw InputError(fmt::format("Fourier surrogates of {} could overflow float64: rescale it", name));
  }
  if (has_gaps && (is_spectral(spec.method) || spec.method == SurrogateMethod::twin))
    refuse_gaps(stream, series, spec.method, name);
}

std::size_t batch_size(const DeviceInfo& device, SurrogateMethod method, std::size_t values,
                       std::size_t channels, std::size_t count) {
  // A CPU's batch stays in its caches. Some drivers allow a launch few more rows.
  constexpr std::size_t most_rows = 32768;
  const std::size_t units = std::max<std::size_t>(device.compute_units, 1);
  const bool is_gpu = device.kind == DeviceKind::gpu;
  // Where one item makes a whole surrogate, a GPU takes no longer for more of them.
  const bool is_serial = is_gpu && (method == SurrogateMethod::ar || method == SurrogateMethod::markov);
  const std::size_t wanted =
      std::min<std::size_t>(units << (is_gpu ? 15 : 17), 1 << 22) * (is_serial ? 4 : 1);
  const std::size_t most =
      std::clamp<std::size_t>(wanted / values, 1, std::max<std::size_t>(most_rows / channels, 1));
  return base::divide_up(count, base::divide_up(count, most));
}

std::unique_ptr<Generator> make_generator(runtime::Stream& stream, const Original& original,
                                          std::size_t batch) {
  if (original.spec.method == SurrogateMethod::ar) return make_linear_generator(stream, original, batch);
  if (stream.is_host()) return make_host_generator(stream, original);
  return is_spectral(original.spec.method) ? make_spectral_generator(stream, original, batch)
                                           : make_resampler(stream, original, batch);
}

placement::Work work_for(const Series& series, const SurrogateSpec& spec, std::size_t count) {
  const auto values = static_cast<double>(series.length() * series.channels());
  const double rounds = spec.method == SurrogateMethod::iaaft  ? static_cast<double>(spec.iterations)
                        : spec.method == SurrogateMethod::aaft ? 3
                                                               : 1;
  const double passes = rounds * values * static_cast<double>(count);
  placement::Work work{.kind = "surrogates",
                       .program = static_cast<std::uint64_t>(spec.method),
                       .builds = is_spectral(spec.method)             ? 10.0
                                 : spec.method == SurrogateMethod::ar ? 2.0
                                                                      : 4.0,
                       .launches = 10 + 15 * rounds,
                       .operations = 15 * std::log2(values + 2) * passes,
                       .bytes = 100 * passes,
                       .upload_bytes = 8 * static_cast<double>(series.values().size())};
  work.host_uses_threads = true;
  if (spec.method == SurrogateMethod::twin) work.operations += 10 * values * values;
  if (series.device_samples()) work.only = placement::Side::device;
  return work;
}

}  // namespace clrecur::surrogate
