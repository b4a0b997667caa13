#pragma once

#include "recurrence/analysis.hpp"

namespace clrecur::recurrence {

/// Whether the spec asks for any member of Shapes.
inline bool has_shapes(const RqaSpec& spec) {
  return spec.horizontal || spec.triangles || spec.rectangles || spec.microstates;
}

/// Of the plot at `place`. They are counted on the calling thread, as the engine hands over the rows.
Shapes shapes_of(Engine& engine, const ResolvedPlots& resolved, std::size_t place);

}  // namespace clrecur::recurrence
