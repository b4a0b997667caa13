#include "dispatch/call.hpp"

#include <exception>

#include "base/clock.hpp"
#include "dispatch/placement/pace.hpp"
#include "dispatch/several.hpp"
#include "dispatch/sides.hpp"
#include "runtime/program_counts.hpp"

namespace clrecur::dispatch {
namespace {

// Stops a job on the device.
struct TooSlow : std::exception {
  explicit TooSlow(double whole_seconds) : seconds(whole_seconds) {}
  double seconds;
};

Placement placement_of(const Context& context, const placement::Decision& decision) {
  const auto& chooser = Sides::chooser(context);
  return chooser ? chooser->describe(decision) : forced_placement(context, decision.work.kind);
}

}  // namespace

Call::Call(const Context& context, const placement::Work& work) : context_(context) { choose_side(work); }

void Call::choose_side(const placement::Work& work) {
  const auto& chooser = Sides::chooser(context_);
  decision_ = chooser ? chooser->decide(work) : placement::Decision{work};
  stream_.emplace(decision_.on_host ? Sides::host(context_) : Sides::device(context_));
  restart();
}

void Call::keep_off_device() {
  placement::Work work = decision_.work;
  work.only = placement::Side::host;
  choose_side(work);
}

void Call::run_or_hand_back(const std::function<void(runtime::Stream&)>& job,
                            const std::function<void()>& release) {
  const auto& chooser = Sides::chooser(context_);
  if (!chooser || on_host() || decision_.work.only || run_) return job(*stream_);
  stream_->watch([this, pace = placement::Pace(decision_)](const Progress& progress, double seconds) mutable {
    if (const std::optional<double> whole = pace.overrun(progress, seconds - seconds_aside_))
      throw TooSlow(*whole);
  });
  try {
    job(*stream_);
    stream_->watch({});
    return;
  } catch (const TooSlow& overrun) {
    chooser->learn(decision_, {.seconds = overrun.seconds});
  } catch (...) {
    stream_->watch({});
    throw;
  }
  release();
  decision_.on_host = true;
  decision_.reason = placement::Reason::handed_back;
  chooser->overrule(decision_);
  stream_.emplace(Sides::host(context_));
  restart();
  job(*stream_);
}

shards::Run& Call::start_run(const std::function<void(shards::Fingerprint&)>& describe) {
  return run_.emplace(context_, *stream_, describe);
}

void Call::restart() {
  measurement_ = {.programs_built = -runtime::program_counts().built,
                  .programs_loaded = -runtime::program_counts().loaded};
  began_ = std::chrono::steady_clock::now();
  seconds_aside_ = 0;
}

void Call::inputs_arrived() { measurement_.transfer_seconds = base::seconds_since(began_); }

void Call::aside(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  seconds_aside_ += base::seconds_since(start);
}

void Call::finish() {
  stream_->finish();
  stream_->finish_builds();
  if (!context_.is_automatic()) return;
  placement::Measurement measurement = measurement_;
  measurement.seconds = base::seconds_since(began_) - seconds_aside_;
  measurement.programs_built += runtime::program_counts().built;
  measurement.programs_loaded += runtime::program_counts().loaded;
  Sides::chooser(context_)->learn(decision_, measurement);
}

Timings Call::seconds() {
  Timings taken = run_ ? run_->timings() : stream_->timings();
  taken.compute -= seconds_aside_;
  return taken;
}

Placement Call::placement() const { return placement_of(context_, decision_); }

std::function<std::string()> Call::reason() const {
  // It must not keep the caller's callback.
  return [context = context_.with_progress({}), decision = decision_] {
    return placement_of(context, decision).reason;
  };
}

}  // namespace clrecur::dispatch
