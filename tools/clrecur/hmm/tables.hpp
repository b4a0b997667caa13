#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"

namespace clrecur::cli {

/// A file that may be one of the command's own tables, which hold several sequences and more than
/// observations. It refers to its arguments.
struct HmmTable {
  std::string_view bytes;
  const io::ReadOptions& read;
  const std::string& label;

  /// Whether it is a table of `rqa --window`.
  [[nodiscard]] bool has_windows() const;
  /// For --column.
  [[nodiscard]] std::string usual_measures() const;
  [[nodiscard]] std::vector<double> window_starts() const;
  /// The windows of each series. Throws InputError if a window has several rows.
  [[nodiscard]] std::vector<std::size_t> window_lengths(const std::vector<double>& starts) const;

  /// For --column, the observations of a table of `hmm sample`; empty for any other file.
  [[nodiscard]] std::string sampled_columns() const;
  [[nodiscard]] std::vector<std::size_t> sampled_lengths() const;
};

}  // namespace clrecur::cli
