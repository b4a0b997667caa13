#include "array/access.hpp"
#include "dispatch/placed.hpp"
#include "signals/system.hpp"
#include "signals/workshop.hpp"

namespace clrecur {
namespace signals {
namespace {

placement::Job signal_job(const SignalSpec& spec) {
  const auto members = static_cast<double>(spec.count.value_or(1));
  const auto samples = members * static_cast<double>(spec.length);
  placement::Job job{.kind = "generate",
                     .program = static_cast<std::uint64_t>(spec.kind),
                     .builds = 3,
                     .launches = 10,
                     .operations = samples * (spec.snr ? 200 : 100),
                     .bytes = samples * sizeof(double)};
  if (has_orbits(spec.kind)) {
    job.operations += (samples + members * static_cast<double>(spec.transient.value_or(default_transient))) *
                          (is_flow(spec.kind) ? 70.0 : 5.0) * system_of(spec).steps -
                      samples * 100;
  }
  // Each member is one sequence of steps, and a device needs many to beat the host.
  if ((has_orbits(spec.kind) || spec.kind == SignalKind::ar) && members < 32)
    job.only = placement::Side::host;
  return job;
}

void make_clean_signal(const Workshop& shop, const SignalSpec& spec) {
  switch (spec.kind) {
    case SignalKind::white: return make_white(shop);
    case SignalKind::pink: return make_power_law(shop, 1);
    case SignalKind::brown: return make_power_law(shop, 2);
    case SignalKind::power_law: return make_power_law(shop, spec.beta.value_or(0));
    case SignalKind::ar: return make_autoregressive(shop, spec.coefficients);
    case SignalKind::sine: return make_sines(shop, spec);
    default: return make_orbits(shop, spec);
  }
}

}  // namespace

void make_signal(const Workshop& shop, const SignalSpec& spec) {
  const std::size_t parts = spec.snr ? 2 : 1;
  {
    const runtime::Stream::Part part(shop.stream, "generating", 0, parts);
    make_clean_signal(shop, spec);
  }
  if (!spec.snr) return;
  const runtime::Stream::Part part(shop.stream, "generating", 1, parts);
  add_noise(shop, *spec.snr, component_of(spec));
}

}  // namespace signals

Array generate(const Context& context, const SignalSpec& spec) {
  validate(spec);
  const Shape shape = spec.count ? Shape{*spec.count, spec.length} : Shape{spec.length};
  const std::size_t size = arrays::checked_size(shape);
  placement::Placed placed(context, signals::signal_job(spec));
  runtime::Stream stream(placed.context());
  signals::Workshop shop{stream, {spec.seed, spec.first, spec.count.value_or(1), spec.length}};
  std::shared_ptr<void> memory;
  if (placed.on_host()) {
    memory = arrays::allocate_host(size * sizeof(double));
    shop.values = {static_cast<double*>(memory.get()), size};
  } else {
    shop.buffer = stream.allocate(size * sizeof(double));
    shop.fp64 = stream.device().fp64;
  }
  signals::make_signal(shop, spec);
  const std::string reason = placed.placement().reason;
  Array result = placed.on_host() ? arrays::wrap(context, shape, DType::float64, memory, reason)
                                  : arrays::wrap(context, shape, DType::float64, stream, shop.buffer, reason);
  placed.done();
  return result;
}

}  // namespace clrecur
