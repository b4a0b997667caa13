#pragma once

// The handles that more than one file uses, and the series that calls take.

#include <vector>

#include "capi/translate.hpp"
#include "clrecur/c/rqa.h"
#include "clrecur/rqa.hpp"

struct clrecur_context {
  clrecur::Context context;
};

struct clrecur_results {
  clrecur_results(std::vector<clrecur::RqaResult> all);
  clrecur_results(clrecur::RqaResult one);

  std::vector<clrecur::RqaResult> results;
  /// For each result, since C cannot read a std::optional.
  std::vector<std::vector<double>> joint_thresholds;
};

namespace clrecur::capi {

inline const Context& from_c(const clrecur_context* context) { return required(context, "context").context; }

Series from_c(const clrecur_series* series);
RqaInput from_c(const clrecur_rqa_input* input);

}  // namespace clrecur::capi
