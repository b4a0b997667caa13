#include <fmt/core.h>

#include "dispatch/placement/cost_model.hpp"

namespace clrecur::placement {
namespace {

std::string duration_text(double seconds) {
  if (seconds >= 100) return fmt::format("{:.0f} s", seconds);
  if (seconds >= 0.1) return fmt::format("{:.3g} s", seconds);
  return fmt::format("{:.3g} ms", seconds * 1e3);
}

std::string reason_text(const Decision& decision) {
  const char* const side = decision.on_host ? "the host" : "the device";
  switch (decision.reason) {
    case Reason::faster: break;
    case Reason::setup_too_long: return "the device takes longer to get ready than it would save";
    case Reason::setup_repaid: return "jobs on the host have lost as much as the device takes to get ready";
    case Reason::inputs_reused: return fmt::format("{} is faster for data that is used this often", side);
    case Reason::handed_back: return "the device began the job, but was far slower than estimated";
    case Reason::no_choice: return fmt::format("only {} can do this job on this data", side);
    case Reason::no_device: return "there is no OpenCL device";
    case Reason::forked: return "a forked process cannot use the OpenCL driver that its parent opened";
  }
  return fmt::format("{} is faster", side);
}

}  // namespace

Placement explain(const Decision& decision, const DeviceInfo& side) {
  Placement placement{
      .job = std::string(decision.work.kind), .device = side, .reason = reason_text(decision)};
  if (decision.reason == Reason::no_device || decision.reason == Reason::no_choice) return placement;
  placement.host_seconds = decision.host_seconds;
  placement.device_seconds = decision.device_seconds;
  placement.setup_seconds = decision.setup_seconds;
  placement.reason += fmt::format(" (estimates: host {}, device {}", duration_text(decision.host_seconds),
                                  duration_text(decision.device_seconds));
  if (decision.setup_seconds > 0) {
    placement.reason += fmt::format(" after {} to get ready", duration_text(decision.setup_seconds));
  }
  placement.reason += ")";
  return placement;
}

}  // namespace clrecur::placement
