#include "recurrence/results.hpp"

#include <algorithm>
#include <cstdlib>

#include "recurrence/limits.hpp"
#include "recurrence/terms/histogram.hpp"

namespace clrecur::recurrence {
namespace {

// Engines leave out a symmetric plot's main diagonal, where every distance is 0.
void add_main_diagonal(LineCounts& counts, const Plot& plot, const ValidVectors& valid, bool border_apart) {
  const bool recurs = std::all_of(plot.rules.begin(), plot.rules.end(),
                                  [](const Rule& rule) { return rule.limit(0).holds(0, 0) != rule.outside; });
  const std::size_t cells = valid.count(plot.task.first_row, plot.task.rows);
  if (!counts.profile.empty()) counts.profile[plot.task.rows - 1] = {0, recurs ? cells : 0, cells};
  if (!recurs) return;
  for (const auto& [length, at_border] : valid.runs(plot.task.first_row, plot.task.rows)) {
    add_lines(border_apart && at_border ? counts.border : counts.diagonal, length, 1);
  }
}

// 1000 times the least-squares slope of the rate against the lag; the diagonals at k and -k count together.
double trend_of(const std::vector<DiagonalCount>& profile) {
  std::vector<DiagonalCount> pooled;
  for (const DiagonalCount& diagonal : profile) {
    const auto lag = static_cast<std::size_t>(std::abs(diagonal.lag));
    pooled.resize(std::max(pooled.size(), lag + 1));
    pooled[lag].lag = static_cast<std::int64_t>(lag);
    pooled[lag].recurrent_cells += diagonal.recurrent_cells;
    pooled[lag].counted_cells += diagonal.counted_cells;
  }
  std::erase_if(
      pooled, [](const DiagonalCount& diagonal) { return diagonal.lag == 0 || diagonal.counted_cells == 0; });
  double lag_sum = 0;
  double rate_sum = 0;
  for (const DiagonalCount& diagonal : pooled) {
    lag_sum += static_cast<double>(diagonal.lag);
    rate_sum += diagonal.rate();
  }
  double covariance = 0;
  double variance = 0;
  for (const DiagonalCount& diagonal : pooled) {
    const double lag = static_cast<double>(diagonal.lag) - base::ratio(lag_sum, pooled.size());
    covariance += lag * (diagonal.rate() - base::ratio(rate_sum, pooled.size()));
    variance += lag * lag;
  }
  return base::ratio(1000 * covariance, variance);
}

}  // namespace

LineHistogram with_border_lines(const LineCounts& counts, BorderLines treatment) {
  LineHistogram lines = counts.diagonal;
  if (counts.border.empty()) return lines;
  const LineCount& longest = counts.border.back();
  if (treatment == BorderLines::keep_longest) add_lines(lines, longest.length, longest.count);
  if (treatment == BorderLines::extend) add_lines(lines, longest.length, lines_in(counts.border));
  return lines;
}

std::optional<DiagonalCount> peak_of(std::span<const DiagonalCount> profile, std::uint64_t fewest_cells) {
  std::optional<DiagonalCount> peak;
  for (const DiagonalCount& diagonal : profile) {
    if (diagonal.counted_cells < fewest_cells) continue;
    const bool is_higher = !peak || diagonal.rate() > peak->rate();
    if (is_higher || (diagonal.rate() == peak->rate() && std::abs(diagonal.lag) < std::abs(peak->lag)))
      peak = diagonal;
  }
  return peak;
}

LineRange profile_lags(const RqaSpec& spec, bool symmetric) {
  const auto farthest = static_cast<std::int64_t>(spec.max_lag.value_or(max_values));
  return {symmetric ? 1 : -farthest, farthest + 1};
}

LineRequest line_request(const ResolvedPlots& resolved) {
  const RqaSpec& spec = resolved.spec;
  LineRequest request{.diagonal_band = std::max<std::size_t>(*spec.theiler, resolved.symmetric ? 1 : 0),
                      .vertical_band = resolved.recurrent_band,
                      .symmetric = resolved.symmetric,
                      .border = spec.border_lines != BorderLines::keep,
                      .profile = spec.profile || spec.trend || spec.peak || spec.profile_only,
                      .gaps = spec.recurrence_times,
                      .border_gaps = spec.border_gaps,
                      .centres = spec.recurrence_time == RecurrenceTime::centre};
  if (spec.profile_only) {
    request.verticals = {0, 0};
    request.diagonals = profile_lags(spec, resolved.symmetric);
  }
  return request;
}

RqaResult uncounted_result(const ResolvedPlots& resolved, std::size_t place, const Validity& validity) {
  const Task& task = resolved.plots[place].task;
  const auto& [outer, inner] = resolved.thresholds[place];
  RqaResult result{resolved.spec, outer.front(), inner, {outer.begin() + 1, outer.end()}};
  result.vectors = task.rows;
  result.column_vectors = task.columns;
  result.invalid_vectors = task.rows - validity.rows.count(task.first_row, task.rows);
  result.counted_cells = validity.open_cells(task, resolved.counted_band);
  return result;
}

RqaResult result_of(const ResolvedPlots& resolved, std::size_t place, LineCounts counts,
                    const Validity& validity) {
  const RqaSpec& spec = resolved.spec;
  const Plot& plot = resolved.plots[place];
  RqaResult result = uncounted_result(resolved, place, validity);
  result.recurrent_cells = points_on(counts.vertical);
  result.diagonal = with_border_lines(counts, spec.border_lines);
  result.longest_diagonal = longest_in(result.diagonal);
  if (resolved.symmetric && *spec.theiler == 0) {
    add_main_diagonal(counts, plot, validity.rows, spec.border_lines != BorderLines::keep);
    result.diagonal = with_border_lines(counts, spec.border_lines);
    if (spec.main_diagonal_in_lmax) result.longest_diagonal = longest_in(result.diagonal);
  }
  result.vertical = std::move(counts.vertical);
  result.recurrence_times = std::move(counts.gaps);
  if (spec.recurrence_time == RecurrenceTime::gap_plus_one) {
    for (LineCount& times : result.recurrence_times) ++times.length;
  }

  std::erase_if(counts.profile, [&](const DiagonalCount& diagonal) {
    const auto lag = static_cast<std::size_t>(std::abs(diagonal.lag));
    return lag < *spec.theiler || lag > spec.max_lag.value_or(lag);
  });
  if (spec.trend) result.trend = trend_of(counts.profile);
  if (spec.peak && !counts.profile.empty()) {
    // Of all diagonals, one with a few cells would often have the highest rate.
    const std::uint64_t fullest =
        std::ranges::max(counts.profile, {}, &DiagonalCount::counted_cells).counted_cells;
    result.peak = peak_of(counts.profile, spec.max_lag ? 1 : std::max<std::uint64_t>((fullest + 1) / 2, 1));
  }
  if (spec.profile) result.profile.assign(counts.profile.begin(), counts.profile.end());
  if (!spec.profile_only) return result;
  result.has_lines = false;
  result.diagonal.clear();
  result.longest_diagonal = result.counted_cells = 0;
  for (const DiagonalCount& diagonal : counts.profile) {
    result.recurrent_cells += diagonal.recurrent_cells;
    result.counted_cells += diagonal.counted_cells;
  }
  return result;
}

}  // namespace clrecur::recurrence
