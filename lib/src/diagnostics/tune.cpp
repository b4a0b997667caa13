#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/arithmetic.hpp"
#include "base/clock.hpp"
#include "clrecur/diagnostics.hpp"
#include "clrecur/error.hpp"
#include "diagnostics/search.hpp"
#include "recurrence/device/tuning_file.hpp"

namespace clrecur {
namespace diagnostics {
namespace {

using recurrence::Tuning;

constexpr double trial_seconds = 0.04;
constexpr double max_tune_seconds = 3600;

class Trials {
 public:
  Trials(runtime::Stream& stream, const Tuning& start, std::size_t samples)
      : stream_(stream), timed_{roessler_workload(samples), noise_workload(samples)} {
    runtime::Stream host{Context("host")};
    tied_answer_ = count_lines(host, tied_, start);
    if (!passes_tied(start, LineKinds::both)) {
      throw DeviceError(
          fmt::format("{} gives wrong answers even with the built-in kernels: run 'clrecur selftest'",
                      stream.device().name));
    }
    for (const Workload& workload : timed_) answers_.push_back(count_lines(stream, workload, start));
  }

  bool is_right(const Tuning& tuning, LineKinds kinds) {
    if (!passes_tied(tuning, kinds)) return false;
    if (is_hopeless(tuning, kinds)) return true;
    for (std::size_t place = 0; place < timed_.size(); ++place) {
      if (!agree(count_lines(stream_, timed_[place], tuning, kinds), answers_[place], kinds)) return false;
    }
    return true;
  }

  // They take turns, so that a change in the machine's load reaches both.
  double relative_time(const Tuning& tuning, const Tuning& best, LineKinds kinds) {
    if (is_hopeless(tuning, kinds))
      return seconds_on(probe_, tuning, kinds) / seconds_on(probe_, best, kinds);
    double own = base::infinity;
    double other = base::infinity;
    for (int turn = 0; turn < 3 && (turn == 0 || own < 1.1 * other); ++turn) {
      other = std::min(other, seconds(best, kinds));
      own = std::min(own, seconds(tuning, kinds));
    }
    return own / other;
  }

  double seconds(const Tuning& tuning, LineKinds kinds) {
    double sum = 0;
    for (const Workload& workload : timed_) sum += seconds_on(workload, tuning, kinds);
    return sum;
  }

 private:
  static bool agree(const Histograms& found, const Histograms& expected, LineKinds kinds) {
    return (kinds == LineKinds::verticals || found[0] == expected[0]) &&
           (kinds == LineKinds::diagonals || found[1] == expected[1]);
  }

  double seconds_on(const Workload& workload, const Tuning& tuning, LineKinds kinds) {
    return seconds_of([&] { count_lines(stream_, workload, tuning, kinds); });
  }

  // Some variants are a hundred times slower, as images are on a CPU. A short signal tells in time.
  bool is_hopeless(const Tuning& tuning, LineKinds kinds) {
    return seconds_on(probe_, tuning, kinds) > trial_seconds &&
           seconds_on(probe_, tuning, kinds) > trial_seconds;
  }

  // In short launches, so that runs are carried from one to the next; and verticals by both of their kernels.
  bool passes_tied(Tuning tuning, LineKinds kinds) {
    tuning.max_steps = std::min<std::size_t>(tuning.max_steps, 416);
    if (kinds == LineKinds::both && !agree(count_lines(stream_, tied_, tuning), tied_answer_, kinds))
      return false;
    tuning.min_cluster_rows = 1;
    return agree(count_lines(stream_, tied_, tuning, kinds), tied_answer_, kinds);
  }

  runtime::Stream& stream_;
  Workload tied_ = tied_workload(1111);
  Histograms tied_answer_;
  std::vector<Workload> timed_;
  std::vector<Histograms> answers_;
  Workload probe_ = noise_workload(std::max<std::size_t>(timed_.front().signal.size() / 4, 100));
};

}  // namespace
}  // namespace diagnostics

TuneResult tune(const Context& context, const TuneSpec& spec) {
  using namespace diagnostics;
  if (!(spec.seconds > 0 && spec.seconds <= max_tune_seconds))
    throw OptionError(mention("seconds") + fmt::format(" must be above 0 and at most {}", max_tune_seconds));
  runtime::Stream own(context);
  if (own.is_host()) throw OptionError("the host has no kernels to tune: choose an OpenCL device");
  if (spec.store) recurrence::check_tuning_can_be_stored(own);
  const auto began = std::chrono::steady_clock::now();
  const auto share_of_time = [&] { return base::seconds_since(began) / spec.seconds; };

  // The losers stay out of the disk cache, which on PoCL also halves their build time.
  runtime::Stream stream(Context::adopt(context.queue(), {.cache_dir = ""}));
  const Tuning start = recurrence::default_tuning(stream.device(), InputPath::automatic);
  TuneResult result{.samples = samples_that_take(trial_seconds, stream, start)};
  Trials trials(stream, start, result.samples);
  const Examiner examiner{
      [&](const Tuning& tuning, LineKinds kinds) { return trials.is_right(tuning, kinds); },
      [&](const Tuning& tuning, const Tuning& best, LineKinds kinds) {
        return trials.relative_time(tuning, best, kinds);
      }};
  Tuning winner = search_tuning(start, stream.device(), examiner, [&](const TuneVariant& variant) {
    result.variants.push_back(variant);
    if (spec.on_variant) spec.on_variant(variant);
    own.progress("tuning", share_of_time());
    return share_of_time() < 1;
  });

  result.default_seconds = result.tuned_seconds = base::infinity;
  for (int turn = 0; turn < 5; ++turn) {
    result.default_seconds = std::min(result.default_seconds, trials.seconds(start, LineKinds::both));
    result.tuned_seconds = std::min(result.tuned_seconds, trials.seconds(winner, LineKinds::both));
  }
  if (winner == start || result.tuned_seconds >= result.default_seconds) {
    winner = start;
    result.tuned_seconds = result.default_seconds;
  }
  for (const recurrence::Knob& knob : recurrence::tuning_knobs())
    result.settings.push_back({std::string(knob.name), knob.text(winner)});
  if (spec.store) {
    recurrence::store_tuning(own, winner);
    result.file = recurrence::tuning_path(own);
  }
  return result;
}

}  // namespace clrecur
