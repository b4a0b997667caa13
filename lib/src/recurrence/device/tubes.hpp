#pragma once

#include "recurrence/device/walk.hpp"

// Where a signal is smooth, the samples that a word of a diagonal reads lie in one of a few thousand thin
// tubes. A table of the tubes that come near each block of rows then tells that most words are empty.
namespace clrecur::recurrence {

/// Adds the lengths of the diagonal lines of `shape` to the histograms, and returns true; or returns false
/// if the plots do not suit tubes, or the table leaves too many words to be worth it.
bool count_tube_lines(const DevicePlots& plots, const WalkShape& shape, const Section& section);

}  // namespace clrecur::recurrence
