#include "hmm/setup.hpp"

#include <fmt/core.h>

#include "base/arithmetic.hpp"

namespace clrecur::hmm {
namespace {

placement::Work describe_work(std::string_view kind, const Series& series, const Expectation& expected,
                              const Spec& spec, double walks) {
  const auto steps = static_cast<double>(series.length());
  const auto states = static_cast<double>(expected.states);
  const auto values = static_cast<double>(series.channels()) * steps;
  placement::Work work{.kind = kind,
                       .program = base::divide_up(expected.states, 8),
                       .builds = 8,
                       .launches = 10 * walks,
                       .operations = walks * states * (steps * (2 * states + 20) + values),
                       .host_operations = walks * states * (steps * (2 * states + 80) + values),
                       .bytes = walks * steps * states * 24,
                       .upload_bytes = series.device_samples() ? 0 : 8 * values};
  // The host has neither float32 nor strategies.
  const bool is_float32 = spec.arithmetic == Arithmetic::scaled32 || spec.arithmetic == Arithmetic::log32;
  if (series.device_samples() || is_float32 || spec.strategy != Strategy::automatic)
    work.only = placement::Side::device;
  return work;
}

bool uses_float64(const DeviceInfo& device, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::float64 && !device.fp64) {
    throw DeviceError(fmt::format(
        "{} has no float64: choose the arithmetic scaled32 or log32, or another device", device.name));
  }
  return device.fp64 && (arithmetic == Arithmetic::automatic || arithmetic == Arithmetic::float64);
}

}  // namespace

Setup::Setup(const Context& context, std::string_view kind, const Series& series, const Expectation& expected,
             const Spec& spec, double walks)
    : lengths_(checked_lengths(series, expected, spec)),
      call_(context, describe_work(kind, series, expected, spec, walks)),
      reals_(stream(), uses_float64(stream().device(), spec.arithmetic)),
      data_(reals_, series, expected, std::move(lengths_)),
      engine_(stream().is_host() ? host_engine(stream(), data_, spec) : device_engine(reals_, data_, spec)) {}

Method Setup::finish() {
  Method method = engine_->method();
  method.seconds = call_.seconds();
  call_.finish();
  method.placement = call_.placement();
  return method;
}

}  // namespace clrecur::hmm
