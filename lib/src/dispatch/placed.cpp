#include "dispatch/placed.hpp"

#include "base/clock.hpp"
#include "dispatch/placement/explain.hpp"
#include "dispatch/placement/placer.hpp"
#include "dispatch/shards/team.hpp"
#include "runtime/program_counts.hpp"

namespace clrecur::placement {

Context Placed::host_side(const Context& context) {
  return context.placer_ ? Context(context.placer_->host()).with_progress(context.progress_) : context;
}

Context Placed::device_side(const Context& context) {
  return context.placer_ ? Context(context.placer_->device()).with_progress(context.progress_) : context;
}

bool Placed::prefers_upload(const Context& context, std::size_t bytes) {
  return context.placer_ ? context.placer_->prefers_upload(bytes) : !context.is_host();
}

void Placed::values_arrived(const Context& context, std::size_t bytes, bool on_host, double seconds) {
  if (context.placer_) context.placer_->learn_arrival(bytes, on_host, seconds);
}

Placed::Placed(const Context& context, const Job& job)
    : placer_(context.placer_),
      decision_(placer_ ? placer_->decide(job) : Decision{job}),
      side_(decision_.on_host ? host_side(context) : device_side(context)) {
  restart();
}

void Placed::restart() {
  measurement_ = {.programs_built = -runtime::program_counts().built,
                  .programs_loaded = -runtime::program_counts().loaded};
  began_ = Clock::now();
}

void Placed::inputs_arrived() { measurement_.transfer_seconds = base::seconds_since(began_); }

void Placed::done() {
  if (!placer_) return;
  Measurement measurement = measurement_;
  measurement.seconds = base::seconds_since(began_);
  measurement.programs_built += runtime::program_counts().built;
  measurement.programs_loaded += runtime::program_counts().loaded;
  placer_->learn(decision_, measurement);
}

Placement Placed::placement() const {
  return placer_ ? placer_->describe(decision_)
                 : shards::with_team(explain_forced(decision_.job.kind, side_.device()), side_);
}

}  // namespace clrecur::placement
