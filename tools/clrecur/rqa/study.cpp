#include "rqa/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "clrecur/memory.hpp"

namespace clrecur::cli {
namespace {

/// Series wait for a common launch until they hold this many values.
constexpr std::size_t batch_values = std::size_t{1} << 22;

void add_seconds(Timings& total, const Timings& more) {
  total.compile += more.compile;
  total.transfer += more.transfer;
  total.kernel += more.kernel;
  total.compute += more.compute;
}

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

 private:
  std::vector<PlotSources> read_plots(const std::string& file) {
    std::vector<PlotSources> plots;
    try {
      if (plan_.each_column) return reader_.read_each_column(file);
      plots.push_back(reader_.read(file));
    } catch (const InputError& error) {
      fail({file, std::nullopt, console_.spelled(error.message())});
    } catch (const FileError& error) {
      fail({file, std::nullopt, console_.spelled(error.message())});
    }
    return plots;
  }

  void fail(Failure failure) {
    console_.error(failure.message);
    study_.failures.push_back(std::move(failure));
  }

  [[nodiscard]] bool can_batch() const {
    const Request& request = plan_.request;
    return !plan_.is_sweep() && !plan_.rr_only && !request.is_cross() && request.joint.empty() &&
           !has_auto(request.spec) && request.durations.empty();
  }

  /// `done` is the share of the whole study that ends with this plot.
  void submit(PlotSources sources, double done) {
    const io::Recording& recording = sources.first.recording;
    if (!waiting_.empty() && waiting_.back().first.recording.channels != recording.channels) flush();
    waiting_values_ += recording.values.size();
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
      const Source& source = group.front().first;
      if (group.size() == 1) {
        return fail(
            {source.file, source.column(), console_.spelled(source.label() + ": " + error.message())});
      }
      analyse_or_fail(group.first(group.size() / 2));
      analyse_or_fail(group.subspan(group.size() / 2));
    }
  }

  void analyse_together(std::span<PlotSources> group) {
    note_default_rate(plan_.request.spec, console_);
    std::vector<Series> batch;
    for (const PlotSources& sources : group) batch.push_back(sources.first.recording.series());
    std::vector<RqaResult> results = rqa_batch(context_, batch, plan_.request.spec);
    add_seconds(study_.seconds, results.front().seconds);
    for (std::size_t k = 0; k < group.size(); ++k) {
      group[k].first.add_cautions_to(results[k].cautions);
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
    } else if (plan_.has_one_result()) {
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
      study_.kept.reserve(check_results_fit(input, spec, sweep, bytes_of_curves));
    } catch (const Error& error) {
      throw MemoryError(error.message() + advice);
    }
  }

  void hand_over(const PlotSources& sources, std::span<RqaResult> results) {
    study_.results += results.size();
    study_.placement = results.back().placement;
    receive_(sources, results);
    if (plan_.keeps_results) std::ranges::move(results, std::back_inserter(study_.kept));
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
  Study study = plan.has_many_series() ? runner.run_many() : runner.run_one();
  console.erase_progress();
  return study;
}

}  // namespace clrecur::cli
