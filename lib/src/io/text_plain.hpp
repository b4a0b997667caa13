#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "io/text_shape.hpp"

namespace clrecur::io {

/// The quick way through rows of plain numbers, which parses each cell where it stands. It stops at any
/// other line, such as one with a quote, a comment or a missing sample.
class PlainRows {
 public:
  /// `wanted` are distinct columns.
  PlainRows(std::string_view text, const TableShape& shape, std::span<const std::size_t> wanted);

  /// Takes rows from the front of what is left of the text, and gives their number. `values` gets the wanted
  /// cells of each.
  std::size_t take(std::string_view& text, std::span<double> values) const;

  using Receiver = std::function<void(std::span<const double> values, std::size_t rows)>;
  /// The same for as many rows as are plain, which other threads parse ahead. `receive` gets them in order.
  std::size_t take_all(std::string_view& text, const Receiver& receive) const;

 private:
  static constexpr std::size_t unwanted = -1;

  struct Cell {
    std::size_t place = unwanted;
    char decimal = '.';
  };

  /// Gives the start of the next line, or null.
  const char* take_row(const char* next, double* values) const;

  /// Past the last line end, at which each search stops.
  const char* end_;
  char delimiter_;
  std::size_t wanted_;
  /// Empty if the table has no plain rows.
  std::vector<Cell> cells_;
};

}  // namespace clrecur::io
