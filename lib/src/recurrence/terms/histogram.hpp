#pragma once

#include <cstdint>
#include <span>

#include "clrecur/rqa_result.hpp"

namespace clrecur::recurrence {

/// From a count for each length.
LineHistogram histogram_of(std::span<const std::uint64_t> counts);

void add_lines(LineHistogram& histogram, std::uint64_t length, std::uint64_t count);

/// The cells on the lines of at least `least_length`.
std::uint64_t points_on(const LineHistogram& histogram, std::uint64_t least_length = 1);

std::uint64_t lines_in(const LineHistogram& histogram, std::uint64_t least_length = 1);

inline std::uint64_t longest_in(const LineHistogram& histogram) {
  return histogram.empty() ? 0 : histogram.back().length;
}

}  // namespace clrecur::recurrence
