#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "clrecur/rqa.hpp"

namespace clrecur {

/// What the pixels of an image hold: 1 where a cell recurs and else 0, or its distance.
enum class ImageKind { recurrences, distances };

/// The vectors of the longest series, which is the side of each image. `dim` and `delay` cannot be
/// `auto_value`.
CLRECUR_API std::size_t image_side(std::span<const Series> batch, const RqaSpec& spec);

/// Writes the plot of each series, row by row, with a pixel for each cell. `images` holds a square of
/// image_side() for each. Cells with an invalid vector and those past a series' end are NaN, and so is the
/// whole image of a series that has no plot, of which the returned cautions tell.
CLRECUR_API std::vector<Caution> recurrence_images(const Context& context, std::span<const Series> batch,
                                                   const RqaSpec& spec, ImageKind kind,
                                                   std::span<double> images);

}  // namespace clrecur
