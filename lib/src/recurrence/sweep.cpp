#include "recurrence/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/clock.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/spool.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/estimate.hpp"
#include "recurrence/intervals.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/result_size.hpp"
#include "recurrence/rqa_call.hpp"
#include "recurrence/stored_job.hpp"

namespace clrecur::recurrence {
namespace {

// Each of `specs` with each of `values` in one of its fields.
template <class Value, class Field>
std::vector<RqaSpec> combined(const std::vector<RqaSpec>& specs, const std::vector<Value>& values,
                              Field RqaSpec::*field) {
  if (values.empty()) return specs;
  std::vector<RqaSpec> combinations;
  for (const RqaSpec& spec : specs) {
    for (const Value& value : values) combinations.emplace_back(spec).*field = value;
  }
  return combinations;
}

std::vector<RqaSpec> neighbourhoods_of(const RqaSpec& spec, const Sweep& sweep) {
  return combined(combined({spec}, sweep.threshold, &RqaSpec::threshold), sweep.rate, &RqaSpec::rate);
}

std::vector<RqaSpec> line_limits_of(const RqaSpec& spec, const Sweep& sweep) {
  return combined(combined({spec}, sweep.lmin, &RqaSpec::lmin), sweep.vmin, &RqaSpec::vmin);
}

// Finds every error of a sweep before its first analysis, and returns the spec of each plot that is counted.
std::vector<RqaSpec> checked_specs(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep) {
  check_result_count(combinations_of(sweep), "take shorter lists");
  std::vector<RqaSpec> specs;
  for (const RqaSpec& embedding :
       combined(combined({spec}, sweep.dim, &RqaSpec::dim), sweep.delay, &RqaSpec::delay)) {
    const std::vector<RqaSpec> neighbourhoods = neighbourhoods_of(embedding, sweep);
    for (const RqaSpec& own : neighbourhoods) validate(own);
    for (const RqaSpec& own : line_limits_of(neighbourhoods.front(), sweep)) validate(own);
    check_plot(input, neighbourhoods.front());
    if (sweep.windows) lay_out(input, embedding, *sweep.windows);
    specs.insert(specs.end(), neighbourhoods.begin(), neighbourhoods.end());
  }
  return specs;
}

// Analyses the plots of a sweep a chunk at a time, and gathers their results or hands them over.
class Sweeper {
 public:
  Sweeper(RqaCall& call, const RqaSpec& spec, const Sweep& sweep, std::vector<RqaSpec> specs,
          const ResultCallback& receive)
      : call_(call),
        receive_(receive),
        line_limits_(line_limits_of(spec, sweep)),
        advice_(advice_on_size(spec, sweep)) {
    std::optional<WindowLayout> layout;
    if (sweep.windows) {
      layout = lay_out(input(), specs.front(), *sweep.windows);
      windows_ = layout->count;
      chunk_ = std::clamp<std::size_t>(chunk_vectors / layout->width, 1, chunk_plots);
    }
    plots_ = sweep_list(input(), std::move(specs), layout);
    if (!receive_) results_.reserve(total());
  }

  Results run() {
    call_.analyse(*plots_, [&](PlotList::Analyser& analyser) {
      while (next_ < plots_->size()) analyse_chunk(analyser);
    });
    return call_.finished(std::move(results_));
  }

 private:
  [[nodiscard]] const RqaInput& input() const { return call_.inputs().front(); }
  [[nodiscard]] std::size_t total() const { return plots_->size() * line_limits_.size(); }

  void analyse_chunk(PlotList::Analyser& analyser) {
    const std::size_t count = std::min(chunk_, windows_ - next_ % windows_);
    const runtime::Stream::Part part(call_.stream(), "plots", next_, plots_->size(), count);
    Results chunk = analyser.analyse(next_, next_ + count);
    if (next_ == 0) {
      shared_cautions_ = input_cautions(call_.stream(), input(), chunk.front().spec);
      if (!receive_) check_tables_fit(chunk);
    }
    next_ += count;
    if (line_limits_.size() > 1) keep_counts(chunk);
    add(std::move(chunk), line_limits_.front());
    if (next_ % windows_ == 0) add_further_limits();
  }

  // Only now does it show how long the histograms are.
  void check_tables_fit(const Results& chunk) const {
    double bytes = 0;
    for (const RqaResult& result : chunk) bytes += bytes_of(result) - sizeof result;
    check_memory(bytes * base::ratio(total() - chunk.size(), chunk.size()),
                 fmt::format("the tables of {} results", total()), advice_);
  }

  // lmin and vmin change only the measures, so their other values get the same counts.
  void keep_counts(const Results& chunk) {
    shards::Writer writer;
    for (const RqaResult& result : chunk) write_result(writer, result);
    if (!counts_) counts_ = receive_ ? Spool() : Spool(SIZE_MAX);
    counts_->add(writer.bytes);
  }

  void add_further_limits() {
    for (const RqaSpec& limits : std::span(line_limits_).subspan(1)) {
      std::size_t place = next_ - windows_;
      counts_->for_each([&](std::string_view bytes) {
        Results chunk;
        for (shards::Reader reader(bytes); !reader.at_end();)
          read_result(reader, chunk.emplace_back(plots_->blank(place++)));
        add(std::move(chunk), limits);
      });
    }
    counts_.reset();
  }

  void add(Results chunk, const RqaSpec& limits) {
    for (RqaResult& result : chunk) {
      result.spec.lmin = limits.lmin;
      result.spec.vmin = limits.vmin;
      waiting_bytes_ += bytes_of(result);
    }
    add_cautions(chunk, input(), shared_cautions_);
    // This chunk counts as done, so the device must not hand it back from here on.
    if (limits.confidence) call_.stream().watch({});
    add_intervals(call_.stream(), input(), chunk);
    std::ranges::move(chunk, std::back_inserter(results_));
    added_ += chunk.size();
    const bool is_due = waiting_bytes_ > 8e6 || base::seconds_since(handed_) > 1;
    if (receive_ && is_due && added_ < total()) hand_over();
  }

  void hand_over() {
    call_.complete(results_);
    call_.aside([&] { receive_(results_); });
    results_.clear();
    waiting_bytes_ = 0;
    handed_ = std::chrono::steady_clock::now();
  }

  RqaCall& call_;
  const ResultCallback& receive_;
  std::vector<RqaSpec> line_limits_;
  Message advice_;
  std::unique_ptr<PlotList> plots_;
  std::size_t windows_ = 1;  // so many plots in a row have the same spec
  std::size_t chunk_ = 1;

  std::size_t next_ = 0;
  std::vector<Caution> shared_cautions_;
  std::optional<Spool> counts_;
  Results results_;
  std::size_t added_ = 0;
  double waiting_bytes_ = 0;
  std::chrono::steady_clock::time_point handed_ = std::chrono::steady_clock::now();
};

}  // namespace

Results swept(const Context& context, const RqaInput& given, const RqaSpec& options, const Sweep& sweep,
              const ResultCallback& receive) {
  const auto [input, spec, choices] = settle(context, given, options, sweep);
  std::vector<RqaSpec> specs = checked_specs(input, spec, sweep);
  if (!receive) check_results_fit(input, spec, sweep);
  if (spec.estimate) {
    specs = combined(combined(specs, sweep.lmin, &RqaSpec::lmin), sweep.vmin, &RqaSpec::vmin);
    return estimated(context, input, specs, sweep.windows, receive);
  }
  if (shards::is_spread(context)) check_stored_results_fit(input, spec, sweep);
  RqaCall call(context, work_of(input, spec, sweep), {input}, describe_sweep(spec, sweep));
  return Sweeper(call, spec, sweep, std::move(specs), receive).run();
}

}  // namespace clrecur::recurrence
