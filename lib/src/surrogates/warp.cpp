#include "surrogates/warp.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "surrogates/lattice.hpp"

namespace clrecur::surrogate {
namespace {

using Shape = Warp::Shape;

// Akaike's price of a shape.
constexpr double shape_cost = 4;
constexpr std::size_t most_warp_stages = 12;

// Stretches from all over a long series, with a missing value after each.
std::vector<double> excerpts_of(std::span<const double> values, std::size_t each) {
  constexpr std::size_t stretches = 16;
  if (values.size() <= stretches * each) return {values.begin(), values.end()};
  std::vector<double> excerpts;
  for (std::size_t k = 0; k < stretches; ++k) {
    const std::span stretch = values.subspan(k * (values.size() - each) / (stretches - 1), each);
    excerpts.insert(excerpts.end(), stretch.begin(), stretch.end());
    excerpts.push_back(base::not_a_number);
  }
  return excerpts;
}

// Vasicek's estimate from the spacings of the values, at variance 1 and but for a constant.
double entropy_of(std::vector<double> values) {
  standardise(values);
  values = sorted_present(std::move(values));
  const auto apart = static_cast<std::size_t>(std::sqrt(static_cast<double>(values.size())) / 2) + 1;
  double sum = 0;
  for (std::size_t i = apart; i < values.size(); ++i) sum += std::log(values[i] - values[i - apart] + 1e-9);
  return values.size() > apart ? sum / static_cast<double>(values.size() - apart) : 0;
}

struct WarpLikelihood {
  std::vector<double> values;
  std::size_t stages;

  /// With Gaussian innovations, or with `any_innovations`.
  double operator()(const Shape& shape, bool any_innovations = false) const {
    const Warp warp(shape);
    std::vector<double> warped = values;
    double sum = 0;
    double present = 0;
    for (double& value : warped) {
      if (std::isnan(value)) continue;
      const Warp::Point point = warp.at(value);
      value = point.value;
      sum += std::log(point.slope);
      ++present;
    }
    sum -= present * std::log(standardise(warped).deviation);
    Lattice lattice = fit_lattice(warped, 1, stages);
    sum += lattice.gain - (any_innovations ? present * entropy_of(std::move(lattice.residuals)) : 0);
    return std::isfinite(sum) ? sum : -base::infinity;
  }
};

// Whether parabolas through small changes of the skew and of the tails promise what a shape costs.
bool promises_gain(const WarpLikelihood& likelihood) {
  constexpr double change = 0.01;
  const double straight = likelihood({});
  double promised = 0;
  for (const std::size_t axis : {2, 3}) {
    Shape shape{};
    shape[axis] = change;
    const double above = likelihood(shape) - straight;
    shape[axis] = -change;
    const double below = likelihood(shape) - straight;
    if (above + below >= 0) return true;
    promised -= (above - below) * (above - below) / (8 * (above + below));
  }
  return promised > shape_cost / 2;
}

// Nelder and Mead's simplex.
Shape most_likely(const WarpLikelihood& likelihood, const Shape& start, double reach,
                  std::size_t most_rounds) {
  const Shape first_steps{0.3 * reach * std::exp(std::min(start[1], 0.0)), reach, reach, 0.4 * reach};
  constexpr double close_enough = 0.1;
  using Corner = std::pair<double, Shape>;
  std::array<Corner, 5> corners;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    Shape shape = start;
    if (k > 0) shape[k - 1] += first_steps[k - 1];
    corners[k] = {likelihood(shape), shape};
  }
  const auto between = [&](const Shape& from, const Shape& to, double share) {
    Shape shape;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      shape[axis] = std::lerp(from[axis], to[axis], share);
    return Corner{likelihood(shape), shape};
  };
  for (std::size_t round = 0;; ++round) {
    std::ranges::sort(corners, std::greater());
    Corner& worst = corners.back();
    if (round == most_rounds || corners[0].first - worst.first < close_enough) return corners[0].second;
    Shape centre{};
    for (const Corner& corner : std::span(corners).first(4)) {
      for (std::size_t axis = 0; axis < centre.size(); ++axis) centre[axis] += corner.second[axis] / 4;
    }
    if (const Corner mirrored = between(centre, worst.second, -1); mirrored > corners[0]) {
      worst = std::max(mirrored, between(centre, worst.second, -2));
    } else if (mirrored > corners[3]) {
      worst = mirrored;
    } else if (const Corner closer = between(centre, worst.second, 0.5); closer > worst) {
      worst = closer;
    } else {
      for (Corner& corner : std::span(corners).subspan(1))
        corner = between(corners[0].second, corner.second, 0.5);
    }
  }
}

}  // namespace

Warp::Warp(const Shape& shape)
    : centre_(shape[0]),
      width_(std::exp(std::clamp(shape[1], -20.0, 5.0))),
      power_(std::exp(std::clamp(shape[2], -5.0, 2.0))),
      skew_(std::clamp(shape[3], -5.0, 5.0)) {}

Warp::Point Warp::at(double x) const {
  const double offset = (x - centre_) / width_;
  const double root = std::sqrt(1 + offset * offset);
  const double rising = std::exp(power_ * std::copysign(std::log(std::abs(offset) + root), offset) - skew_);
  return {(rising - 1 / rising) / 2, (rising + 1 / rising) / 2 * power_ / (root * width_)};
}

double Warp::inverse(double value) const {
  return centre_ + width_ * std::sinh((std::asinh(value) + skew_) / power_);
}

std::optional<Warp> fit_warp(std::span<const double> values) {
  constexpr std::size_t fewest_values = 32;
  WarpLikelihood likelihood{excerpts_of(values, 1024)};
  const std::vector<double> sorted = sorted_present(likelihood.values);
  if (sorted.size() < fewest_values || sorted.front() == sorted.back()) return std::nullopt;
  likelihood.stages = std::min(best_lattice(likelihood.values).stages, most_warp_stages);

  // A straight line, logarithms from either end, heavy tails and light ones.
  const double median = sorted[sorted.size() / 2];
  const Shape starts[] = {
      {}, {sorted.front(), -4, -3, 0}, {sorted.back(), -4, -3, 0}, {median, -1, -3, 0}, {median, 0, 0.5, 0}};
  const Shape start = std::ranges::max(starts, {}, [&](const Shape& shape) { return likelihood(shape); });
  if (start == Shape{} && !promises_gain(likelihood)) return std::nullopt;
  // Fewer samples lead most of the way.
  const WarpLikelihood rough{excerpts_of(values, 128), likelihood.stages};
  const Shape near = most_likely(rough, start, 0.7, 150);
  const Shape shape =
      rough.values.size() == likelihood.values.size()
          ? near
          : most_likely(likelihood, likelihood(near) > likelihood(start) ? near : start, 0.1, 20);
  for (const bool any_innovations : {false, true}) {
    if (likelihood(shape, any_innovations) <= likelihood({}, any_innovations) + shape_cost)
      return std::nullopt;
  }
  return Warp(shape);
}

Moments standardise(std::span<double> values) {
  double present = 0;
  double sum = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++present;
  }
  Moments moments{sum / std::max(present, 1.0)};
  double squares = 0;
  for (double& value : values) {
    value -= moments.mean;
    if (!std::isnan(value)) squares += value * value;
  }
  if (squares == 0) return moments;
  moments.deviation = std::sqrt(squares / present);
  for (double& value : values) value *= 1 / moments.deviation;
  return moments;
}

std::vector<double> sorted_present(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

}  // namespace clrecur::surrogate
