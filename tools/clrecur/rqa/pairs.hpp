#pragma once

#include <string>
#include <vector>

#include "common/record.hpp"
#include "common/request.hpp"

namespace clrecur::cli {

/// A row of the file of --pairs.
struct ListedPair {
  std::string first;
  std::string second;
  Record columns;  ///< the others, which its results get
};

/// The paths become relative to the working folder.
std::vector<ListedPair> read_pairs(const Request& request);

}  // namespace clrecur::cli
