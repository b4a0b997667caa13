#pragma once

#include <optional>
#include <string>

#include "clrecur/context.hpp"
#include "dispatch/placement/cost_model.hpp"

namespace clrecur::placement {

/// Follows the progress of a job on the device, to tell when the host had better take it over.
class Pace {
 public:
  explicit Pace(const Decision& decision)
      : host_seconds_(decision.host_seconds), device_seconds_(decision.device_seconds) {}

  /// `seconds` are those of computing so far. If the device is to give up, returns about how long the job
  /// would take there.
  std::optional<double> overrun(const Progress& progress, double seconds);

 private:
  double host_seconds_;
  double device_seconds_;
  std::string stage_;
  double fraction_ = 0;
  // Of the stage's first report.
  double first_fraction_ = 0;
  double first_seconds_ = 0;
};

}  // namespace clrecur::placement
