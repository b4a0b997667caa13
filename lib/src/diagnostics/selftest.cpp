#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "diagnostics/checks.hpp"
#include "diagnostics/workloads.hpp"
#include "dispatch/sides.hpp"

namespace clrecur {
namespace diagnostics {
namespace {

// Empty if they agree.
std::string difference_between(const std::vector<double>& found, const std::vector<double>& expected,
                               double tolerance) {
  double largest = 0;
  for (const double value : expected) largest = std::max(largest, std::abs(value));
  for (std::size_t place = 0; place < std::min(found.size(), expected.size()); ++place) {
    if (std::abs(found[place] - expected[place]) <= tolerance * largest) continue;
    return fmt::format("value {} is {}, but {} on the host", place, found[place], expected[place]);
  }
  return found.size() == expected.size()
             ? ""
             : fmt::format("{} values, but {} on the host", found.size(), expected.size());
}

}  // namespace

SelftestCheck run_check(const Check& check, const Context& device) {
  SelftestCheck outcome{std::string(check.name)};
  const std::vector<double> expected =
      check.twin_answer != nullptr ? check.twin_answer() : check.answer(Context("host"));
  outcome.seconds = seconds_of([&] {
    try {
      outcome.failure = difference_between(check.answer(device), expected, check.tolerance);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      outcome.failure = error.what();
    }
  });
  return outcome;
}

}  // namespace diagnostics

std::vector<SelftestCheck> selftest(const Context& context, const SelftestSpec& spec) {
  const std::span<const diagnostics::Check> checks = diagnostics::all_checks();
  std::vector<std::string_view> names;
  for (const diagnostics::Check& check : checks) names.push_back(check.name);
  std::vector<diagnostics::Check> wanted;
  wanted.reserve(spec.checks.size());
  for (const std::string& name : spec.checks) wanted.push_back(checks[find_name(names, name, "check")]);
  if (wanted.empty()) wanted.assign(checks.begin(), checks.end());
  if (context.is_host())
    throw OptionError("the host is what devices are compared with: choose an OpenCL device");

  const Context device = dispatch::Sides::device(context);
  std::vector<SelftestCheck> outcomes;
  for (const diagnostics::Check& check : wanted) {
    outcomes.push_back(diagnostics::run_check(check, device));
    if (spec.on_check) spec.on_check(outcomes.back());
  }
  return outcomes;
}

}  // namespace clrecur
