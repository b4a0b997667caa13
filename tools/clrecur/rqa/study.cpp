#include "rqa/study.hpp"

#include <fmt/core.h>

#include <chrono>
#include <span>

#include "clrecur/error.hpp"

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

void compute_rates(const Context& context, const Sweep& sweep, Analysis& analysis) {
  const Job& job = analysis.job;
  const std::vector<double> thresholds =
      sweep.threshold.empty() ? std::vector{*job.spec.threshold} : sweep.threshold;
  RqaResult result{.spec = job.spec};
  result.spec.threshold.reset();
  const auto start = std::chrono::steady_clock::now();
  analysis.rates = recurrence_rates(context, job.input(), result.spec, thresholds);
  result.seconds.compute = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();

  result.placement = std::make_shared<const Placement>(context.last_placement());

  const RecurrencePlot shape(Context("host"), job.input(), job.spec);
  result.samples = job.source.recording.length();
  result.vectors = shape.rows();
  result.column_vectors = shape.columns();
  result.spec.theiler = job.spec.theiler.value_or(job.cross ? 0 : 1);
  for (const double threshold : thresholds) {
    result.spec.threshold = threshold;
    if (job.spec.threshold_unit == ThresholdUnit::absolute) result.threshold = threshold;
    analysis.results.push_back(result);
  }
}

class StudyRunner {
 public:
  StudyRunner(const Context& context, const StudyPlan& plan, Console& console)
      : context_(context), plan_(plan), console_(console), reader_(plan.request, console) {}

  Study run_one() {
    Analysis& analysis = study_.analyses.emplace_back(Analysis{reader_.read(plan_.files.front())});
    naming(analysis.job.source, [&] { analyse(analysis); });
    return std::move(study_);
  }

  Study run_many() {
    for (std::size_t f = 0; f < plan_.files.size(); ++f) {
      std::vector<Job> jobs = read_jobs(plan_.files[f]);
      for (std::size_t k = 0; k < jobs.size(); ++k) {
        const double files_done =
            static_cast<double>(f) + static_cast<double>(k + 1) / static_cast<double>(jobs.size());
        submit(std::move(jobs[k]), files_done / static_cast<double>(plan_.files.size()));
      }
    }
    flush();
    return std::move(study_);
  }

 private:
  std::vector<Job> read_jobs(const std::string& file) {
    std::vector<Job> jobs;
    try {
      Job whole = reader_.read(file);
      if (!plan_.each_column) {
        jobs.push_back(std::move(whole));
        return jobs;
      }
      for (Source& channel : split_channels(whole.source)) {
        jobs.push_back({std::move(channel), whole.cross, whole.joint, whole.spec});
      }
    } catch (const InputError& error) {
      fail({file, std::nullopt, console_.spelled(error.message())});
    } catch (const FileError& error) {
      fail({file, std::nullopt, console_.spelled(error.message())});
    }
    return jobs;
  }

  void fail(Failure failure) {
    console_.error(failure.message);
    study_.failures.push_back(std::move(failure));
  }

  [[nodiscard]] bool can_batch() const {
    const Request& request = plan_.request;
    return !plan_.is_sweep() && !plan_.rr_only && !request.is_cross() && request.joint_count() == 0 &&
           !request.auto_dim && !request.auto_delay;
  }

  /// `done` is the share of the whole study that ends with this job.
  void submit(Job job, double done) {
    const io::Recording& recording = job.source.recording;
    if (!waiting_.empty() && waiting_.back().job.source.recording.channels != recording.channels) flush();
    waiting_values_ += recording.values.size();
    waiting_.push_back({std::move(job)});
    done_when_flushed_ = done;
    if (!can_batch() || waiting_values_ >= batch_values) flush();
  }

  void flush() {
    if (waiting_.empty()) return;
    console_.set_progress_span(done_, done_when_flushed_);
    analyse_or_fail(waiting_);
    for (Analysis& analysis : waiting_) {
      analysis.job.source.recording.values = std::vector<double>();
      if (!analysis.results.empty()) study_.analyses.push_back(std::move(analysis));
    }
    waiting_.clear();
    waiting_values_ = 0;
    done_ = done_when_flushed_;
  }

  // Halving finds the bad series, while the good ones still share launches.
  void analyse_or_fail(std::span<Analysis> group) {
    try {
      group.size() == 1 ? analyse(group.front()) : analyse_together(group);
    } catch (const CheckpointError&) {
      throw;
    } catch (const InputError& error) {
      const Source& source = group.front().job.source;
      if (group.size() == 1) {
        return fail(
            {source.file, source.column(), console_.spelled(source.label() + ": " + error.message())});
      }
      analyse_or_fail(group.first(group.size() / 2));
      analyse_or_fail(group.subspan(group.size() / 2));
    }
  }

  void analyse_together(std::span<Analysis> group) {
    note_default_rate(plan_.request.spec, console_);
    std::vector<Series> batch;
    for (const Analysis& analysis : group) batch.push_back(analysis.job.source.recording.series());
    std::vector<RqaResult> results = rqa_batch(context_, batch, plan_.request.spec);
    add_seconds(study_.seconds, results.front().seconds);
    for (std::size_t k = 0; k < group.size(); ++k) group[k].results.push_back(std::move(results[k]));
  }

  void analyse(Analysis& analysis) {
    Job& job = analysis.job;
    choose_embedding(context_, plan_.request, job, console_);
    note_default_rate(job.spec, console_);
    if (plan_.rr_only) {
      compute_rates(context_, plan_.request.sweep, analysis);
    } else if (plan_.has_one_result()) {
      analysis.results.push_back(study_.plot.emplace(context_, job.input(), job.spec).analyse());
    } else {
      analysis.results = rqa_sweep(context_, job.input(), job.spec, plan_.request.sweep);
    }
    if (!analysis.results.empty()) add_seconds(study_.seconds, analysis.results.front().seconds);
  }

  const Context& context_;
  const StudyPlan& plan_;
  Console& console_;
  JobReader reader_;
  Study study_;

  std::vector<Analysis> waiting_;
  std::size_t waiting_values_ = 0;
  double done_ = 0;
  double done_when_flushed_ = 0;
};

}  // namespace

std::vector<Measure> Analysis::measures(std::size_t result) const {
  std::vector<Measure> all = results[result].measures();
  if (rates.empty()) return all;
  Measure rate = all.front();
  rate.value = rates[result];
  return {rate};
}

Study run_study(const Context& context, const StudyPlan& plan, Console& console) {
  StudyRunner runner(context, plan, console);
  Study study = plan.has_many_series() ? runner.run_many() : runner.run_one();
  console.erase_progress();
  return study;
}

}  // namespace clrecur::cli
