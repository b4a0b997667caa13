#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/text_shape.hpp"

// Numbers above the samples that are no samples.
namespace clrecur::io {

struct StartAndRate {
  double start = 0;  ///< in seconds since 1970
  double rate = 0;
};

/// Takes a row with the start time and one with the rate from the top of a table that has no header. Throws
/// InputError if a first row is plainly no sample, but its meaning is unclear.
std::optional<StartAndRate> take_metadata(LineReader& lines, const TableShape& shape,
                                          const std::vector<std::string_view>& sample, Collector& collector);

}  // namespace clrecur::io
