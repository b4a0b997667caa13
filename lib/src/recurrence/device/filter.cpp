#include "recurrence/device/filter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clrecur::recurrence {
namespace {

constexpr double float32_epsilon = 0x1p-24;

// Kernels doubt the keys that are mapped into (-2, 2). The rest of that range absorbs the rounding of gain
// and bias, which moves a mapped key by under 0.1: a doubt is never narrower than 20 epsilons of its centre.
constexpr double mapped_doubt = 1.75;

}  // namespace

Filter::Filter(const Job& job, const Embedding& embedding, std::span<const series::ValueRange> ranges)
    : exact_(job.exact),
      squares_(embedding.metric == Metric::euclidean),
      whole_keys_(!job.float32_arithmetic),
      beyond_all_(4 * static_cast<double>(embedding.components())) {
  double widest = 0;
  for (const series::ValueRange& range : ranges) {
    // The rounded centre may be off the middle.
    if (!range.empty())
      widest = std::max({widest, range.greatest - range.centre(), range.centre() - range.least});
    whole_keys_ = whole_keys_ && range.whole_numbers;
  }
  if (widest > 0) scale_ = std::ldexp(1.0, -std::ilogb(std::max(widest, 0x1p-1000)) - 1);
  for (const series::ValueRange& range : ranges) maps_.push_back({range.centre(), scale_});
  may_overflow_ = widest > (job.float32_arithmetic ? 0x1p50 : 0x1p490);

  // A float32 sample is within half an epsilon of the truth, and so a difference within one.
  const auto components = static_cast<double>(embedding.components());
  const double norm_of_ones = squares_                                ? std::sqrt(components)
                              : embedding.metric == Metric::manhattan ? components
                                                                      : 1;
  const double underflow_of_squares = squares_ ? (job.float32_arithmetic ? 0x1p-74 : 0x1p-537) * scale_ : 0;
  absolute_error_ = norm_of_ones * (1.01 * float32_epsilon + underflow_of_squares);
  // The rounding of the filter's arithmetic, and as much again for that of the exact distance.
  relative_error_ = (2 * components + 20) * float32_epsilon;
}

double Filter::scaled(double distance) const { return std::min(distance * scale_, beyond_all_); }

Filter::Doubt Filter::doubt(double least_distance, double greatest_distance) const {
  if (may_overflow_ || absolute_error_ > 1) return {-base::infinity, base::infinity};
  const double low = (scaled(least_distance) - absolute_error_) * (1 - relative_error_);
  const double high = key_of((scaled(greatest_distance) + absolute_error_) * (1 + relative_error_));
  return {low > 0 ? key_of(low) : -high, high};
}

// Whole numbers put many cells exactly on a threshold. But their keys are whole too, so any distance between
// the last key inside and the next decides alike, and one halfway is mostly beyond doubt.
double Filter::edge_of(const Limit& limit) const {
  const bool ties_alike = limit.tie_end == 0 || limit.tie_end == Limit::radius(0, true).tie_end;
  if (!whole_keys_ || !ties_alike || key_of(limit.distance) > 0x1p40) return limit.distance;
  const auto distance_of = [&](double key) { return squares_ ? std::sqrt(key) : key; };
  double key = std::floor(key_of(limit.distance)) + 1;
  while (key >= 0 && !limit.holds(distance_of(key), 0)) key -= 1;
  return key < 0 ? limit.distance : distance_of(key + 0.5);
}

Filter::Doubt Filter::doubt(const Limit& limit) const {
  const double edge = edge_of(limit);
  return doubt(edge, edge);
}

layout::Limit Filter::device_limit(const Limit& limit, const Doubt& doubt) {
  if (std::isinf(doubt.high)) return {limit.distance, limit.tie_end, 0, 0};
  const auto gain = static_cast<float>(2 * mapped_doubt / (doubt.high - doubt.low));
  return {limit.distance, limit.tie_end, gain, static_cast<float>(-(doubt.low + doubt.high) / 2 * gain)};
}

layout::Limit Filter::device_limit(const Limit& limit) const {
  if (exact_) {
    const Doubt own = doubt(limit);
    if (std::isinf(own.high)) return device_limit(limit, own);
    // The next lower gain that a scaling of the samples gives without rounding.
    const double most = 2 * mapped_doubt / (own.high - own.low);
    const double scale = std::ldexp(1.0, std::ilogb(squares_ ? std::sqrt(most) : most));
    return {limit.distance, limit.tie_end, static_cast<float>(key_of(scale)),
            static_cast<float>(-(own.low + own.high) / 2 * key_of(scale)), static_cast<float>(scale)};
  }
  auto key = static_cast<float>(key_of(scaled(edge_of(limit))));
  if (limit.tie_end != 0) {
    key = std::max(std::nextafter(key, std::numeric_limits<float>::max()), std::numeric_limits<float>::min());
  }
  return {limit.distance, limit.tie_end, 1, -key};
}

}  // namespace clrecur::recurrence
