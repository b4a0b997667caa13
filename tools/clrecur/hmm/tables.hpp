#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/io/read.hpp"

namespace clrecur::cli {

/// The command's own tables hold several sequences, and more than observations. This is where they are.
struct HmmTable {
  bool has_windows = false;
  /// The observations, as --column takes them.
  std::string column;
  /// Of the sequences in the chosen rows.
  std::vector<std::size_t> lengths;
  std::vector<double> window_starts;
};

/// Recognises a table of `rqa --window` or of `hmm sample`; for any other file the result is empty. Throws
/// InputError if a window has several rows.
HmmTable find_hmm_table(std::string_view bytes, const io::ReadOptions& read, const std::string& label);

}  // namespace clrecur::cli
