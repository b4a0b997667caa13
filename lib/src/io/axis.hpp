#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clrecur/io/read.hpp"
#include "io/selection.hpp"

// Time and index columns: telling them from signals, and making a time axis of them.
namespace clrecur::io {

/// Some values of a column in the file's order, most of them from consecutive rows.
using ColumnPeek = std::function<std::vector<double>(std::size_t column)>;

/// Gives the role `axis` to the signal columns whose name or values say so.
void mark_axis_columns(std::vector<Column>& columns, const ColumnPeek& peek, bool flatten);

/// The column to take times from: the only axis, or else the only one named as a time.
std::optional<std::size_t> find_time_column(const std::vector<Column>& columns,
                                            const std::vector<std::size_t>& chosen);

/// Sets the time axis from a time for each sample, and notes jumps. A time that is NaN leaves no axis.
void set_times(Recording& recording, std::vector<double> times, std::string name);

/// Sets the time axis of samples that `range` took from a file with this rate.
void set_sampling_rate(Recording& recording, double rate, const SampleRange& range, double start = 0,
                       std::string name = "time (s)");

}  // namespace clrecur::io
