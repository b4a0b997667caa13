#include "clrecur/rqa.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "recurrence/analysis.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/limits.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/rqa_call.hpp"
#include "recurrence/stored_job.hpp"

namespace clrecur {
namespace recurrence {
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

void check_result_count(double results) {
  if (results > max_results) {
    throw OptionError(
        fmt::format("{:.0f} results are past the limit of {} for one call", results, max_results));
  }
}

// Finds every error of a sweep before its first analysis, and returns a spec for each embedding.
std::vector<RqaSpec> checked_embeddings(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep) {
  double combinations = 1;
  for (const std::size_t size : {sweep.dim.size(), sweep.delay.size(), sweep.threshold.size(),
                                 sweep.rate.size(), sweep.lmin.size(), sweep.vmin.size()}) {
    combinations *= static_cast<double>(std::max<std::size_t>(size, 1));
  }
  check_result_count(combinations);
  std::vector<RqaSpec> embeddings =
      combined(combined({spec}, sweep.dim, &RqaSpec::dim), sweep.delay, &RqaSpec::delay);
  for (const RqaSpec& embedding : embeddings) {
    const std::vector<RqaSpec> neighbourhoods = neighbourhoods_of(embedding, sweep);
    for (const RqaSpec& own : neighbourhoods) validate(own);
    for (const RqaSpec& own : line_limits_of(neighbourhoods.front(), sweep)) validate(own);
    check_input(input, neighbourhoods.front());
    if (sweep.windows)
      check_result_count(combinations * static_cast<double>(lay_out(input, embedding, *sweep.windows).count));
  }
  return embeddings;
}

// lmin and vmin change only the measures, so each of their values gets a copy of the same counts. `windows`
// results in a row have the same spec.
Results with_line_limits(Results counted, std::size_t windows, const std::vector<RqaSpec>& line_limits) {
  Results results;
  results.reserve(counted.size() * line_limits.size());
  for (std::size_t first = 0; first < counted.size(); first += windows) {
    for (const RqaSpec& limits : line_limits) {
      for (RqaResult& result : std::span(counted).subspan(first, windows)) {
        result.spec.lmin = limits.lmin;
        result.spec.vmin = limits.vmin;
        results.push_back(&limits == &line_limits.back() ? std::move(result) : RqaResult(result));
      }
    }
  }
  return results;
}

void check_batch(std::span<const Series> batch, const RqaSpec& spec) {
  validate(spec);
  check_result_count(static_cast<double>(batch.size()));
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

Results swept(const Context& context, const RqaInput& given, const RqaSpec& options, const Sweep& sweep) {
  const auto [input, spec, choices] = settle(context, given, options, sweep);
  std::vector<RqaSpec> specs;
  for (const RqaSpec& embedding : checked_embeddings(input, spec, sweep)) {
    for (const RqaSpec& own : neighbourhoods_of(embedding, sweep)) specs.push_back(own);
  }
  std::optional<WindowLayout> windows;
  if (sweep.windows) windows = lay_out(input, specs.front(), *sweep.windows);
  RqaCall call(context, work_of(input, spec, sweep), {input}, describe_sweep(spec, sweep));
  Results counted = call.analyse(*sweep_list(call.inputs().front(), std::move(specs), windows));
  const RqaSpec first = counted.front().spec;
  return with_cautions(
      call, first,
      with_line_limits(std::move(counted), windows ? windows->count : 1, line_limits_of(spec, sweep)));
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
  const bool is_one_plot =
      !sweep.windows && sweep.dim.size() <= 1 && sweep.delay.size() <= 1 && sweep.rate.size() <= 1;
  if (is_one_plot && !results.front().has_plot) throw InputError(recurrence::no_plot_message());
  return results;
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
  return with_cautions(call, spec, call.analyse(*batch_list(call.inputs(), spec)));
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
  recurrence::RqaCall call(context, recurrence::rates_work_of(input, each), {plot.input},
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
