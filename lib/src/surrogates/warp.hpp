#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace clrecur::surrogate {

/// A smooth, rising function of the sinh-arcsinh family. It ranges from a logarithm over a straight line to
/// powers, on either side.
class Warp {
 public:
  /// The centre, the logarithms of the width and of the tails' power, and the skew. All 0 is a straight line.
  using Shape = std::array<double, 4>;
  explicit Warp(const Shape& shape);

  struct Point {
    double value;
    double slope;
  };
  [[nodiscard]] Point at(double x) const;
  [[nodiscard]] double inverse(double value) const;

 private:
  double centre_;
  double width_;
  double power_;
  double skew_;
};

/// The warp after which a series of variance 1 is most likely an autoregression. Unset where the series is
/// one as it stands, even if its innovations are not Gaussian.
std::optional<Warp> fit_warp(std::span<const double> values);

struct Moments {
  double mean = 0;
  double deviation = 0;
};

/// Gives the values mean 0 and, unless they are equal, variance 1. Returns what they had. NaN stays.
Moments standardise(std::span<double> values);

/// Those that are not NaN, in rising order.
std::vector<double> sorted_present(std::vector<double> values);

}  // namespace clrecur::surrogate
