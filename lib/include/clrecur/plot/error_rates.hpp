#pragma once

#include <span>
#include <string>
#include <vector>

#include "clrecur/export.h"
#include "clrecur/ldpc.hpp"
#include "clrecur/plot/figure.hpp"

namespace clrecur::plot {

struct ErrorRates {
  std::vector<ldpc::Point> points;
  /// For the legend. Curves of one name have one colour.
  std::string name;
  /// Curves of one heading share their panels.
  std::string heading;
};

/// Bit and frame error rates against the points' axis, with their intervals. Points without errors are left
/// out. There may be 8 names and 4 headings.
CLRECUR_API void draw_error_rates(const Figure& figure, std::span<const ErrorRates> curves);

}  // namespace clrecur::plot
