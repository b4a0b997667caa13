#pragma once

#include <string>
#include <vector>

#include "primitives/numbers.hpp"

// Reductions in a fixed order: sum, product, min, max, argmin, argmax, variance and logsumexp. The last two
// take float32 and float64. The results have the type of the values, but indices are int64. No reduced axis
// is empty.
namespace clrecur::primitives {

/// Runs of rows. Each run gives one result or, `across`, one for each column.
struct Runs {
  std::size_t count = 1;
  std::size_t rows = 1;
  std::size_t columns = 1;
  bool across = false;
};

/// Values that a kernel computes as it reduces them.
struct ComputedValues {
  Vectors vectors;
  /// All that the code uses. The last is that of the values.
  std::vector<DType> types;
  /// Defines what cl/primitives/reduce.cl asks for.
  std::string code;
  std::vector<runtime::Argument> arguments;
  double work_each = 1;  ///< in Pacer's units
};

/// A variance is divided by the number of its values less `ddof`.
void reduce(Stream& stream, Reduction reduction, ComputedValues values, Runs runs, const Buffer& results,
            double ddof);

}  // namespace clrecur::primitives
