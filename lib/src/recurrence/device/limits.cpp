#include "recurrence/device/limits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clrecur::recurrence {
namespace {

// Kernels doubt the keys that are mapped into (-2, 2). The rest of that range absorbs the rounding of gain
// and bias, which moves a mapped key by under 0.1: a doubt is never narrower than 20 epsilons of its centre.
constexpr double mapped_doubt = 1.75;

}  // namespace

layout::Limit device_limit(const Limit& limit, const Filter::Doubt& doubt) {
  if (std::isinf(doubt.high)) return {limit.distance, 0, 0, 0, limit.tie_end};
  const auto gain = static_cast<float>(2 * mapped_doubt / (doubt.high - doubt.low));
  return {limit.distance, gain, static_cast<float>(-(doubt.low + doubt.high) / 2 * gain), 0, limit.tie_end};
}

layout::Limit device_limit(const Limit& limit, const Filter& filter, bool exact) {
  if (exact) {
    const Filter::Doubt own = filter.doubt(limit);
    if (std::isinf(own.high)) return device_limit(limit, own);
    // The next lower gain that a scaling of the samples gives without rounding.
    const double most = 2 * mapped_doubt / (own.high - own.low);
    const double scale = std::ldexp(1.0, std::ilogb(filter.squares() ? std::sqrt(most) : most));
    return {limit.distance, static_cast<float>(filter.key_of(scale)),
            static_cast<float>(-(own.low + own.high) / 2 * filter.key_of(scale)), static_cast<float>(scale),
            limit.tie_end};
  }
  auto key = static_cast<float>(filter.edge_key(limit));
  if (limit.tie_end != 0) {
    key = std::max(std::nextafter(key, std::numeric_limits<float>::max()), std::numeric_limits<float>::min());
  }
  return {limit.distance, 1, -key, 1, limit.tie_end};
}

}  // namespace clrecur::recurrence
