#pragma once

#include "array/run.hpp"

namespace clrecur::arrays {

/// A task's places as rows and columns, with as few axes as its strides allow. The last axis is the columns,
/// and the others count the rows.
struct Walk {
  Shape shape;
  /// Of the inputs, and then of the output unless the task reduces.
  std::vector<Place> places;
  std::size_t rows = 1;

  /// A reduction turns each run of this many rows into one value or, `across`, into one for each column.
  std::size_t reduced_rows = 1;
  bool across = false;

  [[nodiscard]] std::size_t columns() const { return shape.back(); }
  /// Where a row starts in `places[index]`.
  [[nodiscard]] std::ptrdiff_t row_offset(std::size_t index, std::size_t row) const;
};

/// Where the innermost axis is shorter than `few_columns`, a longer one becomes the columns.
Walk plan_walk(const Evaluation& evaluation, std::size_t few_columns);

}  // namespace clrecur::arrays
