#include <fmt/core.h>

#include <cmath>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/duration.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

Message by_position() { return mention("align", "position") + " pairs them from their first samples on"; }

bool has_unit(const Timeline& line) { return line.recording().seconds_per_unit || line.has_clock(); }

/// Axes of one name are taken to have one unit, even if it is unknown.
void compare_rates(const Timeline& first, const Timeline& second, const std::string& first_name,
                   const std::string& second_name) {
  const std::string& axis = first.recording().time_name;
  const bool have_units = has_unit(first) && has_unit(second);
  if (!have_units && (has_unit(first) || has_unit(second) || !same_word(axis, second.recording().time_name)))
    return;
  const auto one = first.spacing();
  const auto other = second.spacing();
  if (!one || !other) return;
  const double excess = std::max(one->step, other->step) / std::min(one->step, other->step) - 1;
  // Rates come from rounded times, and the steps between events, such as heartbeats, are no rate at all.
  const double drift = excess * static_cast<double>(std::min(first.length(), second.length()));
  const bool agree = one->is_even && other->is_even
                         ? excess < 1e-3 || drift < 0.5 + 2 * (one->stray + other->stray)
                         : excess < (one->is_even || other->is_even ? 0.1 : 0.9);
  if (agree) return;
  const auto text = [&](double step) {
    return have_units ? rate_text(step) : fmt::format("steps of {:.6g} in {}", step, excerpt(axis));
  };
  throw InputError(
      fmt::format("the sampling rates differ: {} has {}, and {} has {}. Resample one of them; or ",
                  first_name, text(one->step), second_name, text(other->step)) +
      by_position());
}

/// Dates that run backward pair only with the same dates.
void compare_directions(const Timeline& first, const Timeline& second, const std::string& first_name,
                        const std::string& second_name) {
  if (!first.has_dates() || !second.has_dates() || !(first.runs_backward() || second.runs_backward())) return;
  const std::size_t last = std::min(first.length(), second.length()) - 1;
  if (first.seconds(0) == second.seconds(0) && first.seconds(last) == second.seconds(last)) return;
  throw InputError(
      fmt::format("the dates of {} run backward, so the series cannot be aligned. Sort its rows by date; or ",
                  first.runs_backward() ? first_name : second_name) +
      by_position());
}

/// Anonymised recordings and unset clocks start on one of a few days, whenever they were made.
bool has_true_dates(const Timeline& line) {
  const auto spacing = line.spacing();
  if (!line.has_dates() || !spacing || line.date(0).empty() || line.date(line.length() - 1).empty())
    return false;
  const double start = line.recording().epoch.value_or(0) != 0 ? *line.recording().epoch : line.seconds(0);
  const double day = std::floor(start / day_seconds) * day_seconds;
  return spacing->step >= 60 ||
         (day != day_start(1900, 1) && day != day_start(1970, 1) && day != day_start(1985, 1));
}

/// Counts time in steps. Samples of one month or day get one number, whichever of its moments stands for it.
struct StepCounter {
  double step;
  bool in_utc;

  double operator()(const Timeline& line, std::size_t i) const {
    const double months = std::round(step / month_seconds);
    if (std::abs(step / month_seconds - months) < 0.05 * months) {
      const std::chrono::year_month_day day = day_of(line.seconds(i));
      return std::floor((12 * int{day.year()} + static_cast<int>(unsigned{day.month()}) - 1) / months);
    }
    if (std::abs(step / day_seconds - 1) < 0.01)
      return std::floor(line.seconds(0) / day_seconds) + (line.seconds(i) - line.seconds(0)) / day_seconds;
    return (line.seconds(i) - (in_utc ? line.recording().utc_offset.value_or(0) : 0)) / step;
  }
};

class Aligner {
 public:
  Aligner(std::span<const Timeline> series, std::span<const std::string> names,
          std::vector<std::size_t> dated)
      : series_(series),
        names_(names),
        dated_(std::move(dated)),
        steps_{series[dated_.front()].spacing()->step, std::ranges::all_of(dated_, [&](std::size_t k) {
                 return series[k].recording().utc_offset.has_value();
               })} {}

  [[nodiscard]] Alignment common_span() const {
    double start = -base::infinity;
    for (const std::size_t k : dated_) start = std::max(start, steps_(series_[k], 0));
    std::vector<SampleSpan> spans;
    for (const Timeline& line : series_) spans.push_back({0, line.length()});
    std::size_t count = SIZE_MAX;
    for (const std::size_t k : dated_) {
      std::size_t& first = spans[k].first;
      while (first < series_[k].length() && steps_(series_[k], first) < start - 0.5) ++first;
      count = std::min(count, series_[k].length() - first);
    }
    if (count == 0) refuse_apart();
    bool is_cut = false;
    for (const std::size_t k : dated_) {
      is_cut = is_cut || count < series_[k].length();
      spans[k].count = count;
    }
    for (const std::size_t k : std::span(dated_).subspan(1)) check_pairs(spans, k);
    if (!is_cut) return {};
    const Timeline& lead = series_[dated_.front()];
    const std::size_t first = spans[dated_.front()].first;
    if (dated_.size() < series_.size()) refuse_undated();
    return {spans, fmt::format("the series are aligned on the {} that they share, from {} to {}; ",
                               counted(count, "sample"), lead.date(first), lead.date(first + count - 1)) +
                       by_position()};
  }

 private:
  [[noreturn]] void refuse_apart() const {
    std::string extents;
    for (const std::size_t k : dated_)
      extents += fmt::format("{}{} runs {}", extents.empty() ? "" : ", and ", names_[k], series_[k].extent());
    throw InputError(fmt::format("the series have no dates in common: {}. If they are separate trials, or "
                                 "their dates are anonymised, ",
                                 extents) +
                     by_position());
  }

  [[noreturn]] void refuse_undated() const {
    std::size_t k = 0;
    while (std::ranges::count(dated_, k) > 0) ++k;
    throw InputError(
        fmt::format("{} has no dates, so it cannot be aligned with the other series; ", names_[k]) +
        by_position());
  }

  void check_pairs(const std::vector<SampleSpan>& spans, std::size_t k) const {
    const std::size_t lead = dated_.front();
    for (std::size_t n = 0; n < spans[k].count; ++n) {
      const std::size_t i = spans[lead].first + n;
      const std::size_t j = spans[k].first + n;
      if (std::abs(steps_(series_[lead], i) - steps_(series_[k], j)) < 0.95) continue;
      throw InputError(fmt::format("the series are not sampled at the same times: {} of {} would be paired "
                                   "with {} of {}. Put both on one grid of times; or ",
                                   series_[lead].date(i), names_[lead], series_[k].date(j), names_[k]) +
                       by_position());
    }
  }

  std::span<const Timeline> series_;
  std::span<const std::string> names_;
  std::vector<std::size_t> dated_;
  StepCounter steps_;
};

}  // namespace

Alignment align(std::span<const Timeline> series, std::span<const std::string> names) {
  std::vector<std::size_t> dated;
  for (std::size_t k = 0; k < series.size(); ++k) {
    for (std::size_t before = 0; before < k; ++before) {
      compare_directions(series[before], series[k], names[before], names[k]);
      compare_rates(series[before], series[k], names[before], names[k]);
    }
    if (has_true_dates(series[k])) dated.push_back(k);
  }
  return dated.size() < 2 ? Alignment{} : Aligner(series, names, std::move(dated)).common_span();
}

std::span<const std::string_view> value_names(Align) {
  static constexpr std::string_view names[] = {"time", "position"};
  return names;
}

}  // namespace clrecur::io
