#include <fmt/core.h>

#include <algorithm>

#include "base/checks.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "signals/system.hpp"
#include "signals/writer.hpp"

namespace clrecur {
namespace signals {
namespace {

constexpr std::size_t most_members = 100'000'000;
constexpr std::size_t most_terms = 256;

using base::check_number;

void check_numbers(std::string_view name, const std::vector<double>& values, double least, double most) {
  if (values.size() > most_terms) {
    throw OptionError(mention(name) +
                      fmt::format(" may be at most {} numbers, not {}", most_terms, values.size()));
  }
  for (const double value : values) check_number(name, value, least, most);
}

void check_owners(const SignalSpec& spec) {
  const auto check = [&](std::string_view name, bool given, bool applies, bool needed = false) {
    if (given && !applies) throw OptionError(mention(name) + " is no option of " + to_name(spec.kind));
    if (!given && applies && needed)
      throw OptionError(mention(name) + " must be given for " + to_name(spec.kind));
  };
  check("beta", spec.beta.has_value(), spec.kind == SignalKind::power_law, true);
  check("coefficients", !spec.coefficients.empty(), spec.kind == SignalKind::ar, true);
  check("periods", !spec.periods.empty(), spec.kind == SignalKind::sine);
  check("amplitudes", !spec.amplitudes.empty(), spec.kind == SignalKind::sine);
  check("parameters", !spec.parameters.empty(), has_orbits(spec.kind));
  check("component", spec.component.has_value(), has_orbits(spec.kind));
  check("transient", spec.transient.has_value(), has_orbits(spec.kind));
  check("interval", spec.interval.has_value(), is_flow(spec.kind));
}

}  // namespace
}  // namespace signals

std::span<const std::string_view> value_names(SignalKind) {
  static constexpr std::string_view names[] = {"white", "pink",     "brown", "power-law", "ar",
                                               "sine",  "logistic", "henon", "lorenz",    "roessler"};
  return names;
}

std::span<const std::string_view> value_names(SignalComponent) {
  static constexpr std::string_view names[] = {"x", "y", "z"};
  return names;
}

void validate(const SignalSpec& spec) {
  using namespace signals;
  check_owners(spec);
  base::check_range("length", spec.length, 1, max_signal_length);
  base::check_range("count", spec.count.value_or(1), 1, most_members);
  base::check_range("first", spec.first, 0, UINT64_MAX - most_members);
  base::check_range("transient", spec.transient.value_or(0), 0, max_signal_length);
  check_number("snr", spec.snr, -300, 300);
  check_number("beta", spec.beta, -20, 20);
  check_number("interval", spec.interval, 1e-9, 100);
  check_numbers("coefficients", spec.coefficients, -1e100, 1e100);
  check_numbers("periods", spec.periods, 2, 1e15);
  check_numbers("amplitudes", spec.amplitudes, -1e100, 1e100);
  check_numbers("parameters", spec.parameters, -1e6, 1e6);

  if (component_of(spec) >= dimension_of(spec.kind)) {
    throw OptionError(mention("component", to_name(spec.component.value_or(SignalComponent::x))) +
                      " is no variable of " + to_name(spec.kind));
  }
  const std::size_t sines = std::max<std::size_t>(spec.periods.size(), 1);
  if (!spec.amplitudes.empty() && spec.amplitudes.size() != sines) {
    throw OptionError(mention("amplitudes") + fmt::format(" must be as many as the periods, {}, not {}",
                                                          sines, spec.amplitudes.size()));
  }
  if (!spec.parameters.empty() && spec.parameters.size() != dimension_of(spec.kind)) {
    throw OptionError(mention("parameters") + fmt::format(" of {} must be {} in number, not {}",
                                                          to_name(spec.kind), dimension_of(spec.kind),
                                                          spec.parameters.size()));
  }
  if (spec.kind == SignalKind::ar && predictors_of(spec.coefficients).empty()) {
    throw OptionError(mention("coefficients") +
                      " must give a stationary process, but these have a root on or outside the unit circle");
  }
}

}  // namespace clrecur
