#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clrecur/hmm.hpp"
#include "common/reading.hpp"

namespace clrecur::cli {

struct HmmModelFile {
  hmm::Model model;
  /// Those that it was trained on, if the file tells.
  std::vector<std::string> columns;
};

HmmModelFile read_hmm_model(const std::string& file);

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

/// Throws InputError if one of the columns that a model was trained on stands in another place.
void check_column_order(const std::vector<std::string>& trained, const Source& source);

/// Whether the values are one column of small whole numbers.
bool looks_like_symbols(const io::Recording& recording);

}  // namespace clrecur::cli
