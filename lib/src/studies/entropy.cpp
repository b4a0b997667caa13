#include "clrecur/entropy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/checks.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/schema/studies.hpp"
#include "dispatch/call.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/own_series.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/plot_lists.hpp"
#include "recurrence/prepared.hpp"
#include "recurrence/result_size.hpp"

namespace clrecur {
namespace studies {
namespace {

using recurrence::CellsByRow;
using recurrence::Job;
using recurrence::Plot;

constexpr std::size_t max_scales = 1000;
constexpr std::size_t max_entropy_dim = 100;
constexpr std::uint64_t fewest_sound_matches = 50;

// The plot of the longer vectors, as far as checks, adjustments and the cost model need it.
RqaSpec longer_plot(const EntropySpec& spec) {
  return {.dim = spec.dim + 1,
          .delay = spec.delay,
          .metric = Metric::maximum,
          .threshold = spec.threshold,
          .normalize = spec.normalize,
          .detrend = spec.detrend,
          .deseason = spec.deseason};
}

// Appends the means of `scale` samples, and returns their number.
std::size_t append_means(std::vector<double>& means, const Series& series, std::size_t scale) {
  const std::size_t channels = series.channels();
  for (std::size_t first = 0; first + scale <= series.length(); first += scale) {
    for (std::size_t channel = 0; channel < channels; ++channel) {
      double sum = 0;
      for (std::size_t sample = first; sample < first + scale; ++sample)
        sum += series.values()[sample * channels + channel];
      means.push_back(sum / static_cast<double>(scale));
    }
  }
  return series.length() / scale;
}

// Each sample twice, so that two embeddings have channels of their own.
Series doubled(const Series& series) {
  std::vector<double> values;
  values.reserve(2 * series.values().size());
  for (std::size_t sample = 0; sample < series.length(); ++sample) {
    const std::span<const double> own =
        series.values().subspan(sample * series.channels(), series.channels());
    for (int copy = 0; copy < 2; ++copy) values.insert(values.end(), own.begin(), own.end());
  }
  return Series::owning(std::move(values), 2 * series.channels());
}

// F: the mean logarithm of the share of the valid vectors that each one matches.
double mean_log_share(const CellsByRow& counts, const recurrence::Task& task,
                      const recurrence::Validity& validity) {
  const std::size_t columns = validity.columns.count(task.first_column, task.columns);
  double sum = 0;
  for (std::size_t i = 0; i < task.rows; ++i) {
    if (validity.rows.contains(task.first_row + i)) sum += std::log(base::ratio(counts[i], columns));
  }
  return base::ratio(sum, validity.rows.count(task.first_row, task.rows));
}

/// Gathers the series of windows and scales, and counts their matches together.
class MatchCounter {
 public:
  MatchCounter(runtime::Stream& stream, const EntropySpec& spec, const RqaInput& shape)
      : stream_(stream),
        spec_(spec),
        channels_(shape.series.channels()),
        is_cross_(shape.cross.has_value()) {}

  [[nodiscard]] bool is_full() const {
    return rows_.size() + columns_.size() >= recurrence::chunk_vectors ||
           plots_.size() >= recurrence::chunk_plots;
  }

  /// `found` is filled in by the next count().
  void add(const Series& rows, const Series& columns, double threshold, ScaleEntropy& found) {
    const std::size_t reach = spec_.dim * spec_.delay;
    if (std::isnan(threshold) || std::min(rows.length(), columns.length()) / found.scale <= reach) return;
    recurrence::Task task{.first_row = rows_.size() / channels_};
    task.rows = append_means(rows_, rows, found.scale) - reach;
    task.first_column = is_cross_ ? columns_.size() / channels_ : task.first_row;
    task.columns = is_cross_ ? append_means(columns_, columns, found.scale) - reach : task.rows;
    plots_.push_back({task, {{.limits = {recurrence::Limit::radius(threshold, true)}}}});
    found_.push_back(&found);
  }

  void count() {
    if (plots_.empty()) return;
    Job job{{rows_, channels_}, is_cross_ ? std::optional(Series(columns_, channels_)) : std::nullopt};
    job.embeddings = {{0, channels_, spec_.dim, spec_.delay, Metric::maximum}};
    count_all_shorter(job);
    // A pair counts for SampEn only if its longer vectors are valid too.
    job.rows = doubled(job.rows);
    if (job.columns) job.columns = doubled(*job.columns);
    job.embeddings.push_back({channels_, channels_, spec_.dim + 1, spec_.delay, Metric::maximum});
    count_pairs(job);
    rows_.clear();
    columns_.clear();
    plots_.clear();
    found_.clear();
  }

 private:
  void count_all_shorter(const Job& job) {
    const runtime::Stream::Part part(stream_, "matches", 0, 3);
    std::vector<Plot> plots = plots_;
    for (Plot& plot : plots) {
      plot.task.rows += spec_.delay;
      plot.task.columns += spec_.delay;
    }
    const std::unique_ptr<recurrence::Engine> engine = recurrence::make_engine(stream_, job);
    const std::vector<CellsByRow> counts = engine->row_counts(plots);
    for (std::size_t k = 0; k < plots.size(); ++k)
      found_[k]->approximate = mean_log_share(counts[k], plots[k].task, engine->validity());
  }

  void count_pairs(const Job& job) {
    const std::unique_ptr<recurrence::Engine> engine = recurrence::make_engine(stream_, job);
    const recurrence::Validity& validity = engine->validity();
    for (std::size_t embedding = 0; embedding < 2; ++embedding) {
      const runtime::Stream::Part part(stream_, "matches", 1 + embedding, 3);
      for (Plot& plot : plots_) plot.rules.front().embedding = embedding;
      const std::vector<CellsByRow> counts = engine->row_counts(plots_);
      for (std::size_t k = 0; k < plots_.size(); ++k) {
        const recurrence::Task& task = plots_[k].task;
        ScaleEntropy& found = *found_[k];
        (embedding == 0 ? found.matches : found.longer_matches) =
            std::accumulate(counts[k].begin(), counts[k].end(), std::uint64_t{0}) -
            (is_cross_ ? 0 : validity.rows.count(task.first_row, task.rows));
        if (embedding == 0) continue;
        found.sample = std::log(base::ratio(found.matches, found.longer_matches));
        found.approximate -= mean_log_share(counts[k], task, validity);
        if (!std::isfinite(found.approximate)) found.approximate = base::not_a_number;
      }
    }
  }

  runtime::Stream& stream_;
  const EntropySpec& spec_;
  std::size_t channels_;
  bool is_cross_;
  std::vector<double> rows_, columns_;
  std::vector<Plot> plots_;
  std::vector<ScaleEntropy*> found_;
};

// Of each channel, in both series of a cross plot together.
std::vector<double> deviations_of(runtime::Stream& stream, const RqaInput& input) {
  std::vector<series::Stretch> stretches;
  const std::vector<series::Stretch> seconds = series::channels_of(input.cross ? *input.cross : input.series);
  for (const series::Stretch& first : series::channels_of(input.series)) {
    stretches.push_back(first);
    if (input.cross) stretches.push_back(seconds[stretches.size() / 2]);
  }
  std::vector<double> deviations;
  for (const series::Summary& own :
       series::summarise(stream, stretches, series::Depth::moments, input.cross ? 2 : 1))
    deviations.push_back(own.count > 0 ? own.deviation : base::not_a_number);
  return deviations;
}

// The gap between the means of two channels is no part of any distance. A flat series has no unit.
double pooled_deviation(runtime::Stream& stream, const RqaInput& input) {
  const std::vector<double> deviations = deviations_of(stream, input);
  double length = 0;
  for (const double deviation : deviations) length = std::hypot(length, deviation);
  return length > 0 ? length / std::sqrt(static_cast<double>(deviations.size())) : base::not_a_number;
}

/// What makes one threshold unfit for the samples.
class ThresholdDoubts {
 public:
  ThresholdDoubts(runtime::Stream& stream, const RqaInput& input, const EntropySpec& spec) {
    if (spec.normalize != Normalize::none) return;
    const auto [least, most] = std::ranges::minmax(deviations_of(stream, input));
    has_unlike_channels_ = most > 4 * least;
    // Some thousand samples show a step that is as coarse as a threshold.
    const std::size_t channels = input.series.channels();
    const std::size_t stride = base::divide_up(input.series.length(), 2000) * channels;
    std::vector<double> sorted;
    for (std::size_t place = 0; place < input.series.values().size(); place += stride) {
      if (!std::isnan(input.series.values()[place])) sorted.push_back(input.series.values()[place]);
    }
    std::ranges::sort(sorted);
    if (spec.threshold_unit == EntropyUnit::std && std::ranges::adjacent_find(sorted) != sorted.end())
      step_ = series::usual_gap(sorted);
  }

  void add_to(EntropyResult& result) const {
    if (has_unlike_channels_ && std::ranges::count(result.cautions, "unlike-scales", &Caution::kind) == 0) {
      result.cautions.push_back(
          {"unlike-scales",
           "the channels are on very different scales, so that one threshold cannot suit all: take " +
               mention("normalize", "zscore")});
    }
    if (std::isnan(result.threshold))
      result.cautions.push_back(
          {"no-deviation", "a series or window is flat or missing, so it has no threshold and no entropy"});
    if (result.threshold < step_) {
      result.cautions.push_back({"coarse-values",
                                 "the samples are rounded more coarsely than the threshold, so only equal "
                                 "ones match, and scales cannot be compared: raise " +
                                     mention("threshold")});
    }
  }

 private:
  bool has_unlike_channels_ = false;
  double step_ = 0;
};

RqaInput normalised(runtime::Stream& stream, RqaInput input, const RqaSpec& plot) {
  const auto normalise = [&](Series& series) {
    series = Series::owning(series::transformed(stream, {&series, &plot}, Rounding::none), series.channels());
  };
  normalise(input.series);
  if (input.cross) normalise(*input.cross);
  return input;
}

placement::Work entropy_work(const RqaInput& input, const EntropySpec& spec, const Sweep& sweep) {
  placement::Work work = recurrence::work_of(input, longer_plot(spec), sweep);
  work.kind = "entropy";
  // A device walks three whole plots, one by one. The host sorts the vectors, and skips most cells.
  work.operations *= 3;
  work.launches = 20 * recurrence::windows_of(input, sweep) * static_cast<double>(spec.scales);
  work.host_operations /= 4;
  return work;
}

std::vector<EntropyResult> entropies(const Context& context, const RqaInput& given, const EntropySpec& spec,
                                     const std::optional<Windows>& windows) {
  validate(spec);
  if (!given.joint.empty()) throw OptionError("an entropy takes no " + mention("joint") + " series");
  const RqaSpec plot = longer_plot(spec);
  const Sweep sweep{.windows = windows};
  RqaInput input = settle(context, given, plot, sweep).input;
  input.series = recurrence::in_host_memory(context, input.series);
  if (input.cross) input.cross = recurrence::in_host_memory(context, *input.cross);
  if (const std::size_t length = std::min(input.series.length(), input.cross.value_or(input.series).length());
      length < spec.dim * spec.delay + 2) {
    throw InputError(fmt::format("too few samples: there are {}, but dim {} with delay {} needs at least {}",
                                 length, spec.dim, spec.delay, spec.dim * spec.delay + 2));
  }
  recurrence::check_input(input, plot);
  const recurrence::WindowLayout layout =
      windows ? recurrence::lay_out(input, plot, *windows) : recurrence::WindowLayout{.count = 1};
  const Message advice = "take a longer " + mention("step");
  recurrence::check_result_count(static_cast<double>(layout.count), advice);
  check_memory(
      static_cast<double>(layout.count * (2 * sizeof(EntropyResult) + spec.scales * sizeof(ScaleEntropy))),
      fmt::format("{} results", layout.count), advice);

  dispatch::Call call(context, entropy_work(input, spec, sweep));
  runtime::Stream& stream = call.stream();
  std::vector<EntropyResult> results(
      layout.count, {.spec = spec, .cautions = recurrence::input_cautions(stream, input, plot)});
  MatchCounter counter(stream, spec, input);
  for (std::size_t window = 0, counted = 0; window < layout.count; ++window) {
    EntropyResult& result = results[window];
    if (windows) result.start = window * layout.step;
    const RqaInput own =
        normalised(stream, windows ? recurrence::window_of(input, *result.start, layout.width) : input, plot);
    result.samples = own.series.length();
    result.threshold =
        spec.threshold * (spec.threshold_unit == EntropyUnit::std ? pooled_deviation(stream, own) : 1);
    result.scales.reserve(spec.scales);
    for (std::size_t scale = 1; scale <= spec.scales; ++scale) {
      result.scales.push_back({scale, 0, 0, base::not_a_number, base::not_a_number});
      counter.add(own.series, own.cross.value_or(own.series), std::abs(result.threshold),
                  result.scales.back());
    }
    if (!counter.is_full() && window + 1 < layout.count) continue;
    const runtime::Stream::Part part(stream, "matches", counted, layout.count, window + 1 - counted);
    counter.count();
    counted = window + 1;
  }
  const Caution few{
      "few-matches",
      fmt::format("SampEn rests on fewer than {} matches, and owes much to chance: take more "
                  "samples, a larger ",
                  fewest_sound_matches) +
          mention("threshold") +
          (spec.scales > 1 ? " or fewer " + mention("scales") : " or a smaller " + mention("dim"))};
  const ThresholdDoubts doubts(stream, input, spec);
  for (EntropyResult& result : results) {
    doubts.add_to(result);
    const std::uint64_t fewest =
        std::ranges::min(result.scales, {}, &ScaleEntropy::longer_matches).longer_matches;
    if (!std::isnan(result.threshold) && fewest < fewest_sound_matches * (input.cross ? 1 : 2))
      result.cautions.push_back(few);
  }
  call.finish();
  call.stamp(std::span(results));
  return results;
}

}  // namespace
}  // namespace studies

std::span<const std::string_view> value_names(EntropyUnit) { return value_names(ThresholdUnit{}).first(2); }

void validate(const EntropySpec& spec) {
  base::check_choices(schema::entropy_options, spec);
  base::check_range("dim", spec.dim, 1, studies::max_entropy_dim);
  base::check_range("delay", spec.delay, 1, 1'000'000'000);
  base::check_range("scales", spec.scales, 1, studies::max_scales);
  validate(studies::longer_plot(spec));
}

std::vector<Measure> EntropyResult::measures() const {
  std::vector<Measure> list;
  const auto add = [&](std::string_view name, std::string_view description, double value,
                       std::string_view reason) {
    if (std::isnan(threshold)) reason = "the series is flat or missing, so it has no standard deviation";
    list.push_back({name, description, value, false, std::isnan(value) ? reason : ""});
  };
  const ScaleEntropy& first = scales.at(0);
  add("SampEn", "sample entropy", first.sample, "no two vectors match for dim + 1 samples");
  add("ApEn", "approximate entropy", first.approximate, "a vector matches none, or no vector is valid");
  double sum = 0;
  for (const ScaleEntropy& own : scales) sum += own.sample;
  if (scales.size() > 1) add("CI", "complexity index", sum, "SampEn is undefined at some scale");
  return list;
}

EntropyResult entropy(const Context& context, const RqaInput& input, const EntropySpec& spec) {
  return std::move(studies::entropies(context, input, spec, std::nullopt).front());
}

std::vector<EntropyResult> entropy_windows(const Context& context, const RqaInput& input,
                                           const EntropySpec& spec, const Windows& windows) {
  return studies::entropies(context, input, spec, windows);
}

}  // namespace clrecur
