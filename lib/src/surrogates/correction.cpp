#include "surrogates/correction.hpp"

#include <algorithm>
#include <cmath>

#include "surrogates/null_part.hpp"
#include "surrogates/warp.hpp"

namespace clrecur::surrogate {
namespace {

// Makes the values of different measures comparable. The signal counts as one more surrogate, which keeps the
// test exact. Quantiles keep it from widening its own band, and give each side of a skewed measure its own
// unit.
class Yardstick {
 public:
  Yardstick(const MeasureTest& test, Alternative alternative) : alternative_(alternative) {
    std::vector<double> pooled = test.null_values;
    pooled.push_back(test.value);
    pooled = sorted_present(std::move(pooled));
    if (pooled.empty()) return;
    median_ = pooled[pooled.size() / 2];
    below_ = unit_from(pooled.begin(), pooled.end());
    above_ = unit_from(pooled.rbegin(), pooled.rend());
  }

  /// NaN is the least extreme.
  [[nodiscard]] double score(double value) const {
    const double gap = value - median_;
    const double signed_score = gap == 0 ? 0 : gap / (gap > 0 ? above_ : below_);
    if (std::isnan(signed_score)) return -base::infinity;
    if (alternative_ == Alternative::two_sided) return std::abs(signed_score);
    return alternative_ == Alternative::greater ? signed_score : -signed_score;
  }

  /// Rounding must not put a value of this very score outside.
  [[nodiscard]] Band band(double score) const {
    const double wide = std::max(score, 0.0) * (1 + 1e-9);
    return {median_ - wide * below_, median_ + wide * above_};
  }

 private:
  // From the outermost value inwards. A measure that seldom leaves its median has its usual leap as the unit.
  template <class Iterator>
  [[nodiscard]] double unit_from(const Iterator& first, const Iterator& end) const {
    const std::ptrdiff_t beyond = std::find(first, end, median_) - first;
    return std::abs(first[std::min(std::max<std::ptrdiff_t>((end - first) / 20, 1), beyond / 2)] - median_);
  }

  Alternative alternative_;
  double median_ = 0;
  double below_ = 0;
  double above_ = 0;
};

}  // namespace

void correct_together(std::span<SignificanceResult> results) {
  const SignificanceSpec& spec = results.front().spec;
  std::vector<std::pair<MeasureTest*, Yardstick>> family;
  std::vector<double> extremes;
  for (SignificanceResult& result : results) {
    for (MeasureTest& test : result.measures) {
      if (std::isnan(test.low)) continue;
      const Yardstick& yardstick =
          family.emplace_back(&test, Yardstick(test, alternative_of(test, spec))).second;
      extremes.resize(test.null_values.size(), -base::infinity);
      for (std::size_t k = 0; k < extremes.size(); ++k)
        extremes[k] = std::max(extremes[k], yardstick.score(test.null_values[k]));
    }
  }
  std::ranges::sort(extremes);
  const double critical = band_of(extremes, Alternative::greater, spec.alpha).high;
  for (const auto& [test, yardstick] : family) {
    const Band band =
        std::isfinite(critical) ? yardstick.band(critical) : Band{-base::infinity, base::infinity};
    test->low_corrected = std::min(test->low, band.low);
    test->high_corrected = std::max(test->high, band.high);
    const auto as_extreme = extremes.end() - std::ranges::lower_bound(extremes, yardstick.score(test->value));
    test->p_corrected = std::max(test->p, base::ratio(1 + as_extreme, 1 + extremes.size()));
  }
}

}  // namespace clrecur::surrogate
