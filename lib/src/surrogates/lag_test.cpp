#include "surrogates/lag_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "recurrence/results.hpp"
#include "surrogates/null_part.hpp"
#include "surrogates/warp.hpp"

namespace clrecur::surrogate {
namespace {

std::size_t size_of_lag(const DiagonalCount& diagonal) {
  return static_cast<std::size_t>(std::abs(diagonal.lag));
}

// The rate at lag 0 after each circular shift of more than `max_lag`.
std::vector<double> far_rates(const RqaResult& whole, std::size_t max_lag) {
  const std::size_t turn = std::max(whole.vectors, whole.column_vectors);
  std::vector<DiagonalCount> wrapped(turn);
  for (const DiagonalCount& diagonal : whole.profile) {
    DiagonalCount& sum = wrapped[diagonal.lag < 0 ? turn - size_of_lag(diagonal) : size_of_lag(diagonal)];
    sum.recurrent_cells += diagonal.recurrent_cells;
    sum.counted_cells += diagonal.counted_cells;
  }
  std::vector<double> rates;
  for (std::size_t shift = max_lag + 1; shift + max_lag < turn; ++shift) {
    if (wrapped[shift].counted_cells > 0) rates.push_back(wrapped[shift].rate());
  }
  return rates;
}

// The highest of each `width` rates in a row, around the circle.
std::vector<double> running_peaks(const std::vector<double>& rates, std::size_t width) {
  const auto rate = [&](std::size_t place) { return rates[place % rates.size()]; };
  std::vector<double> peaks;
  std::deque<std::size_t> falling;
  for (std::size_t place = 0; peaks.size() < rates.size(); ++place) {
    while (!falling.empty() && rate(falling.back()) <= rate(place)) falling.pop_back();
    falling.push_back(place);
    if (falling.front() + width == place) falling.pop_front();
    if (place + 1 >= width) peaks.push_back(rate(falling.front()));
  }
  return peaks;
}

// The highest rate of all lies within max_lag by chance as often as those lags are a `share` of all. Far
// shifts alone would call that significant. So the share is added to p, and fades only as the peak leaves the
// highest far rate behind. tools/bench/levels.py shows that this tail is long enough for skewed and periodic
// profiles.
void allow_for_near_shifts(MeasureTest& test, std::vector<double> rates, double share, double alpha) {
  const double highest = std::ranges::max(rates);
  const double fading = 0.4 * (highest - standardise(rates).mean);
  const auto p_of = [&](double peak) {
    const auto as_high = std::ranges::count_if(test.null_values, [&](double other) { return other >= peak; });
    return (1 - share) * base::ratio(1 + as_high, 1 + test.null_values.size()) +
           share * (peak > highest ? std::exp((highest - peak) / std::max(fading, 1e-12)) : 1);
  };
  if (!std::isnan(test.value)) test.p = p_of(test.value);
  double inside = 0;
  double outside = 2;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (inside + outside) / 2;
    (p_of(middle) > alpha ? inside : outside) = middle;
  }
  test.high = inside < 1 ? inside : base::infinity;
}

}  // namespace

std::vector<Measure> tested_measures(const RqaResult& result, bool with_peak) {
  std::vector<Measure> measures = result.measures();
  if (!with_peak) return measures;
  const std::optional<DiagonalCount> peak = recurrence::peak_of(result.profile);
  measures.push_back({peak_name, "highest rate of the lag profile", peak ? peak->rate() : base::not_a_number,
                      false, peak ? "" : "no diagonal is counted"});
  return measures;
}

std::optional<std::int64_t> peak_lag(const RqaResult& result) {
  const std::optional<DiagonalCount> peak = recurrence::peak_of(result.profile);
  return peak ? std::optional(peak->lag) : std::nullopt;
}

RqaSpec with_lag_profile(RqaSpec plot, const RqaInput& input, const std::optional<Windows>& windows) {
  const std::size_t length =
      windows ? windows->width : std::min(input.series.length(), input.cross->length());
  plot.profile = true;
  plot.peak = false;  // the test adds it
  plot.max_lag = plot.max_lag.value_or(length / 10);
  return plot;
}

SignificanceResult test_lags(const Context& context, const RqaInput& input, const RqaSpec& plot,
                             const SignificanceSpec& spec) {
  const std::size_t max_lag = *plot.max_lag;
  const std::size_t width = 2 * max_lag + 1;
  const auto [shorter, longer] = std::minmax({input.series.length(), input.cross->length()});
  if (const std::size_t most = std::min(longer / 4, shorter / 2); max_lag > most) {
    throw InputError(
        mention("max_lag", std::to_string(max_lag)) +
        fmt::format(" leaves too few shifts to compare with: these series allow at most {}", most));
  }
  RqaSpec all_lags = plot;
  all_lags.max_lag.reset();
  all_lags.precision = Precision::exact;
  SignificanceResult result{spec, rqa(context, input, all_lags)};
  RqaResult& observed = result.observed;
  if (plot.trend) observed.trend = rqa(context, input, plot).trend;
  const std::vector<double> rates = far_rates(observed, max_lag);
  observed.spec.max_lag = max_lag;
  std::erase_if(observed.profile,
                [&](const DiagonalCount& diagonal) { return size_of_lag(diagonal) > max_lag; });

  for (const Measure& measure : observed.measures())
    result.measures.push_back(untested(measure, "a shift hardly changes it in a whole plot"));
  const Measure peak = tested_measures(observed, true).back();
  const std::vector<double> peaks = running_peaks(rates, width);
  NullPart shifts{.count = std::min(spec.count, peaks.size()), .tallies = {{}}};
  for (std::size_t k = 0; k < shifts.count; ++k) {
    shifts.kept.push_back(peaks[k * peaks.size() / shifts.count]);
    shifts.tallies[0].add(shifts.kept.back(), peak.value);
  }
  result.spec.count = shifts.count;
  if (spec.alternative == Alternative::two_sided) result.spec.alternative = Alternative::greater;
  MeasureTest& test = result.measures.emplace_back(test_of(peak, shifts, 0, spec));
  test.lag = peak_lag(observed);
  if (rates.empty()) return result;
  if (spec.alternative != Alternative::less)
    allow_for_near_shifts(test, rates, base::ratio(width, width + rates.size()), spec.alpha);
  test.p_corrected = test.p;
  test.low_corrected = test.low;
  test.high_corrected = test.high;
  result.profile_band = band_of(sorted_present(rates), spec.alternative, spec.alpha);
  return result;
}

}  // namespace clrecur::surrogate
