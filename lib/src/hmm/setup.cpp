#include "hmm/setup.hpp"

#include <fmt/core.h>

#include "base/arithmetic.hpp"

namespace clrecur::hmm {
namespace {

// The host has neither float32 nor strategies.
bool needs_device(const Series& series, const Spec& spec) {
  return series.device_samples() || spec.arithmetic == Arithmetic::scaled32 ||
         spec.arithmetic == Arithmetic::log32 || spec.strategy != Strategy::automatic;
}

placement::Work describe_work(std::string_view kind, const Series& series, const Expectation& expected,
                              const Spec& spec, double walks, std::size_t models) {
  const auto states = static_cast<double>(expected.states);
  const double cells = walks * static_cast<double>(models * series.length()) * states;
  const auto emission = static_cast<double>(emission_work(expected, series.channels()));
  // Training takes three walks for each emission, and on the host it needs no logarithms.
  const bool trains = walks >= 3;
  placement::Work work{
      .kind = kind,
      .program = base::divide_up(expected.states, 8),
      .builds = 8,
      .launches = 10 * walks,
      .operations = cells * (2 * states + 15 + emission / 4),
      .host_operations = cells * (2 * states + (trains ? 15 : 60) + emission),
      .host_uses_threads = models > 1,
      .bytes = cells * 24,
      .upload_bytes = series.device_samples() ? 0 : 8.0 * static_cast<double>(series.values().size())};
  if (needs_device(series, spec)) work.only = placement::Side::device;
  return work;
}

bool uses_float64(const DeviceInfo& device, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::float64 && !device.fp64) {
    throw DeviceError(fmt::format(
        "{} has no float64: choose the arithmetic scaled32 or log32, or another device", device.name));
  }
  return device.fp64 && (arithmetic == Arithmetic::automatic || arithmetic == Arithmetic::float64);
}

// The residuals of a smooth signal are too small for sums in float32.
Reals settle_side(dispatch::Call& call, const Series& series, const Expectation& expected, const Spec& spec) {
  if (expected.order > 0 && !call.stream().device().fp64 && !needs_device(series, spec))
    call.keep_off_device();
  return {call.stream(), uses_float64(call.stream().device(), spec.arithmetic)};
}

}  // namespace

Setup::Setup(const Context& context, std::string_view kind, const Series& series, const Expectation& expected,
             const Spec& spec, double walks, std::size_t models)
    : lengths_(checked_lengths(series, expected, spec)),
      call_(context, describe_work(kind, series, expected, spec, walks, models)),
      reals_(settle_side(call_, series, expected, spec)),
      data_(reals_, series, expected, std::move(lengths_)),
      engine_(stream().is_host() ? host_engine(stream(), data_, spec) : device_engine(reals_, data_, spec)) {}

Method Setup::finish() {
  Method method = engine_->method();
  method.counted_share = data_.counted_share;
  method.seconds = call_.seconds();
  call_.finish();
  method.placement = call_.placement();
  return method;
}

}  // namespace clrecur::hmm
