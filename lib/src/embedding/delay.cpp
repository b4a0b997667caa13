#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/arithmetic.hpp"
#include "embedding/methods.hpp"

namespace clrecur::embedding {
namespace {

constexpr double one_over_e = 1 / std::numbers::e;
constexpr std::size_t fewest_default_lags = 40;
constexpr std::size_t most_default_lags = 5000;

std::optional<std::size_t> first_lag_down_to(const std::vector<double>& curve, double level,
                                             std::size_t start = 1) {
  for (std::size_t lag = start; lag < curve.size(); ++lag) {
    if (curve[lag] <= level) return lag;
  }
  return std::nullopt;
}

std::optional<std::size_t> correlation_time(const std::vector<double>& autocorrelation) {
  return first_lag_down_to(autocorrelation, autocorrelation[1] > 0 ? autocorrelation[1] * one_over_e : 0);
}

/// Whether the curve so far reaches well past the first minimum of any signal with its time scale.
bool covers_time_scale(const std::vector<double>& autocorrelation) {
  const std::size_t lag = autocorrelation.size() - 1;
  if (lag < fewest_default_lags) return false;
  const std::optional<std::size_t> zero = first_lag_down_to(autocorrelation, 0);
  return lag >= 4 * zero.value_or(lag) || lag >= 10 * correlation_time(autocorrelation).value_or(lag);
}

DelayResult delay_curves(runtime::Stream& stream, const LagStatistics& statistics, std::size_t length,
                         std::optional<std::size_t> max_delay) {
  const std::size_t last = std::min(max_delay.value_or(most_default_lags), length / 2);
  DelayResult result;
  for (std::size_t first = 0; first <= last; first += statistics.batch()) {
    stream.progress("delay", base::ratio(first, last));
    const std::size_t count = std::min(statistics.batch(), last + 1 - first);
    for (const Dependence& lag : statistics.at(first, count, LagDepth::information)) {
      result.autocorrelation.push_back(lag.autocorrelation);
      result.mutual_information.push_back(lag.mutual_information);
      if (!max_delay && covers_time_scale(result.autocorrelation)) return result;
    }
  }
  return result;
}

/// Means over an eighth of the lag to either side, so that jitter fades alike at any sampling rate.
std::vector<double> smoothed_by_lag(const std::vector<double>& curve) {
  std::vector<double> sum_before{0};
  std::vector<std::size_t> defined_before{0};
  for (const double value : curve) {
    sum_before.push_back(sum_before.back() + (std::isnan(value) ? 0 : value));
    defined_before.push_back(defined_before.back() + (std::isnan(value) ? 0 : 1));
  }
  std::vector<double> smooth(curve.size());
  for (std::size_t lag = 0; lag < curve.size(); ++lag) {
    const std::size_t reach = std::min(lag / 8, curve.size() - 1 - lag);
    smooth[lag] = base::ratio(sum_before[lag + reach + 1] - sum_before[lag - reach],
                              defined_before[lag + reach + 1] - defined_before[lag - reach]);
  }
  return smooth;
}

/// A minimum counts once the curve has risen out of it by more than jitter. Its floor may be wide and rough,
/// as a sine's is, so the answer is the middle between the valley's sides.
std::optional<std::size_t> first_valley(const std::vector<double>& smooth, std::size_t start,
                                        std::size_t samples) {
  double rim = base::infinity;
  for (std::size_t lag = start; lag < smooth.size(); ++lag) {
    if (std::isnan(smooth[lag])) continue;
    if (smooth[lag] > rim) return (*first_lag_down_to(smooth, rim, start) + lag - 1) / 2;
    rim = std::min(rim, smooth[lag] + information_jitter(smooth[lag], samples));
  }
  return std::nullopt;
}

/// Where the curve levels off for long, well above the valley that follows. That is how a shallow minimum,
/// such as the Lorenz system's, looks in a short series.
std::optional<std::size_t> first_shelf(const std::vector<double>& smooth, std::size_t start,
                                       std::size_t valley) {
  constexpr double level_share = 0.05;
  constexpr double height_share = 0.2;
  for (std::size_t lag = std::max<std::size_t>(start, 2); lag + lag / 2 < valley; ++lag) {
    const double fallen = smooth[1] - smooth[lag];
    const double end = smooth[lag + lag / 2];
    if (smooth[lag] - end < level_share * fallen && end - smooth[valley] > height_share * fallen)
      return lag + lag / 4;
  }
  return std::nullopt;
}

std::optional<std::size_t> first_minimum(const DelayResult& curves, std::size_t samples) {
  const std::vector<double> smooth = smoothed_by_lag(curves.mutual_information);
  // A finely sampled, noisy signal starts with a long, level stretch whose dips are all jitter.
  const std::size_t start = std::min(
      first_lag_down_to(smooth, smooth[1] - 10 * information_jitter(smooth[1], samples))
          .value_or(smooth.size()),
      first_lag_down_to(curves.autocorrelation, curves.autocorrelation[1] / 2).value_or(smooth.size()));
  const std::optional<std::size_t> valley = first_valley(smooth, start, samples);
  return valley ? first_shelf(smooth, start, *valley).value_or(*valley) : valley;
}

/// Where the curve has all but reached the level of its `minimum` and the autocorrelation has died down, if
/// that is under half way there. On such a floor, chance decides where the minimum lies.
std::optional<std::size_t> knee_before(const DelayResult& curves, std::size_t minimum) {
  constexpr double share_left = 0.1;
  const std::vector<double> smooth = smoothed_by_lag(curves.mutual_information);
  const double level = smooth[minimum] + share_left * (smooth[1] - smooth[minimum]);
  const std::size_t knee = std::max(first_lag_down_to(smooth, level).value_or(minimum),
                                    first_lag_down_to(curves.autocorrelation, one_over_e).value_or(minimum));
  return 2 * knee < minimum ? std::optional(knee) : std::nullopt;
}

Estimate by_mutual_information(const DelayResult& curves, std::size_t samples, bool takes_knee) {
  // In a map, information drains away over many steps with no minimum, and any but the first only folds it.
  if (curves.autocorrelation[1] < std::min(3 / std::sqrt(static_cast<double>(samples)), one_over_e)) {
    return {1, "successive samples are not alike, as in a map or white noise"};
  }
  if (const auto lag = first_minimum(curves, samples)) {
    if (const auto knee = takes_knee ? knee_before(curves, *lag) : std::nullopt)
      return {knee,
              fmt::format("knee of mutual information, whose first minimum at {} is on a flat floor", *lag)};
    return {lag, "first minimum of mutual information"};
  }
  return {std::nullopt, fmt::format("mutual information has no minimum up to lag {}",
                                    curves.mutual_information.size() - 1)};
}

Estimate by_autocorrelation(const std::vector<double>& autocorrelation, double level, std::string_view name) {
  if (const auto lag = first_lag_down_to(autocorrelation, level)) {
    return {lag, fmt::format("autocorrelation falls to {}", name)};
  }
  return {std::nullopt,
          fmt::format("autocorrelation stays above {} up to lag {}", name, autocorrelation.size() - 1)};
}

Estimate decide_delay(const DelayResult& result, const EmbedSpec& spec) {
  if (spec.delay.value_or(auto_value) != auto_value) return {spec.delay, "given"};
  const Estimate& fallback = result.delay_by_autocorrelation;
  const Estimate& asked = spec.delay_method == DelayMethod::autocorrelation ? fallback
                          : spec.delay_method == DelayMethod::zero_crossing
                              ? result.delay_by_zero_crossing
                              : result.delay_by_mutual_information;
  if (asked.value) return asked;
  if (fallback.value) return {fallback.value, fmt::format("{}; {} here", asked.reason, fallback.reason)};
  return {result.autocorrelation.size() - 1,
          fmt::format("{}, so this is the last lag tried; the signal may drift", asked.reason)};
}

}  // namespace

double information_jitter(double information, std::size_t samples) {
  const auto count = static_cast<double>(samples);
  return 0.5 * std::sqrt(std::max(information, 0.0) / count) + 8 / count;
}

TimeScales time_scales(const Samples& samples, const LagStatistics& statistics,
                       const std::vector<double>& autocorrelation) {
  const std::size_t correlation = correlation_time(autocorrelation).value_or(autocorrelation.size());
  // An oscillation's period is about five correlation times, so a lull of four is more than a zero crossing.
  const std::size_t last = std::min(50 * correlation, samples.length / 4);
  std::size_t memory = correlation;
  for (std::size_t lag = correlation; lag <= last; lag += base::divide_up(correlation, 3)) {
    const double value = lag < autocorrelation.size()
                             ? autocorrelation[lag]
                             : statistics.at(lag, 1, LagDepth::correlation).front().autocorrelation;
    if (std::abs(value) > one_over_e) memory = lag;
    if (lag >= memory + 4 * correlation) return {correlation, memory};
  }
  return {correlation, correlation};
}

DelayResult search_delay(runtime::Stream& stream, const Samples& samples, const LagStatistics& statistics,
                         const EmbedSpec& spec) {
  std::size_t present = samples.length;
  for (const Channel& channel : samples.channels) present = std::min(present, channel.present);

  DelayResult result = delay_curves(stream, statistics, samples.length, spec.max_delay);
  result.delay_by_mutual_information =
      by_mutual_information(result, present, spec.delay_method != DelayMethod::first_minimum);
  result.delay_by_autocorrelation = by_autocorrelation(result.autocorrelation, one_over_e, "1/e");
  result.delay_by_zero_crossing = by_autocorrelation(result.autocorrelation, 0, "zero");
  const std::size_t time_scale =
      std::max(correlation_time(result.autocorrelation).value_or(result.autocorrelation.size()),
               result.delay_by_mutual_information.value.value_or(1));
  result.suggested_theiler = std::min(3 * time_scale, samples.length / 4);
  Estimate chosen = decide_delay(result, spec);
  result.delay = *chosen.value;
  result.delay_reason = std::move(chosen.reason);
  return result;
}

}  // namespace clrecur::embedding
