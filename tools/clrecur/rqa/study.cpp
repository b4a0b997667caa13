#include "rqa/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "clrecur/memory.hpp"

namespace clrecur::cli {
namespace {

/// Series wait for a common launch until they hold this many values.
constexpr std::size_t batch_values = std::size_t{1} << 22;

class StudyRunner {
 public:
  StudyRunner(const Context& context, const StudyPlan& plan, Console& console, const StudyCallback& receive)
      : context_(context),
        plan_(plan),
        console_(console),
        receive_(receive),
        reader_(plan.request, console) {}

  Study run_one() {
    PlotSources& sources = study_.sources.emplace(reader_.read(plan_.files.front()));
    naming(sources.first, [&] { analyse(sources); });
    return std::move(study_);
  }

  Study run_many() {
    for (std::size_t f = 0; f < plan_.files.size(); ++f) {
      std::vector<PlotSources> plots = read_plots(plan_.files[f]);
      for (std::size_t k = 0; k < plots.size(); ++k) {
        const double files_done =
            static_cast<double>(f) + static_cast<double>(k + 1) / static_cast<double>(plots.size());
        submit(std::move(plots[k]), files_done / static_cast<double>(plan_.files.size()));
      }
    }
    flush();
    return std::move(study_);
  }

  Study run_pairs() {
    std::vector<PlotSources> all;
    for (std::size_t k = 0; k < plan_.pairs.size(); ++k) {
      const ListedPair& pair = plan_.pairs[k];
      study_.failures.reading(pair.first, console_, [&] {
        all.push_back(reader_.read_pair(pair.first, pair.second));
        all.back().columns = pair.columns;
      });
      if (plan_.request.pairs.strangers || all.empty()) continue;
      submit(std::move(all.back()), static_cast<double>(k + 1) / static_cast<double>(plan_.pairs.size()));
      all.clear();
    }
    flush();
    if (!all.empty()) analyse_with_strangers(all);
    return std::move(study_);
  }

 private:
  std::vector<PlotSources> read_plots(const std::string& file) {
    std::vector<PlotSources> plots;
    study_.failures.reading(file, console_, [&] { plots = reader_.read_all(file, plan_.each_column); });
    return plots;
  }

  [[nodiscard]] bool can_batch() const {
    const Request& request = plan_.request;
    const bool is_pair = !plan_.pairs.empty() && request.joint_values.empty();
    return !plan_.is_sweep() && !plan_.rr_only &&
           (is_pair || (!request.is_cross() && request.joint.empty())) && !has_auto(request.spec) &&
           !is_precomputed(request.spec) && !request.spec.estimate && request.durations.empty();
  }

  void analyse_with_strangers(std::vector<PlotSources>& all) {
    std::vector<RqaInput> inputs;
    std::optional<RqaSpec> spec;
    for (PlotSources& sources : all) {
      naming(sources.first, [&] {
        SettledPlot plot = sources.settled(context_, plan_.request, console_);
        if (spec.value_or(plot.spec) != plot.spec)
          throw InputError(
              "--strangers needs the same counts of samples for all pairs, but the sampling rates differ");
        spec = plot.spec;
        inputs.push_back(std::move(plot.input));
      });
    }
    StrangerStudy found;
    try {
      found = rqa_strangers(context_, inputs, spec.value_or(plan_.request.spec));
    } catch (const CheckpointError&) {
      throw;
    } catch (const InputError& error) {
      throw InputError(error.message().text([&](const Mention& named) {
        return named.series < all.size() && named.series ? all[*named.series].first.label()
                                                         : console_.spelling()(named);
      }));
    }
    add_seconds(study_.seconds, found.pairs.front().seconds);
    study_.baseline = std::move(found.baseline);
    for (std::size_t k = 0; k < all.size(); ++k) hand_over(all[k], {&found.pairs[k], 1});
  }

  /// `done` is the share of the whole study that ends with this plot.
  void submit(PlotSources sources, double done) {
    const io::Recording& recording = sources.first.recording;
    if (!waiting_.empty() && waiting_.back().first.recording.channels != recording.channels) flush();
    waiting_values_ += recording.values.size() + (sources.cross ? sources.cross->recording.values.size() : 0);
    waiting_.push_back(std::move(sources));
    done_when_flushed_ = done;
    if (!can_batch() || waiting_values_ >= batch_values) flush();
  }

  void flush() {
    if (waiting_.empty()) return;
    console_.set_progress_span(done_, done_when_flushed_);
    analyse_or_fail(waiting_);
    waiting_.clear();
    waiting_values_ = 0;
    done_ = done_when_flushed_;
  }

  // Halving finds the bad series, while the good ones still share launches.
  void analyse_or_fail(std::span<PlotSources> group) {
    try {
      group.size() == 1 ? analyse(group.front()) : analyse_together(group);
    } catch (const CheckpointError&) {
      throw;
    } catch (const InputError& error) {
      if (group.size() == 1) return study_.failures.add(group.front().first, error, console_);
      analyse_or_fail(group.first(group.size() / 2));
      analyse_or_fail(group.subspan(group.size() / 2));
    }
  }

  void analyse_together(std::span<PlotSources> group) {
    note_default_rate(plan_.request.spec, console_);
    std::vector<RqaResult> results;
    if (plan_.pairs.empty()) {
      std::vector<Series> batch;
      for (const PlotSources& sources : group) batch.push_back(sources.first.recording.series());
      results = rqa_batch(context_, batch, plan_.request.spec);
    } else {
      // Settling changes the sources, which a second try needs as they were read.
      std::vector<PlotSources> settled(group.begin(), group.end());
      std::vector<RqaInput> pairs;
      pairs.reserve(settled.size());
      for (PlotSources& sources : settled)
        pairs.push_back(sources.settled(context_, plan_.request, console_).input);
      results = rqa_pairs(context_, pairs, plan_.request.spec);
      std::ranges::move(settled, group.begin());
    }
    add_seconds(study_.seconds, results.front().seconds);
    for (std::size_t k = 0; k < group.size(); ++k) {
      if (plan_.pairs.empty()) group[k].first.add_cautions_to(results[k].cautions);
      hand_over(group[k], {&results[k], 1});
    }
  }

  void analyse(PlotSources& sources) {
    auto [input, spec, choices] = sources.settled(context_, plan_.request, console_);
    const Sweep& sweep = sources.sweep;
    Timings seconds;
    const ResultCallback receive = [&](std::span<RqaResult> results) {
      seconds = results.back().seconds;
      hand_over(sources, results);
    };
    if (plan_.rr_only) {
      const std::vector thresholds = sweep.threshold.empty() ? std::vector{*spec.threshold} : sweep.threshold;
      spec.threshold.reset();
      std::vector<RqaResult> results = rqa_rates(context_, input, spec, thresholds);
      receive(results);
    } else if (plan_.has_one_result() && !spec.estimate) {
      RqaResult result = study_.plot.emplace(context_, input, spec).analyse();
      receive({&result, 1});
    } else {
      if (plan_.keeps_results) make_room_for_figure(input, spec, sweep);
      rqa_stream(context_, input, spec, sweep, receive);
    }
    add_seconds(study_.seconds, seconds);
  }

  void make_room_for_figure(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep) {
    constexpr double bytes_of_curves = 400;
    const Message advice = ", or leave out " + mention("plot") + ", for which they are kept";
    try {
      const std::size_t results = check_results_fit(input, spec, sweep, bytes_of_curves);
      if (study_.kept.empty()) study_.kept.reserve(results);
    } catch (const Error& error) {
      throw MemoryError(error.message() + advice);
    }
  }

  void hand_over(const PlotSources& sources, std::span<RqaResult> results) {
    study_.results += results.size();
    study_.placement = results.back().placement;
    receive_(sources, results);
    if (!plan_.keeps_results) return;
    if (plan_.is_sweep()) study_.kept_series.add(sources.first, results.size());
    std::ranges::move(results, std::back_inserter(study_.kept));
  }

  const Context& context_;
  const StudyPlan& plan_;
  Console& console_;
  const StudyCallback& receive_;
  PlotReader reader_;
  Study study_;

  std::vector<PlotSources> waiting_;
  std::size_t waiting_values_ = 0;
  double done_ = 0;
  double done_when_flushed_ = 0;
};

}  // namespace

Study run_study(const Context& context, const StudyPlan& plan, Console& console,
                const StudyCallback& receive) {
  StudyRunner runner(context, plan, console, receive);
  Study study = !plan.pairs.empty()      ? runner.run_pairs()
                : plan.has_many_series() ? runner.run_many()
                                         : runner.run_one();
  console.erase_progress();
  return study;
}

}  // namespace clrecur::cli
