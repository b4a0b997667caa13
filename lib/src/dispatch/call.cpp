#include "dispatch/call.hpp"

#include "base/clock.hpp"
#include "dispatch/several.hpp"
#include "dispatch/sides.hpp"
#include "runtime/program_counts.hpp"

namespace clrecur::dispatch {
namespace {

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

shards::Run& Call::start_run(const std::function<void(shards::Fingerprint&)>& describe) {
  return run_.emplace(context_, *stream_, describe);
}

void Call::restart() {
  measurement_ = {.programs_built = -runtime::program_counts().built,
                  .programs_loaded = -runtime::program_counts().loaded};
  began_ = std::chrono::steady_clock::now();
}

void Call::inputs_arrived() { measurement_.transfer_seconds = base::seconds_since(began_); }

void Call::finish() {
  stream_->finish();
  if (!context_.is_automatic()) return;
  placement::Measurement measurement = measurement_;
  measurement.seconds = base::seconds_since(began_);
  measurement.programs_built += runtime::program_counts().built;
  measurement.programs_loaded += runtime::program_counts().loaded;
  Sides::chooser(context_)->learn(decision_, measurement);
}

Timings Call::seconds() { return run_ ? run_->timings() : stream_->timings(); }

Placement Call::placement() const { return placement_of(context_, decision_); }

std::function<std::string()> Call::reason() const {
  // It must not keep the caller's callback.
  return [context = context_.with_progress({}), decision = decision_] {
    return placement_of(context, decision).reason;
  };
}

}  // namespace clrecur::dispatch
