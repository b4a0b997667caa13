#include "recurrence/result_size.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "clrecur/memory.hpp"
#include "recurrence/limits.hpp"

namespace clrecur {
namespace recurrence {
namespace {

double product_of(std::initializer_list<std::size_t> list_sizes) {
  double product = 1;
  for (const std::size_t size : list_sizes) product *= static_cast<double>(std::max<std::size_t>(size, 1));
  return product;
}

std::size_t samples_of_each(const RqaInput& input, const Sweep& sweep) {
  return std::min(input.series.length(), sweep.windows ? sweep.windows->width : SIZE_MAX);
}

}  // namespace

double combinations_of(const Sweep& sweep) {
  return product_of({sweep.dim.size(), sweep.delay.size(), sweep.threshold.size(), sweep.rate.size(),
                     sweep.lmin.size(), sweep.vmin.size()});
}

double windows_of(const RqaInput& input, const Sweep& sweep) {
  if (!sweep.windows) return 1;
  const std::size_t length = std::min(input.series.length(), input.cross.value_or(input.series).length());
  const std::size_t step = sweep.windows->step.value_or(sweep.windows->width);
  const std::size_t steps = step == 0 ? 0 : (length - std::min(sweep.windows->width, length)) / step;
  return static_cast<double>(steps + 1);
}

double bytes_of(const RqaResult& result) {
  std::size_t lines = result.diagonal.capacity() + result.vertical.capacity() +
                      result.recurrence_times.capacity() + result.shapes.horizontal.capacity() +
                      result.shapes.rectangles.capacity();
  for (const Triangle& triangle : result.shapes.triangles)
    lines += triangle.diagonal.capacity() + triangle.vertical.capacity();
  return static_cast<double>(
      sizeof result + lines * sizeof(LineCount) + result.profile.capacity() * sizeof(DiagonalCount) +
      (result.network ? result.network->degree.size() * 2 * sizeof(std::uint64_t) : 0));
}

double likely_bytes(const RqaSpec& spec, std::size_t samples) {
  constexpr std::size_t histograms_and_cautions = 256;
  const std::size_t lags =
      spec.profile || spec.profile_only ? 2 * std::min(samples, spec.max_lag.value_or(samples)) : 0;
  return static_cast<double>(sizeof(RqaResult) + histograms_and_cautions + lags * sizeof(DiagonalCount) +
                             (spec.network ? samples * 2 * sizeof(std::uint64_t) : 0));
}

void check_result_count(double results, const Message& advice) {
  if (results <= max_results) return;
  throw OptionError(
      fmt::format("{:.0f} results are past the limit of {} for one call: ", results, max_results) + advice);
}

Message advice_on_size(const RqaSpec& spec, const Sweep& sweep) {
  Message advice = sweep.windows ? "take a longer " + mention("step") : "take shorter lists";
  if (sweep.windows && combinations_of(sweep) > 1) advice = advice + " or shorter lists";
  if (spec.profile) advice = advice + ", or a smaller " + mention("max_lag");
  if (spec.network) advice = advice + ", or leave out " + mention("network");
  return advice;
}

void check_stored_results_fit(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep) {
  // The stored form is far smaller than a result, but a run has several copies of it.
  const double each = likely_bytes(spec, samples_of_each(input, sweep)) - sizeof(RqaResult);
  const double plots =
      windows_of(input, sweep) * combinations_of(sweep) / product_of({sweep.lmin.size(), sweep.vmin.size()});
  check_memory(plots * each, fmt::format("the stored results of {:.0f} plots", plots),
               advice_on_size(spec, sweep));
}

}  // namespace recurrence

std::size_t check_results_fit(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep,
                              double more_bytes) {
  using namespace recurrence;
  const double results = windows_of(input, sweep) * combinations_of(sweep);
  if (results == 1) return 1;
  const Message advice = advice_on_size(spec, sweep);
  check_result_count(results, advice);
  check_memory(results * (likely_bytes(spec, samples_of_each(input, sweep)) + more_bytes),
               fmt::format("{:.0f} results", results), advice);
  return static_cast<std::size_t>(results);
}

}  // namespace clrecur
