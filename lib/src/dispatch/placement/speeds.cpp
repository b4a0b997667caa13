#include "dispatch/placement/speeds.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::placement {
namespace {

int size_class(double size) { return std::ilogb(std::max(size, 1.0)); }

// Other work on the machine only ever slows a job. So a shorter time is believed at once, and a longer one
// raises an estimate by at most this factor, unless the next job confirms it.
constexpr double most_rise = 1.5;

}  // namespace

std::optional<double> Corrections::at(double size) const {
  const int wanted = size_class(size);
  for (const int step : {0, 1, -1, 2, -2}) {
    if (const auto found = by_size.find(wanted + step); found != by_size.end())
      return std::max(found->second.factor, found->second.confirmed);
  }
  return std::nullopt;
}

void Corrections::learn(double size, double expected, double measured) {
  Entry& entry = by_size.try_emplace(size_class(size), Entry{expected}).first->second;
  entry = {std::min(measured, most_rise * entry.factor), measured, std::min(measured, entry.latest)};
}

}  // namespace clrecur::placement
