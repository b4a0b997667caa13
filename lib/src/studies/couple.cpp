#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/checks.hpp"
#include "clrecur/coupling.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/schema/studies.hpp"
#include "clrecur/threads.hpp"
#include "dispatch/call.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/own_series.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/plot_lists.hpp"
#include "studies/own_plots.hpp"

namespace clrecur {
namespace studies {
namespace {

using recurrence::Analysis;
using recurrence::ResolvedPlots;

constexpr std::size_t max_coupled_channels = 2048;

bool compares_own_plots(const CoupleSpec& spec) { return spec.measure == "CPR" || spec.measure == "MCR"; }

bool counts_overlaps(const CoupleSpec& spec, const RqaSpec& plot) {
  return spec.measure == "MCR" ||
         (spec.pairing == Pairing::joint && spec.measure == "RR" && !plot.profile_only);
}

// Only the engine knows what a limit on the cosine is for its back end.
bool can_overlap_on_device(const RqaSpec& plot) { return plot.metric != Metric::cosine; }

// Whether a plot's measure is that of its transpose.
bool is_mutual(const CoupleSpec& spec, const RqaSpec& plot) {
  constexpr std::string_view of_diagonals[] = {"RR",     "DET",   "L",  "Lmax",   "DIV",   "ENTR",
                                               "NRLINE", "rENTR", "K2", "RRpeak", "TREND", "catH"};
  return spec.pairing == Pairing::joint ||
         (!plot.neighbours && std::ranges::count(of_diagonals, spec.measure) > 0);
}

std::vector<Series> split_channels(const Series& series) {
  std::vector<Series> channels;
  for (std::size_t channel = 0; channel < series.channels(); ++channel) {
    std::vector<double> values(series.length());
    for (std::size_t sample = 0; sample < values.size(); ++sample)
      values[sample] = series.values()[sample * series.channels() + channel];
    channels.push_back(Series::owning(std::move(values)));
  }
  return channels;
}

/// Fills the matrices of a result, some windows at a time.
class Coupler {
 public:
  Coupler(runtime::Stream& stream, std::span<const Series> channels, RqaSpec plot, CoupleResult& result)
      : stream_(stream),
        channels_(channels),
        plot_(std::move(plot)),
        result_(result),
        width_(result.windows ? result.windows->width : result.samples),
        is_mutual_(is_mutual(result.spec, plot_)),
        plots_at_once_(
            std::clamp<std::size_t>(recurrence::chunk_vectors / width_, 1, recurrence::chunk_plots)) {}

  void run() {
    const std::size_t step = std::max<std::size_t>(plots_at_once_ / channels_.size(), 1);
    for (first_ = 0; first_ < result_.matrices(); first_ += step) {
      count_ = std::min(step, result_.matrices() - first_);
      const runtime::Stream::Part part(stream_, "coupling", first_, result_.matrices(), count_);
      const CoupleSpec& spec = result_.spec;
      if (spec.measure == "CPR") {
        from_profiles();
      } else if (counts_overlaps(spec, plot_)) {
        from_overlaps();
      } else if (spec.pairing == Pairing::cross) {
        from_cross_plots();
      } else {
        from_joint_plots(pairs_of(0, count_));
      }
    }
  }

 private:
  /// Its window counts from `first_`.
  struct ChannelPair {
    std::size_t window, first, second;
  };

  [[nodiscard]] Series window_of(std::size_t window, std::size_t channel) const {
    return channels_[channel].values().subspan(result_.start(first_ + window), width_);
  }

  std::span<double> matrix_of(std::size_t window) {
    const std::size_t size = channels_.size() * channels_.size();
    return std::span(result_.values).subspan((first_ + window) * size, size);
  }

  [[nodiscard]] std::vector<ChannelPair> pairs_of(std::size_t first, std::size_t end) const {
    std::vector<ChannelPair> pairs;
    for (std::size_t window = first; window < end; ++window) {
      for (std::size_t a = 0; a < channels_.size(); ++a) {
        for (std::size_t b = is_mutual_ ? a : 0; b < channels_.size(); ++b) {
          if (a != b) pairs.push_back({window, a, b});
        }
      }
    }
    return pairs;
  }

  // A task for each channel of each window.
  Analysis analysis_of_channels(bool is_cross,
                                const recurrence::EngineMaker& make = recurrence::make_engine) {
    std::vector<RqaInput> inputs;
    for (std::size_t window = 0; window < count_; ++window) {
      for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
        RqaInput& input = inputs.emplace_back(window_of(window, channel));
        if (is_cross) input.cross = input.series;
      }
    }
    return {stream_, inputs, plot_, make};
  }

  template <class Analyse>
  void in_chunks(std::span<const ChannelPair> pairs, Analyse analyse) {
    for (std::size_t done = 0; done < pairs.size(); done += plots_at_once_) {
      const std::span chunk = pairs.subspan(done, std::min(plots_at_once_, pairs.size() - done));
      const runtime::Stream::Part part(stream_, "coupling", done, pairs.size(), chunk.size());
      const std::vector<RqaResult> results = analyse(chunk);
      for (std::size_t k = 0; k < chunk.size(); ++k) {
        const auto [window, a, b] = chunk[k];
        const std::vector<Measure> measures = results[k].measures();
        const double value = std::ranges::find(measures, result_.spec.measure, &Measure::name)->value;
        matrix_of(window)[a * channels_.size() + b] = value;
        if (is_mutual_) matrix_of(window)[b * channels_.size() + a] = value;
      }
    }
  }

  // All pairs share one upload.
  void from_cross_plots() {
    Analysis analysis = analysis_of_channels(true);
    in_chunks(pairs_of(0, count_), [&](std::span<const ChannelPair> pairs) {
      std::vector<recurrence::Task> tasks;
      for (const auto [window, a, b] : pairs) {
        tasks.push_back(analysis.tasks()[window * channels_.size() + a]);
        tasks.back().first_column = analysis.tasks()[window * channels_.size() + b].first_column;
      }
      return analysis.results(analysis.resolve(tasks, plot_));
    });
  }

  void from_joint_plots(std::span<const ChannelPair> all) {
    in_chunks(all, [&](std::span<const ChannelPair> pairs) {
      std::vector<RqaInput> inputs;
      for (const auto [window, a, b] : pairs)
        inputs.push_back(joint(window_of(window, a), window_of(window, b)));
      return Analysis(stream_, inputs, plot_).results(plot_);
    });
  }

  void from_overlaps() {
    const std::size_t channels = channels_.size();
    std::optional<DeviceOverlaps> device;
    if (!stream_.is_host() && can_overlap_on_device(plot_)) device.emplace(stream_);
    Analysis analysis =
        analysis_of_channels(false, device ? device->engine_maker() : recurrence::make_engine);
    const ResolvedPlots resolved = analysis.resolve(analysis.tasks(), plot_);
    const Overlap measure = result_.spec.measure == "MCR" ? Overlap::conditional : Overlap::joint_rate;
    std::vector<std::size_t> windows;
    std::vector<ChannelPair> left;
    for (std::size_t window = 0; window < count_; ++window) {
      if (measure == Overlap::conditional || has_plain_plots(analysis, resolved, window)) {
        windows.push_back(window);
      } else {
        std::ranges::copy(pairs_of(window, window + 1), std::back_inserter(left));
      }
    }
    compare_cells(stream_, analysis, device ? &*device : nullptr, resolved, windows, channels, measure,
                  std::span(result_.values).subspan(first_ * channels * channels));
    for (const std::size_t window : windows) leave_out_missing_plots(resolved, window);
    from_joint_plots(left);
  }

  // In a joint plot, gaps and noise make a channel's cells depend on its partner.
  bool has_plain_plots(Analysis& analysis, const ResolvedPlots& resolved, std::size_t window) const {
    for (std::size_t place = window * channels_.size(); place < (window + 1) * channels_.size(); ++place) {
      const recurrence::Task& task = analysis.tasks()[place];
      if (!resolved.ties[place].is_plain() ||
          analysis.engine().validity().rows.count(task.first_row, task.rows) < task.rows)
        return false;
    }
    return true;
  }

  void leave_out_missing_plots(const ResolvedPlots& resolved, std::size_t window) {
    const std::size_t channels = channels_.size();
    for (std::size_t place = 0; place < channels * channels; ++place) {
      if (resolved.ties[window * channels + place % channels].has_no_plot)
        matrix_of(window)[place] = base::not_a_number;
    }
  }

  void from_profiles() {
    const std::vector<RqaResult> own = analysis_of_channels(false).results(plot_);
    for (std::size_t window = 0; window < count_; ++window)
      correlate_profiles(stream_, std::span(own).subspan(window * channels_.size(), channels_.size()),
                         matrix_of(window));
  }

  runtime::Stream& stream_;
  std::span<const Series> channels_;
  RqaSpec plot_;
  CoupleResult& result_;
  std::size_t width_;
  bool is_mutual_;
  std::size_t plots_at_once_;
  std::size_t first_ = 0;  // the windows in hand
  std::size_t count_ = 0;
};

placement::Work coupling_work(const RqaInput& pair, const RqaSpec& plot, const CoupleResult& result) {
  const auto channels = static_cast<double>(result.channels);
  const bool by_channel = result.spec.measure == "CPR" || counts_overlaps(result.spec, plot);
  placement::Work work =
      recurrence::work_of(by_channel ? pair.series : pair, plot, {.windows = result.windows});
  const double plots =
      by_channel ? channels : channels * (channels - 1) / (is_mutual(result.spec, plot) ? 2 : 1);
  work.kind = "coupling";
  work.operations *= plots;
  work.host_operations *= plots;
  work.upload_bytes *= channels;
  if (!counts_overlaps(result.spec, plot)) return work;
  const auto width = static_cast<double>(result.windows ? result.windows->width : result.samples);
  const double words =
      static_cast<double>(result.matrices()) * channels * (channels - 1) / 2 * width * width / 32;
  const double operations = words * (result.spec.measure == "MCR" ? 6 : 2);
  work.operations += 2 * operations;
  work.host_operations += operations;
  // The host makes one plot after another, and small ones gain nothing from its threads.
  if (width <= 4096) work.host_operations *= static_cast<double>(default_threads());
  work.builds += 2;
  work.program = work.program * 31 + (result.spec.measure == "MCR" ? 2 : 1);
  if (!can_overlap_on_device(plot)) work.only = placement::Side::host;
  return work;
}

void add_coupling_cautions(runtime::Stream& stream, std::span<const Series> channels, CoupleResult& result) {
  for (const Series& other : channels.subspan(1)) {
    const std::vector<Caution> own =
        recurrence::input_cautions(stream, paired(channels.front(), other, result.spec.pairing), result.plot);
    result.cautions.insert(result.cautions.end(), own.begin(), own.end());
    if (!own.empty()) break;
  }
  const auto is_undefined = [](double value) { return std::isnan(value); };
  if (static_cast<std::size_t>(std::ranges::count_if(result.values, is_undefined)) >
      result.matrices() * result.channels) {
    result.cautions.push_back(
        {"undefined-pairs", result.spec.measure +
                                " is undefined for some pairs: look for channels that are missing, or so "
                                "flat or coarse that no plot has the rate. Those need a " +
                                mention("threshold") + ", a higher " + mention("dim") + " or " +
                                mention("match", "category")});
  }
}

}  // namespace
}  // namespace studies

void validate(const CoupleSpec& spec, const RqaSpec& plot) {
  base::check_choices(schema::couple_options, spec);
  validate(plot);
  if (is_precomputed(plot)) throw OptionError("a precomputed matrix has no channels to couple");
  if (plot.lags && plot.lags->find('/') != std::string::npos)
    throw OptionError(mention("lags") + " must be one list, which all channels of a coupling share");
  if (plot.confidence) throw OptionError("a matrix of couplings has no " + mention("confidence"));
  if (studies::compares_own_plots(spec)) {
    if (spec.pairing == Pairing::joint) return;
    throw OptionError(mention("measure", spec.measure) + " compares the channels' own plots, and takes no " +
                      mention("pairing", "cross"));
  }
  try {
    validate(with_measure(plot, spec.measure, mention("measure")));
  } catch (const OptionError& error) {
    if (error.option() != "measure") throw;
    throw OptionError(error.message() + "; CPR and MCR compare two plots");
  }
  const std::string& name = spec.measure;
  if (spec.pairing == Pairing::joint && (name == "RRpeak" || name == "peak_lag" || name == "CORM" ||
                                         name.ends_with("_upper") || name.ends_with("_lower"))) {
    throw OptionError(mention("measure", name) +
                      " tells of the lag between two channels only in their cross plot: give " +
                      mention("pairing", "cross"));
  }
  if (spec.pairing == Pairing::cross && spec.measure == "RR" &&
      (recurrence::has_rate(plot) || plot.neighbours)) {
    throw OptionError(mention("measure", "RR") +
                      " of a cross plot is fixed by its rate or its neighbours: give a " +
                      mention("threshold") + ", or take another measure, such as RRpeak");
  }
}

CoupleResult couple(const Context& context, const RqaInput& input, const RqaSpec& options,
                    const CoupleSpec& spec, const std::optional<Windows>& windows) {
  using namespace studies;
  validate(spec, options);
  const std::size_t count = input.series.channels();
  if (count < 2 || count > max_coupled_channels) {
    throw InputError(fmt::format("coupling takes from 2 to {} channels, but the series has {}",
                                 max_coupled_channels, count));
  }
  RqaInput whole(recurrence::in_host_memory(context, input.series));
  whole.notes = input.notes;
  series::check_finite(whole.series.values(), count, "the series");
  recurrence::adjust(context, whole, options);
  const std::vector<Series> channels = split_channels(whole.series);
  RqaInput first_pair = paired(channels[0], channels[1], spec.pairing);
  first_pair.notes = whole.notes;
  auto [pair, plot, choices] = settle(context, first_pair, options, {.windows = windows});
  if (!compares_own_plots(spec)) plot = with_measure(plot, spec.measure, mention("measure"));
  recurrence::check_input(pair, plot);
  const std::size_t matrices = windows ? recurrence::lay_out(pair, plot, *windows).count : 1;
  if (spec.measure == "CPR") {
    // Farther diagonals have too few cells for a rate.
    const std::size_t vectors =
        (windows ? windows->width : channels[0].length()) - recurrence::vector_reach(plot);
    plot.max_lag = plot.max_lag.value_or(vectors / 2);
    plot.profile = true;
  }
  plot.precision = Precision::exact;
  // If equal values recurred instead, a flat channel would seem coupled with all others.
  if (recurrence::has_rate(plot)) plot.rate = plot.rate.value_or(default_rate);
  check_memory(static_cast<double>(matrices) * static_cast<double>(2 * count * count * sizeof(double)),
               fmt::format("{} matrices of {} channels", matrices, count),
               "take a longer " + mention("step"));
  CoupleResult result{spec, recurrence::with_defaults(pair, plot), count, channels[0].length(), windows};
  result.values.assign(matrices * count * count, base::not_a_number);
  result.cautions = pair.notes.cautions;

  dispatch::Call call(context, coupling_work(pair, plot, result));
  call.run_or_hand_back([&](runtime::Stream& stream) { Coupler(stream, channels, plot, result).run(); });
  add_coupling_cautions(call.stream(), channels, result);
  call.finish(result);
  return result;
}

}  // namespace clrecur
