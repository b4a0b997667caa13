#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "ldpc/counts.hpp"

namespace clrecur::ldpc {
namespace {

/// The standard normal's 97.5% quantile.
constexpr double quantile = 1.959963984540054;

/// Wilson's score interval.
void set_frame_interval(Point& point) {
  const auto frames = static_cast<double>(point.frames);
  const auto errors = static_cast<double>(point.frame_errors);
  const double squared = quantile * quantile;
  const double half_width = quantile * std::sqrt(errors * (1 - point.fer) + squared / 4);
  point.fer_low = point.frame_errors == 0 ? 0 : (errors + squared / 2 - half_width) / (frames + squared);
  point.fer_high =
      point.frame_errors == point.frames ? 1 : (errors + squared / 2 + half_width) / (frames + squared);
}

/// Bit errors come in bursts, so the independent samples are the frames. Their mean is skewed, and its
/// logarithm much less.
void set_bit_interval(Point& point, const Counts& counts) {
  if (counts.bit_errors == 0 || counts.frames == 1) {
    point.ber_high = point.fer_high;
    return;
  }
  const auto frames = static_cast<double>(counts.frames);
  const auto errors = static_cast<double>(counts.bit_errors);
  const double scatter =
      std::max(static_cast<double>(counts.squared_bit_errors) - errors * errors / frames, 0.0);
  const double ratio = std::exp(quantile * std::sqrt(scatter * frames / (frames - 1)) / errors);
  point.ber_low = point.ber / ratio;
  point.ber_high = std::min(point.ber * ratio, point.fer_high);
}

}  // namespace

Point rates_of(const Counts& counts, std::size_t bits) {
  Point point{
      .frames = counts.frames,
      .frame_errors = counts.frame_errors,
      .bit_errors = counts.bit_errors,
      .undetected_errors = counts.undetected_errors,
      .ber = base::ratio(counts.bit_errors, static_cast<double>(counts.frames) * static_cast<double>(bits)),
      .fer = base::ratio(counts.frame_errors, counts.frames),
      .mean_iterations = base::ratio(counts.iterations, counts.frames)};
  set_frame_interval(point);
  set_bit_interval(point, counts);
  return point;
}

std::optional<Crossing> find_crossing(std::vector<Point> points, double ber) {
  std::erase_if(points, [](const Point& point) { return point.ber_low == 0; });
  if (points.size() < 2) return {};
  std::sort(points.begin(), points.end(),
            [](const Point& a, const Point& b) { return a.ebn0_db < b.ebn0_db; });
  const auto right =
      std::find_if(points.begin() + 1, points.end() - 1, [&](const Point& at) { return at.ber <= ber; });
  const Point& left = *(right - 1);
  if (left.ber < ber || right->ber >= left.ber || right->ber > 10 * ber) return {};
  const double fall = std::log(left.ber / right->ber);
  const double share = std::log(left.ber / ber) / fall;
  const double spread = std::hypot((1 - share) * std::log(left.ber / left.ber_low),
                                   share * std::log(right->ber / right->ber_low));
  const double step = right->ebn0_db - left.ebn0_db;
  return Crossing{left.ebn0_db + share * step, spread / fall * step, share > 1};
}

}  // namespace clrecur::ldpc
