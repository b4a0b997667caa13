#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>

#include "base/arithmetic.hpp"
#include "clrecur/plot/figure.hpp"
#include "plot/ticks.hpp"

namespace clrecur::plot {

/// The least and the greatest of some finite values.
struct Extent {
  double low = base::infinity;
  double high = -base::infinity;

  [[nodiscard]] bool empty() const { return low > high; }
  void include(double value) {
    if (!std::isfinite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
};

enum class Scale { linear, whole_numbers, log };

struct Axis {
  double low = 0;
  double high = 1;
  bool log = false;
  Ticks ticks;
  std::string label;

  /// 0 at `low` and 1 at `high`; not finite for a value that has no place on the axis.
  [[nodiscard]] double place(double value) const {
    if (log) return (std::log(value) - std::log(low)) / (std::log(high) - std::log(low));
    return (value / 2 - low / 2) / (high / 2 - low / 2);
  }
};

/// How many labelled ticks suit a horizontal or a vertical axis that is so many em long.
std::size_t ticks_across(double length);
std::size_t ticks_upward(double length);

/// An axis that holds `extent` with a margin, also where that is one value. An empty one gets no ticks.
Axis axis_around(Extent extent, Scale scale, TickOptions options, std::string label);

/// An axis whose coordinate counts samples, from the outer edge of sample `first` to that of the last one,
/// with ticks at round times.
Axis sample_axis(const TimeAxis& time, std::size_t first, std::size_t count, std::size_t max_ticks);

/// Throws OptionError unless the value is unset, or finite and at least `least`.
void check_positive(std::string_view option, std::optional<double> value,
                    double least = std::numeric_limits<double>::denorm_min());

}  // namespace clrecur::plot
