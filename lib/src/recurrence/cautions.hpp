#pragma once

#include <span>
#include <vector>

#include "clrecur/rqa.hpp"
#include "runtime/stream.hpp"

// The doubts that docs/embedding.md lists.
namespace clrecur::recurrence {

/// About a dimension that was taken although nothing saturates.
Caution unsaturated_caution(std::size_t dim);

/// Those that need no counts: the input's own, and any about the scales of its series.
std::vector<Caution> input_cautions(runtime::Stream& stream, const RqaInput& input, const RqaSpec& spec);

/// Gives each result `shared`, and those that its counts raise. `input` tells the kind of plot.
void add_cautions(std::span<RqaResult> results, const RqaInput& input, std::span<const Caution> shared);

/// Whether it casts doubt only on the measures of lines.
bool is_about_lines(const Caution& caution);

}  // namespace clrecur::recurrence
