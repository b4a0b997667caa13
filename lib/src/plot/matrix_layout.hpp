#pragma once

#include <cstddef>

#include "clrecur/plot/draw.hpp"
#include "plot/canvas.hpp"

namespace clrecur::plot {

/// Where the parts of a recurrence or distance plot go.
struct MatrixLayout {
  Sheet sheet;
  Box area;
  Box top_signal;
  Box right_signal;
  double colour_bar_left = 0;
  /// The pixels that one pixel of the picture becomes. In a PNG, the blocks fill `area` exactly.
  std::size_t block_width = 1;
  std::size_t block_height = 1;
};

inline const Signal& signal_along_j(const MatrixOptions& options) {
  return options.cross ? *options.cross : options.signal;
}

std::size_t matrix_area_pixels(const Figure& figure, const MatrixOptions& options, bool colour_bar);

MatrixLayout lay_out_matrix(const Figure& figure, const MatrixOptions& options, bool colour_bar,
                            const Picture& picture);

}  // namespace clrecur::plot
