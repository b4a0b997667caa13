#include "recurrence/terms/histogram.hpp"

#include <algorithm>

namespace clrecur::recurrence {

LineHistogram histogram_of(std::span<const std::uint64_t> counts) {
  LineHistogram histogram;
  for (std::size_t length = 1; length < counts.size(); ++length) {
    if (counts[length] != 0) histogram.push_back({length, counts[length]});
  }
  return histogram;
}

void add_lines(LineHistogram& histogram, std::uint64_t length, std::uint64_t count) {
  const auto place = std::partition_point(histogram.begin(), histogram.end(),
                                          [&](const LineCount& lines) { return lines.length < length; });
  if (place != histogram.end() && place->length == length) {
    place->count += count;
  } else {
    histogram.insert(place, {length, count});
  }
}

std::uint64_t points_on(const LineHistogram& histogram, std::uint64_t least_length) {
  std::uint64_t points = 0;
  for (const auto& [length, count] : histogram) points += length >= least_length ? length * count : 0;
  return points;
}

std::uint64_t lines_in(const LineHistogram& histogram, std::uint64_t least_length) {
  std::uint64_t lines = 0;
  for (const auto& [length, count] : histogram) lines += length >= least_length ? count : 0;
  return lines;
}

}  // namespace clrecur::recurrence
