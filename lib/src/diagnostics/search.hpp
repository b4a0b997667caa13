#pragma once

#include <functional>

#include "clrecur/diagnostics.hpp"
#include "diagnostics/workloads.hpp"
#include "recurrence/device/tuning.hpp"

namespace clrecur::diagnostics {

/// What a search asks of a device. Either may throw DeviceError.
struct Examiner {
  /// Whether the tuning gives the right histograms of these kinds.
  std::function<bool(const recurrence::Tuning&, LineKinds)> is_right;
  /// Its time for them over that of `best`, both taken now.
  std::function<double(const recurrence::Tuning& tuning, const recurrence::Tuning& best, LineKinds)>
      relative_time;
};

/// Moves one knob at a time to the values next to its own, and on in that direction while it gains. It ends
/// when a round over all knobs gains nothing, or `go_on` returns false.
recurrence::Tuning search_tuning(recurrence::Tuning best, const DeviceInfo& device, const Examiner& examiner,
                                 const std::function<bool(const TuneVariant&)>& go_on);

}  // namespace clrecur::diagnostics
