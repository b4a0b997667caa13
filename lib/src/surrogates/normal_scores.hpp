#pragma once

#include <vector>

namespace clrecur::surrogate {

/// The rising function, straight between some quantiles, that gives samples a normal distribution. It fits
/// any distribution, but its kinks would show in a smooth signal.
class NormalScores {
 public:
  /// `sorted` has variance 1, and each value stands for those within half a `step` of it.
  NormalScores(const std::vector<double>& sorted, double step);

  [[nodiscard]] double at(double x) const;
  [[nodiscard]] double inverse(double score) const;

 private:
  std::vector<double> quantiles_;
  std::vector<double> scores_;
};

}  // namespace clrecur::surrogate
