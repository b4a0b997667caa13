#include "clrecur/significance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "dispatch/shards/run.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/prepared.hpp"
#include "recurrence/rqa_call.hpp"
#include "recurrence/shared/stored_counts.hpp"
#include "recurrence/ties.hpp"
#include "surrogates/null_sampler.hpp"

namespace clrecur {
namespace surrogate {
namespace {

// Of all windows and measures together: 2 GiB.
constexpr std::size_t max_null_values = std::size_t{1} << 28;

placement::Work trial_work(const RqaInput& input, const RqaSpec& plot, const std::optional<Windows>& windows,
                           const SignificanceSpec& spec) {
  const placement::Work making = work_for(input.series, spec.surrogates, spec.count);
  placement::Work work = recurrence::work_of(input, plot, {.windows = windows});
  const auto analyses = static_cast<double>(spec.count + 1);
  work.kind = "significance";
  work.program = work.program * 31 + making.program;
  work.builds += making.builds + 2;
  work.launches += making.launches;
  work.host_operations =
      analyses * (work.host_operations > 0 ? work.host_operations : work.operations) + making.operations;
  work.operations = analyses * work.operations + making.operations;
  work.bytes = analyses * work.bytes + making.bytes;
  return work;
}

// All that decides a surrogate's measures. It belongs to the format of checkpoints.
void describe_trial(shards::Fingerprint& fingerprint, const RqaInput& input, const Trial& trial,
                    const std::optional<Windows>& windows) {
  recurrence::describe(fingerprint.text("significance"), input);
  recurrence::describe(fingerprint, trial.plot);
  recurrence::describe(fingerprint, Sweep{.windows = windows});
  const SurrogateSpec& spec = trial.spec.surrogates;
  fingerprint.number(static_cast<unsigned>(spec.method)).number(spec.seed);
  fingerprint.number(spec.block.value_or(0)).number(spec.iterations);
  if (spec.twins) recurrence::describe(fingerprint, *spec.twins);
}

NullPart shared_surrogates(shards::Run& run, const Trial& trial) {
  const std::size_t count = trial.spec.count;
  const std::size_t share = base::divide_up(count, run.breadth());
  const auto read = [&](std::string_view bytes) { return part_from(bytes, trial.values.size()); };
  std::vector<std::unique_ptr<NullSampler>> samplers(run.workers());
  shards::Stage stage{.name = "surrogates", .units = count};
  stage.compute = [&](const shards::Worker& worker, const shards::Assignment& shard) {
    std::unique_ptr<NullSampler>& sampler = samplers[worker.index];
    if (!sampler) sampler = std::make_unique<NullSampler>(worker.stream, trial, share);
    return to_bytes(sampler->run(shard.range.first, shard.range.size()));
  };
  stage.join = [&](shards::Bytes& bytes, std::string_view next) {
    NullPart part = read(bytes);
    part.append(read(next));
    bytes = to_bytes(part);
  };
  stage.fill = [&](const DeviceInfo& device) {
    return device.kind == DeviceKind::host ? 1 : trial.batch(device, share);
  };
  // These two let a checkpoint go on to a larger count.
  stage.events = [](std::string_view) { return 0; };
  stage.units_in = [&](std::string_view bytes) { return read(bytes).count; };
  const std::vector<shards::Piece> pieces = run.compute(stage);
  return pieces.empty() ? NullPart{.tallies = std::vector<Tally>(trial.values.size())}
                        : read(pieces.front().bytes);
}

std::vector<Caution> trial_cautions(const RqaInput& input, const RqaSpec& plot,
                                    const SignificanceSpec& spec) {
  const std::vector<RqaSpec> specs = recurrence::specs_of(input, plot);
  const std::span replaced = std::span(specs).subspan(input.joint.empty() ? 0 : 1);
  const bool has_labels = std::ranges::count(replaced, Match::category, &RqaSpec::match) > 0;
  std::vector<Caution> cautions =
      cautions_for(spec.surrogates.method, has_labels ? Match::category : Match::distance);
  const double least_p =
      (spec.alternative == Alternative::two_sided ? 2 : 1) / static_cast<double>(spec.count + 1);
  if (least_p > spec.alpha) {
    cautions.push_back(
        {"too-few-surrogates",
         "with " + mention("count", std::to_string(spec.count)) +
             fmt::format(", p is at least {:.3g}, so nothing can be significant at ", least_p) +
             mention("alpha", fmt::format("{}", spec.alpha)) + ": make more surrogates"});
  }
  return cautions;
}

std::vector<SignificanceResult> run_trial(const Context& context, const RqaInput& given,
                                          const RqaSpec& options, const std::optional<Windows>& windows,
                                          SignificanceSpec spec) {
  validate(spec);
  const SettledPlot settled = settle(context, given, options, {.windows = windows});
  const RqaInput& input = settled.input;
  const RqaSpec& plot = settled.spec;
  if (std::optional<RqaSpec>& twins = spec.surrogates.twins) {
    const Series replaced =
        input.joint.empty() ? input.cross.value_or(input.series) : input.joint.front().series;
    twins = settle(context, replaced, *twins).spec;
  }
  const std::vector<Caution> cautions = trial_cautions(input, plot, spec);
  Trial trial(shards::whole(context), input, plot, windows, spec);
  const Timings for_signal = trial.observed.front().seconds;
  recurrence::RqaCall call(context, trial_work(input, plot, windows, spec), {input},
                           [&](shards::Fingerprint& fingerprint, std::span<const RqaInput> inputs) {
                             describe_trial(fingerprint, inputs.front(), trial, windows);
                           });
  trial.input = call.inputs().front();
  shards::Run* const run = call.run();
  // The signal needed no spreading, and further surrogates are treated as the stored ones were.
  if (run != nullptr && run->is_earlier()) {
    const auto is_plain = [](const RqaResult& window) {
      return recurrence::recorded_ties(window).is_plain();
    };
    if (!std::ranges::all_of(trial.observed, is_plain)) recurrence::refuse_included_ties();
    trial.plot.ties = Ties::include;
  }
  const NullPart all = run != nullptr ? shared_surrogates(*run, trial)
                                      : NullSampler(call.stream(), trial, spec.count).run(0, spec.count);
  call.finish();
  call.complete(trial.observed);
  for (RqaResult& window : trial.observed) {
    window.cautions.insert(window.cautions.end(), cautions.begin(), cautions.end());
    const Timings& rest = window.seconds;
    window.seconds = {for_signal.compile + rest.compile, for_signal.transfer + rest.transfer,
                      for_signal.kernel + rest.kernel, for_signal.compute + rest.compute};
  }
  return trial.results(all);
}

}  // namespace

Trial::Trial(const Context& context, RqaInput own_input, const RqaSpec& own_plot,
             const std::optional<Windows>& windows, const SignificanceSpec& own_spec)
    : input(std::move(own_input)), plot(own_plot), spec(own_spec) {
  // Single precision would depend on which surrogates share a batch.
  plot.precision = Precision::exact;
  observed = rqa_sweep(context, input, plot, {.windows = windows});
  for (const RqaResult& window : observed) {
    for (const Measure& measure : window.measures()) values.push_back(measure.value);
  }
  const std::size_t kept = std::min(spec.count, kept_surrogates(values.size()));
  if (values.size() > max_null_values / kept) {
    throw OptionError(fmt::format("{} windows are past the limit of {} for {} surrogates: take a longer step",
                                  observed.size(), max_null_values / kept / (values.size() / observed.size()),
                                  spec.count));
  }
}

SurrogateSpec Trial::surrogate_spec(std::size_t place) const {
  SurrogateSpec own = spec.surrogates;
  if (own.method == SurrogateMethod::twin && !own.twins)
    own.twins = recurrence::specs_of(input, plot)[input.cross ? 0 : place];
  return with_defaults(own, input.cross.value_or(input.series).length());
}

std::vector<SignificanceResult> Trial::results(const NullPart& all) const {
  SignificanceSpec filled = spec;
  filled.surrogates = surrogate_spec(input.joint.empty() ? 0 : 1);
  std::vector<SignificanceResult> found;
  found.reserve(observed.size());
  std::size_t place = 0;
  for (const RqaResult& window : observed) {
    found.push_back({filled, window});
    for (const Measure& measure : window.measures())
      found.back().measures.push_back(test_of(measure, all, place++, spec));
  }
  return found;
}

}  // namespace surrogate

const MeasureTest& SignificanceResult::measure(std::string_view name) const {
  for (const MeasureTest& test : measures) {
    if (test.name == name) return test;
  }
  throw OptionError(fmt::format("the result has no measure '{}'", name));
}

SignificanceResult significance(const Context& context, const RqaInput& input, const RqaSpec& plot,
                                const SignificanceSpec& spec) {
  return std::move(surrogate::run_trial(context, input, plot, std::nullopt, spec).front());
}

std::vector<SignificanceResult> significance_windows(const Context& context, const RqaInput& input,
                                                     const RqaSpec& plot, const Windows& windows,
                                                     const SignificanceSpec& spec) {
  return surrogate::run_trial(context, input, plot, windows, spec);
}

}  // namespace clrecur
