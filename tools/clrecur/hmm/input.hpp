#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clrecur/hmm.hpp"
#include "common/reading.hpp"

namespace clrecur::cli {

hmm::Model read_hmm_model(const std::string& file);

/// The observations of all files, one after the other.
struct HmmInput {
  Source source;
  /// Of the files, or of the sequences in a table of `rqa --window` or `hmm sample`.
  std::vector<std::size_t> lengths;
  /// The first sample of each window, for such a table.
  std::vector<double> window_starts;
};

/// Without --column, takes all columns, the usual measures of a table of `rqa --window`, or the observations
/// of one of `hmm sample`.
HmmInput read_hmm_input(const std::vector<std::string>& files, const io::ReadOptions& read, Console& console);

/// Whether the values are one column of small whole numbers.
bool looks_like_symbols(const io::Recording& recording);

}  // namespace clrecur::cli
