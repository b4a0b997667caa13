#include "clrecur/rqa.hpp"

#include <fmt/core.h>

#include "clrecur/memory.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/result_size.hpp"
#include "recurrence/rqa_call.hpp"
#include "recurrence/stored_job.hpp"
#include "recurrence/sweep.hpp"

namespace clrecur {
namespace recurrence {
namespace {

void check_has_plot(const Sweep& sweep, const RqaResult& result) {
  const bool is_one_plot =
      !sweep.windows && sweep.dim.size() <= 1 && sweep.delay.size() <= 1 && sweep.rate.size() <= 1;
  if (is_one_plot && !result.has_plot) throw InputError(no_plot_message());
}

void check_batch(std::span<const Series> batch, const RqaSpec& spec) {
  validate(spec);
  const Message advice = "analyse fewer series in one call";
  check_result_count(static_cast<double>(batch.size()), advice);
  double bytes = 0;
  for (const Series& series : batch) bytes += likely_bytes(spec, series.length());
  check_memory(bytes, fmt::format("{} results", batch.size()), advice);
  for (std::size_t place = 0; place < batch.size(); ++place) {
    check_input(batch[place], spec, mention_series(place));
    if (batch[place].channels() != batch.front().channels()) {
      throw InputError(mention_series(place) +
                       fmt::format(" has {} channels, but ", batch[place].channels()) + mention_series(0) +
                       fmt::format(" has {}", batch.front().channels()));
    }
  }
}

// Finishes the call.
Results with_cautions(RqaCall& call, const RqaSpec& spec, Results results) {
  if (!results.empty()) {
    const RqaInput& input = call.inputs().front();
    add_cautions(results, input, input_cautions(call.stream(), input, spec));
  }
  return call.finished(std::move(results));
}

// Each series gets choices of its own.
Results one_by_one(const Context& context, std::span<const Series> batch, const RqaSpec& spec) {
  validate(spec);
  Results results;
  for (const Series& series : batch) {
    try {
      results.push_back(std::move(swept(context, series, spec, {}).front()));
    } catch (const CheckpointError&) {
      throw;
    } catch (const InputError& error) {
      throw InputError(mention_series(results.size()) + ": " + error.message());
    }
  }
  return results;
}

}  // namespace
}  // namespace recurrence

RqaResult rqa(const Context& context, const RqaInput& input, const RqaSpec& spec) {
  return std::move(rqa_sweep(context, input, spec, {}).front());
}

std::vector<RqaResult> rqa_windows(const Context& context, const RqaInput& input, const RqaSpec& spec,
                                   const Windows& windows) {
  return rqa_sweep(context, input, spec, {.windows = windows});
}

std::vector<RqaResult> rqa_sweep(const Context& context, const RqaInput& input, const RqaSpec& spec,
                                 const Sweep& sweep) {
  std::vector<RqaResult> results = recurrence::swept(context, input, spec, sweep);
  recurrence::check_has_plot(sweep, results.front());
  return results;
}

void rqa_stream(const Context& context, const RqaInput& input, const RqaSpec& spec, const Sweep& sweep,
                const ResultCallback& receive) {
  const ResultCallback checked = [&](std::span<RqaResult> results) {
    recurrence::check_has_plot(sweep, results.front());
    receive(results);
  };
  std::vector<RqaResult> last = recurrence::swept(context, input, spec, sweep, checked);
  checked(last);
}

std::vector<RqaResult> rqa_batch(const Context& context, std::span<const Series> batch, const RqaSpec& spec) {
  using namespace recurrence;
  if (has_auto(spec)) return one_by_one(context, batch, spec);
  check_batch(batch, spec);
  RqaCall call(context, work_of(batch, spec), {batch.begin(), batch.end()},
               [&](shards::Fingerprint& fingerprint, std::span<const RqaInput> inputs) {
                 describe(fingerprint.text("batch"), spec);
                 for (const RqaInput& input : inputs) describe(fingerprint, input);
               });
  Results results;
  call.analyse(*batch_list(call.inputs(), spec),
               [&](PlotList::Analyser& analyser) { results = analyser.analyse(0, batch.size()); });
  return with_cautions(call, spec, std::move(results));
}

std::vector<RqaResult> rqa_rates(const Context& context, const RqaInput& input, const RqaSpec& options,
                                 std::span<const double> thresholds) {
  if (options.threshold || options.rate || options.neighbours || options.min_threshold ||
      !input.joint.empty()) {
    throw OptionError("rates over a list of thresholds take no other neighbourhood and no joint series");
  }
  if (thresholds.empty()) return {};
  const SettledPlot plot =
      settle(context, input, options, {.threshold = {thresholds.begin(), thresholds.end()}});
  const RqaSpec& spec = plot.spec;
  RqaSpec each = spec;
  each.threshold = thresholds.back();
  recurrence::check_input(input, each);
  recurrence::RqaCall call(context, recurrence::rates_work_of(input, each, thresholds.size()), {plot.input},
                           [&](shards::Fingerprint& fingerprint, std::span<const RqaInput> inputs) {
                             recurrence::describe(fingerprint.text("rates").reals(thresholds),
                                                  recurrence::without_rate(spec));
                             recurrence::describe(fingerprint, inputs.front());
                           });
  std::vector<RqaResult> results;
  call.run_or_hand_back([&](runtime::Stream& stream) {
    recurrence::Analysis analysis(stream, call.inputs(), each, recurrence::shared_over(call.run()));
    analysis.check_not_empty(analysis.tasks().front());
    results = analysis.rates(each, thresholds);
  });
  return recurrence::with_cautions(call, each, std::move(results));
}

std::vector<double> recurrence_rates(const Context& context, const RqaInput& input, const RqaSpec& spec,
                                     std::span<const double> thresholds) {
  std::vector<double> rates;
  for (const RqaResult& result : rqa_rates(context, input, spec, thresholds)) {
    rates.push_back(result.recurrence_rate());
  }
  return rates;
}

}  // namespace clrecur
