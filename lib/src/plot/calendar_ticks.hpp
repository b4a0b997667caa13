#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "plot/ticks.hpp"

namespace clrecur::plot {

struct CalendarTicks {
  /// Their values are seconds from 1970-01-01 00:00. There are none or at least two.
  std::vector<Tick> marks;
  /// For the axis: what the marks leave out, such as "Time, from 2024-01-31". Where the times are too close
  /// for marks, it is the second in which they start.
  std::string label;
};

/// At round years, months, days, hours, minutes or seconds between two times in the years 1 to 9999.
CalendarTicks calendar_ticks(double low, double high, std::size_t max_count, bool time_of_day);

}  // namespace clrecur::plot
