#include "dispatch/placement/pace.hpp"

namespace clrecur::placement {
namespace {

// A stage's first launches say little of its speed.
constexpr double least_watched_seconds = 0.5;
constexpr double far_slower = 4;

}  // namespace

std::optional<double> Pace::overrun(const Progress& progress, double seconds) {
  if (progress.stage != stage_ || progress.fraction < fraction_) {
    stage_ = progress.stage;
    first_fraction_ = progress.fraction;
    first_seconds_ = seconds;
  }
  fraction_ = progress.fraction;
  const double watched = seconds - first_seconds_;
  if (watched < least_watched_seconds || fraction_ <= first_fraction_) return std::nullopt;
  const double left = watched * (1 - fraction_) / (fraction_ - first_fraction_);
  if (left <= host_seconds_ || seconds + left <= far_slower * device_seconds_) return std::nullopt;
  return seconds + left;
}

}  // namespace clrecur::placement
