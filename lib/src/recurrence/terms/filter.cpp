#include "recurrence/terms/filter.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::recurrence {
namespace {

constexpr double float32_epsilon = 0x1p-24;

}  // namespace

double norm_of_ones(const Embedding& embedding) {
  const auto components = static_cast<double>(embedding.components());
  if (embedding.metric == Metric::euclidean) return std::sqrt(components);
  return embedding.metric == Metric::manhattan ? components : 1;
}

Filter::Filter(const Job& job, const Embedding& embedding, std::span<const series::ValueRange> ranges,
               double untrusted)
    : squares_(embedding.metric == Metric::euclidean),
      whole_keys_(!job.float32_arithmetic),
      untrusted_(untrusted),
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

  // A float32 sample is within half an epsilon of the truth, and so a difference within one.
  const auto components = static_cast<double>(embedding.components());
  const double underflow_of_squares = squares_ ? (job.float32_arithmetic ? 0x1p-74 : 0x1p-537) * scale_ : 0;
  absolute_error_ = norm_of_ones(embedding) * (1.01 * float32_epsilon + underflow_of_squares);
  // The rounding of the filter's arithmetic, and as much again for that of the exact distance.
  relative_error_ = (2 * components + 20) * float32_epsilon;
  // The samples tell nothing of a matrix's distances.
  const bool may_overflow = widest > (job.float32_arithmetic ? 0x1p50 : 0x1p490);
  if (job.matrix || may_overflow || absolute_error_ > 1) untrusted_ = 0;
}

double Filter::scaled(double distance) const { return std::min(distance * scale_, beyond_all_); }

Filter::Doubt Filter::doubt(double least_distance, double greatest_distance) const {
  if (std::isfinite(untrusted_) && greatest_distance >= untrusted_) return {-base::infinity, base::infinity};
  const double low = (scaled(least_distance) - absolute_error_) * (1 - relative_error_);
  const double high = key_of((scaled(greatest_distance) + absolute_error_) * (1 + relative_error_));
  return {low > 0 ? key_of(low) : -high, high};
}

// Whole numbers put many cells exactly on a threshold. But their keys are whole too, so any distance between
// the last key inside and the next decides alike, and one halfway is mostly beyond doubt.
double Filter::edge_of(const Limit& limit) const {
  if (!whole_keys_ || !limit.treats_ties_alike() || key_of(limit.distance) > 0x1p40) return limit.distance;
  const auto distance_of = [&](double key) { return squares_ ? std::sqrt(key) : key; };
  double key = std::floor(key_of(limit.distance)) + 1;
  while (key >= 0 && !limit.holds(distance_of(key), 0)) key -= 1;
  return key < 0 ? limit.distance : distance_of(key + 0.5);
}

Filter::Doubt Filter::doubt(const Limit& limit) const {
  const double edge = edge_of(limit);
  return doubt(edge, edge);
}

}  // namespace clrecur::recurrence
