#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/collector.hpp"
#include "io/text_header.hpp"
#include "io/text_rows.hpp"

namespace clrecur::io {

struct Table {
  LineReader lines;  ///< at the first row
  const TableShape& shape;
  const TableHeader& header;
  const std::vector<std::string_view>& sample;
};

/// Collects the chosen columns of a table, and its time axis.
void read_table(const Table& table, const ReadOptions& options, Collector& collector);

/// Collects one cell, or throws the InputError that names it. `column` counts from 0.
void add_cell(Collector& collector, std::string_view cell, const CellStyle& style, std::size_t line,
              std::size_t column);
[[noreturn]] void reject_cell(std::string_view cell, std::size_t line, std::size_t column);

/// Tells the user of a decimal comma or of thousands separators.
void note_style(const CellStyle& style, std::vector<std::string>& notes);

}  // namespace clrecur::io
