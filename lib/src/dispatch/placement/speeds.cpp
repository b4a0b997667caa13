#include "dispatch/placement/speeds.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace clrecur::placement {
namespace {

int size_class(double size) { return std::ilogb(std::max(size, 1.0)); }

/// `known` moved towards a new measurement. Other work on the machine only ever slows a job, so a shorter
/// time is believed sooner than a longer one.
double blended(double known, double measured) {
  if (measured < known / 2) return measured;
  if (measured < known) return 0.25 * known + 0.75 * measured;
  return 0.8 * known + 0.2 * std::min(measured, 2 * known);
}

}  // namespace

Corrections::Estimate Corrections::at(double size) const {
  if (by_size.empty()) return {};
  const int wanted = size_class(size);
  auto nearest = by_size.lower_bound(wanted);
  if (nearest == by_size.end() ||
      (nearest != by_size.begin() && wanted - std::prev(nearest)->first < nearest->first - wanted)) {
    --nearest;
  }
  const int distance = std::abs(nearest->first - wanted);
  return {nearest->second.factor, distance <= 1, distance == 0 ? nearest->second.runs : 0,
          std::ldexp(1.0, nearest->first - wanted)};
}

void Corrections::learn(double size, double factor) {
  Entry& entry = by_size.try_emplace(size_class(size), Entry{factor}).first->second;
  // A first run pays for cold caches and fresh pages.
  entry.factor = entry.runs == 1 ? std::min(entry.factor, factor) : blended(entry.factor, factor);
  entry.runs = std::min(entry.runs + 1, 1000);
}

}  // namespace clrecur::placement
