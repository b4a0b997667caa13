#include <fmt/core.h>

#include "array/access.hpp"
#include "clrecur/memory.hpp"
#include "dispatch/call.hpp"
#include "signals/system.hpp"
#include "signals/writer.hpp"

namespace clrecur {
namespace signals {
namespace {

placement::Work signal_work(const SignalSpec& spec) {
  const auto members = static_cast<double>(spec.count.value_or(1));
  const auto samples = members * static_cast<double>(spec.length);
  placement::Work work{.kind = "generate",
                       .program = static_cast<std::uint64_t>(spec.kind),
                       .builds = 3,
                       .launches = 10,
                       .operations = samples * (spec.snr ? 200 : 100),
                       .bytes = samples * sizeof(double)};
  if (has_orbits(spec.kind)) {
    work.operations += (samples + members * static_cast<double>(spec.transient.value_or(default_transient))) *
                           (is_flow(spec.kind) ? 70.0 : 5.0) * system_of(spec).steps -
                       samples * 100;
  }
  // Each member is one sequence of steps, and a device needs many to beat the host.
  if ((has_orbits(spec.kind) || spec.kind == SignalKind::ar) && members < 32)
    work.only = placement::Side::host;
  return work;
}

void make_clean_signal(const EnsembleWriter& writer, const SignalSpec& spec) {
  switch (spec.kind) {
    case SignalKind::white: return make_white(writer);
    case SignalKind::pink: return make_power_law(writer, 1);
    case SignalKind::brown: return make_power_law(writer, 2);
    case SignalKind::power_law: return make_power_law(writer, spec.beta.value_or(0));
    case SignalKind::ar: return make_autoregressive(writer, spec.coefficients);
    case SignalKind::sine: return make_sines(writer, spec);
    default: return make_orbits(writer, spec);
  }
}

}  // namespace

void make_signal(const EnsembleWriter& writer, const SignalSpec& spec) {
  const std::size_t parts = spec.snr ? 2 : 1;
  {
    const runtime::Stream::Part part(writer.stream, "generating", 0, parts);
    make_clean_signal(writer, spec);
  }
  if (!spec.snr) return;
  const runtime::Stream::Part part(writer.stream, "generating", 1, parts);
  add_noise(writer, *spec.snr, component_of(spec));
}

}  // namespace signals

Array generate(const Context& context, const SignalSpec& spec) {
  validate(spec);
  const Shape shape = spec.count ? Shape{*spec.count, spec.length} : Shape{spec.length};
  const std::size_t size = arrays::checked_size(shape);
  dispatch::Call call(context, signals::signal_work(spec));
  if (call.stream().device().shares_host_memory) {
    check_memory(static_cast<double>(size) * sizeof(double), fmt::format("{} samples", size),
                 "take a smaller " + mention("length") + " or " + mention("count"));
  }
  arrays::NewValues values = arrays::allocate_values(call, size * sizeof(double));
  signals::make_signal({.stream = call.stream(),
                        .ensemble = {spec.seed, spec.first, spec.count.value_or(1), spec.length},
                        .values = {static_cast<double*>(values.on_host.get()), call.on_host() ? size : 0},
                        .buffer = values.on_device,
                        .fp64 = call.stream().device().fp64},
                       spec);
  return arrays::finish_with(call, shape, DType::float64, std::move(values));
}

std::vector<double> roessler(std::size_t length, std::uint64_t seed) {
  if (length > max_signal_length) {
    throw OptionError(fmt::format("length must be at most {}, not {}", max_signal_length, length));
  }
  std::vector<double> signal(length);
  runtime::Stream host{Context("host")};
  signals::make_orbits({host, {seed, 0, 1, length}, signal}, {.kind = SignalKind::roessler});
  return signal;
}

}  // namespace clrecur
