#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "clrecur/export.h"
#include "clrecur/message.hpp"

// A table in memory, such as a DataFrame, whose time columns are treated as a file's are.
namespace clrecur::io {

/// It has either numbers or words, one for each row.
struct FrameColumn {
  std::string name;
  std::span<const double> numbers;
  /// The numbers are seconds since 1970.
  bool dated = false;
  /// They may spell dates.
  std::vector<std::string> words;
};

struct FrameLayout {
  /// The columns that hold neither times nor an index; all of them if none is left.
  std::vector<std::size_t> signals;
  /// The sample that each row is, where rows are absent from even times; otherwise empty.
  std::vector<std::size_t> places;
  /// The time of each sample, from the column `time_column`; empty if there is no time axis.
  std::vector<double> times;
  std::size_t time_column = 0;
  /// The times are seconds since 1970.
  bool dated = false;
  std::vector<Caution> cautions;
};

/// Throws InputError if the samples would be nearly all absent.
CLRECUR_API FrameLayout lay_out_frame(std::span<const FrameColumn> columns, std::size_t rows);

}  // namespace clrecur::io
