#pragma once

#include "clrecur/rqa.hpp"

// The steps of settle() that put series of its own in place of the caller's.
namespace clrecur::recurrence {

/// The series itself if it is in host memory, and else a copy there.
Series in_host_memory(const Context& context, const Series& series);

/// Takes trends and seasons out of each series of numbers, once. The joint specs may still be partial.
void adjust(const Context& context, RqaInput& input, const RqaSpec& spec);

/// Moves a precomputed matrix to the notes, once. One that is not symmetric becomes a cross plot.
void take_matrix(const Context& context, RqaInput& input, const RqaSpec& spec);

}  // namespace clrecur::recurrence
