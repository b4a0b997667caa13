#include "io/trend.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace clrecur::io {

Trend::Trend(std::span<const double> values) {
  std::vector<double> up;
  std::vector<double> down;
  double last = 0;
  bool consecutive = false;
  for (const double value : values) {
    if (!std::isfinite(value)) {
      consecutive = false;
      continue;
    }
    if (count++ == 0) lowest = highest = last = value;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    whole = whole && value == std::floor(value);
    never_falls = never_falls && value >= last;
    never_rises = never_rises && value <= last;
    if (consecutive && value == last) ++stays;
    if (consecutive && value != last) (value > last ? up : down).push_back(std::abs(value - last));
    last = value;
    consecutive = true;
  }
  if (down.size() > up.size()) std::swap(up, down);
  forward = up.size();
  back = down.size();
  if (up.empty()) return;
  std::ranges::sort(up);
  step = up[(up.size() - 1) / 2];
  const auto share_within = [&](double tolerance) {
    const auto close =
        std::ranges::count_if(up, [&](double s) { return std::abs(s - step) <= tolerance * step; });
    return static_cast<double>(close) / static_cast<double>(up.size());
  };
  even = share_within(0.01);
  near = share_within(0.4);
  resets = std::ranges::all_of(down, [&](double s) { return s > 1.5 * step; });
}

}  // namespace clrecur::io
