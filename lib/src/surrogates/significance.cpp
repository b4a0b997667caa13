#include "clrecur/significance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "clrecur/names.hpp"
#include "dispatch/shards/run.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/prepared.hpp"
#include "recurrence/rqa_call.hpp"
#include "recurrence/stored_job.hpp"
#include "recurrence/ties.hpp"
#include "surrogates/correction.hpp"
#include "surrogates/lag_test.hpp"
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

bool replaces_labels(const RqaInput& input, const RqaSpec& plot) {
  const std::vector<RqaSpec> specs = recurrence::specs_of(input, plot);
  const std::span replaced = std::span(specs).subspan(input.joint.empty() ? 0 : 1);
  return std::ranges::count(replaced, Match::category, &RqaSpec::match) > 0;
}

std::vector<Caution> count_cautions(const SignificanceSpec& spec) {
  const double least_p =
      (spec.alternative == Alternative::two_sided ? 2 : 1) / static_cast<double>(spec.count + 1);
  if (least_p <= spec.alpha) return {};
  return {{"too-few-surrogates",
           "with " + mention("count", std::to_string(spec.count)) +
               fmt::format(", p is at least {:.3g}, so nothing can be significant at ", least_p) +
               mention("alpha", fmt::format("{}", spec.alpha)) + ": make more surrogates"}};
}

// These methods keep a spectrum or pieces, and pay for that with jumps.
bool may_be_rough(SurrogateMethod method) { return method < SurrogateMethod::twin; }

std::vector<Caution> roughness_cautions(NullSampler& sampler, const Trial& trial) {
  const double roughness = sampler.roughness();
  const auto length = static_cast<double>(trial.input.cross.value_or(trial.input.series).length());
  if (roughness < 1.1 + 4 / std::sqrt(length)) return {};
  return {{"rough-surrogates",
           "the surrogates of " + mention("method", to_name(trial.spec.surrogates.method)) +
               fmt::format(" are rougher than the signal, with {:.3g} times its squared second differences. "
                           "That alone can make DET and LAM significant: use ",
                           roughness) +
               mention("method", "auto")}};
}

std::vector<SignificanceResult> compare_with_surrogates(const Context& context, const RqaInput& input,
                                                        const RqaSpec& plot,
                                                        const std::optional<Windows>& windows,
                                                        const SignificanceSpec& spec,
                                                        std::vector<Caution>& cautions) {
  Trial trial(shards::whole(context), input, plot, windows, spec);
  const Timings for_signal = trial.observed.front().seconds;
  recurrence::RqaCall call(context, trial_work(input, plot, windows, spec), {input},
                           [&](shards::Fingerprint& fingerprint, std::span<const RqaInput> inputs) {
                             describe_trial(fingerprint, inputs.front(), trial, windows);
                           });
  trial.input = call.inputs().front();
  // The signal needed no spreading, and further surrogates are treated as the stored ones were.
  if (call.run() != nullptr && call.run()->is_earlier()) {
    const auto is_plain = [](const RqaResult& window) {
      return recurrence::recorded_ties(window).is_plain();
    };
    if (!std::ranges::all_of(trial.observed, is_plain)) recurrence::refuse_included_ties();
    trial.plot.ties = Ties::include;
  }
  std::optional<NullSampler> sampler;
  if (call.run() == nullptr) sampler.emplace(call.stream(), trial, spec.count);
  const NullPart all = sampler ? sampler->run(0, spec.count) : shared_surrogates(*call.run(), trial);
  if (may_be_rough(spec.surrogates.method) && !replaces_labels(input, plot)) {
    if (!sampler) sampler.emplace(call.stream(), trial, spec.count);
    for (Caution& caution : roughness_cautions(*sampler, trial)) cautions.push_back(std::move(caution));
  }
  call.finish();
  call.complete(trial.observed);
  for (RqaResult& window : trial.observed) {
    const Timings& rest = window.seconds;
    window.seconds = {for_signal.compile + rest.compile, for_signal.transfer + rest.transfer,
                      for_signal.kernel + rest.kernel, for_signal.compute + rest.compute};
  }
  return trial.results(all);
}

std::vector<SignificanceResult> run_trial(const Context& context, const RqaInput& given,
                                          const RqaSpec& options, const std::optional<Windows>& windows,
                                          SignificanceSpec spec) {
  validate(spec);
  const SettledPlot settled = settle(context, given, options, {.windows = windows});
  const RqaInput& input = settled.input;
  if (input.notes.matrix) throw OptionError("a precomputed matrix has no surrogates: give the series itself");
  if (options.profile_only) throw OptionError(mention("profile_only") + " leaves no measures to test");
  if (options.estimate)
    throw OptionError(mention("estimate") + " is no option of a test, which counts all cells");
  if (options.confidence)
    throw OptionError(mention("confidence") + " is no option of a test, which has " + mention("alpha"));
  if (std::optional<RqaSpec>& twins = spec.surrogates.twins) {
    const Series replaced =
        input.joint.empty() ? input.cross.value_or(input.series) : input.joint.front().series;
    twins = settle(context, replaced, *twins).spec;
  }
  SurrogateMethod& method = spec.surrogates.method;
  const bool was_automatic = method == SurrogateMethod::automatic;
  const bool has_partner = input.cross || !input.joint.empty();
  const Match match = replaces_labels(input, settled.spec) ? Match::category : Match::distance;
  method = was_automatic && has_partner ? SurrogateMethod::shift : method_for(method, match);
  if (method == SurrogateMethod::shift && !has_partner)
    throw OptionError(mention("method", "shift") + " needs " + mention("cross") + " or " + mention("joint"));

  const bool has_peak = method == SurrogateMethod::shift && input.cross;
  const bool tests_lags = has_peak && !windows;
  const RqaSpec plot = has_peak ? with_lag_profile(settled.spec, input, windows) : settled.spec;
  std::vector<Caution> cautions = cautions_for(method, match);
  std::vector<SignificanceResult> results;
  try {
    results = tests_lags ? std::vector{test_lags(context, input, plot, spec)}
                         : compare_with_surrogates(context, input, plot, windows, spec, cautions);
  } catch (const CheckpointError& error) {
    if (!was_automatic) throw;
    throw CheckpointError(error.message() + ". The default method was " + mention("method", "iaaft") +
                          " in earlier releases");
  }
  for (Caution& caution : count_cautions(results.front().spec)) cautions.push_back(std::move(caution));
  for (SignificanceResult& result : results) {
    std::vector<Caution>& own = result.observed.cautions;
    if (method == SurrogateMethod::shift && !windows) std::erase_if(own, recurrence::is_about_lines);
    own.insert(own.end(), cautions.begin(), cautions.end());
  }
  return results;
}

// Why a measure's surrogates tell nothing; empty if they do.
std::string_view reason_not_to_test(const Measure& measure, const RqaResult& result, SurrogateMethod method) {
  if (measure.name == "peak_lag" || measure.name == "K2from" || measure.name == "K2to")
    return "it only tells where another measure was found";
  const bool is_rate = measure.name == "RR" || measure.name == "degree";
  const bool meets_rate = result.spec.rate && !recurrence::recorded_ties(result).takes_equal_values;
  if (result.joint_specs.empty())
    return is_rate && (meets_rate || result.spec.neighbours) ? "the rate or the neighbours have fixed it"
                                                             : "";
  const bool is_cut = method == SurrogateMethod::shift && !result.start && !is_rate;
  return is_cut ? "a shift cuts the lines of a whole plot" : "";
}

}  // namespace

Trial::Trial(const Context& context, RqaInput own_input, const RqaSpec& own_plot,
             const std::optional<Windows>& windows, const SignificanceSpec& own_spec)
    : input(std::move(own_input)), plot(own_plot), spec(own_spec) {
  // Single precision would depend on which surrogates share a batch.
  plot.precision = Precision::exact;
  // A window has ten measures or more, and each keeps its surrogates' values in a tally and in its test.
  const std::size_t bytes_for_test =
      sizeof(MeasureTest) + 2 * sizeof(double) * std::min(spec.count, kept_surrogates(SIZE_MAX));
  check_results_fit(input, plot, {.windows = windows},
                    static_cast<double>(sizeof(SignificanceResult) + 10 * bytes_for_test));
  observed = rqa_sweep(context, input, plot, {.windows = windows});
  for (const RqaResult& window : observed) {
    for (const Measure& measure : tested_measures(window, has_peak())) values.push_back(measure.value);
  }
  const std::size_t kept = std::min(spec.count, kept_surrogates(values.size()));
  if (values.size() > max_null_values / kept) {
    throw OptionError(fmt::format("{} windows are past the limit of {} for {} surrogates: take a longer ",
                                  observed.size(), max_null_values / kept / (values.size() / observed.size()),
                                  spec.count) +
                      mention("step"));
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
    for (const Measure& measure : tested_measures(window, has_peak())) {
      MeasureTest& test = found.back().measures.emplace_back(test_of(measure, all, place++, spec));
      if (measure.name == peak_name) test.lag = peak_lag(window);
      const std::string_view reason = reason_not_to_test(measure, window, spec.surrogates.method);
      if (reason.empty()) continue;
      test.p = test.z = test.low = test.high = base::not_a_number;
      if (test.undefined_reason.empty()) test.undefined_reason = reason;
    }
  }
  correct_together(found);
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
