#pragma once

#include <string>
#include <vector>

#include "io/collector.hpp"
#include "io/text_lines.hpp"
#include "io/text_shape.hpp"

namespace clrecur::io {

struct TableHeader {
  /// Each is empty, or has an entry for each column.
  std::vector<std::string> names;
  std::vector<std::string> units;
  /// The other rows of a header of several, with an entry for each column.
  std::vector<std::vector<std::string>> other_names;
  /// The lines above the first row, which may come again.
  std::vector<std::string_view> lines;
  /// Why a line that looks like a header gave no names.
  std::string no_names;
};

/// Reads what stands above the first row, notes what it skips, and leaves `lines` at that row.
TableHeader read_header(LineReader& lines, const TableShape& shape,
                        const std::vector<std::string_view>& sample, const ReadOptions& options,
                        Collector& collector);

}  // namespace clrecur::io
