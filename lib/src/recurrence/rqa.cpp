#include "clrecur/rqa.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "clrecur/memory.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/intervals.hpp"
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

void check_batch(std::span<const RqaInput> batch, const RqaSpec& spec) {
  const Message advice = "analyse fewer series in one call";
  check_result_count(static_cast<double>(batch.size()), advice);
  double bytes = 0;
  for (const RqaInput& input : batch) bytes += likely_bytes(spec, input.series.length());
  check_memory(bytes, fmt::format("{} results", batch.size()), advice);
  for (std::size_t place = 0; place < batch.size(); ++place) {
    const RqaInput& input = batch[place];
    const RqaInput& first = batch.front();
    check_input(input, spec, mention_series(place));
    const auto check_channels = [&](const Series& own, const Series& usual) {
      if (own.channels() == usual.channels()) return;
      throw InputError(mention_series(place) + fmt::format(" has {} channels, but ", own.channels()) +
                       mention_series(0) + fmt::format(" has {}", usual.channels()));
    };
    if (input.cross.has_value() != first.cross.has_value() ||
        !std::ranges::equal(input.joint, first.joint, {}, &JointSeries::spec, &JointSeries::spec)) {
      throw OptionError("the plots of one batch must be of one kind, and have the same options");
    }
    check_channels(input.series, first.series);
    for (std::size_t k = 0; k < input.joint.size(); ++k)
      check_channels(input.joint[k].series, first.joint[k].series);
  }
}

// Calls `work(input)` for each, and names its place in an error.
template <class Work>
void for_each_input(std::span<RqaInput> batch, Work work) {
  for (std::size_t place = 0; place < batch.size(); ++place) {
    try {
      work(batch[place]);
    } catch (const CheckpointError&) {
      throw;
    } catch (const InputError& error) {
      throw InputError(mention_series(place) + ": " + error.message());
    }
  }
}

Results analyse_batch(const Context& context, std::vector<RqaInput> batch, const RqaSpec& spec) {
  validate(spec);
  Results results;
  const auto is_searched = [](const JointSeries& further) { return further.spec && has_auto(*further.spec); };
  const bool has_partners = !batch.empty() && (batch.front().cross || !batch.front().joint.empty());
  if (has_auto(spec) || is_precomputed(spec) || spec.estimate ||
      (has_partners && std::ranges::any_of(batch.front().joint, is_searched))) {
    // Each has options, a matrix or random cells of its own.
    for_each_input(batch, [&](RqaInput& input) {
      results.push_back(std::move(swept(context, input, spec, {}).front()));
    });
    return results;
  }
  if (has_partners || spec.detrend || spec.deseason)
    for_each_input(batch, [&](RqaInput& input) { input = settle(context, input, spec).input; });
  check_batch(batch, spec);
  const placement::Work work = work_of(batch, spec);
  RqaCall call(context, work, std::move(batch),
               [&](shards::Fingerprint& fingerprint, std::span<const RqaInput> inputs) {
                 describe(fingerprint.text("batch"), spec);
                 for (const RqaInput& input : inputs) describe(fingerprint, input);
               });
  const std::vector<RqaInput>& inputs = call.inputs();
  call.analyse(*batch_list(inputs, spec),
               [&](PlotList::Analyser& analyser) { results = analyser.analyse(0, inputs.size()); });
  for (std::size_t place = 0; place < results.size(); ++place) {
    const runtime::Stream::Part part(call.stream(), "intervals", place, results.size());
    add_cautions({&results[place], 1}, inputs[place], input_cautions(call.stream(), inputs[place], spec));
    add_intervals(call.stream(), inputs[place], {&results[place], 1});
  }
  return call.finished(std::move(results));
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
  return recurrence::analyse_batch(context, {batch.begin(), batch.end()}, spec);
}

std::vector<RqaResult> rqa_pairs(const Context& context, std::span<const RqaInput> pairs,
                                 const RqaSpec& spec) {
  return recurrence::analyse_batch(context, {pairs.begin(), pairs.end()}, spec);
}

std::vector<RqaResult> rqa_rates(const Context& context, const RqaInput& input, const RqaSpec& options,
                                 std::span<const double> thresholds) {
  if (options.threshold || options.rate || options.neighbours || options.min_threshold ||
      !input.joint.empty()) {
    throw OptionError("rates over a list of thresholds take no other neighbourhood and no joint series");
  }
  if (options.peak || options.profile_only || options.confidence)
    throw OptionError("rates over a list of thresholds have no profile and no intervals");
  if (thresholds.empty()) return {};
  const SettledPlot plot =
      settle(context, input, options, {.threshold = {thresholds.begin(), thresholds.end()}});
  const RqaSpec& spec = plot.spec;
  RqaSpec each = spec;
  each.threshold = thresholds.back();
  recurrence::check_input(plot.input, each);
  recurrence::RqaCall call(
      context, recurrence::rates_work_of(plot.input, each, thresholds.size()), {plot.input},
      [&](shards::Fingerprint& fingerprint, std::span<const RqaInput> inputs) {
        recurrence::describe(fingerprint.text("rates").reals(thresholds), recurrence::without_rate(spec));
        recurrence::describe(fingerprint, inputs.front());
      });
  std::vector<RqaResult> results;
  call.run_or_hand_back([&](runtime::Stream& stream) {
    recurrence::Analysis analysis(stream, call.inputs(), each, recurrence::shared_over(call.run()));
    analysis.check_not_empty(analysis.tasks().front());
    results = analysis.rates(each, thresholds);
  });
  const RqaInput& own = call.inputs().front();
  recurrence::add_cautions(results, own, recurrence::input_cautions(call.stream(), own, each));
  return call.finished(std::move(results));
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
