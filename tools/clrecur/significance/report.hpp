#pragma once

#include <vector>

#include "clrecur/significance.hpp"
#include "common/run_options.hpp"
#include "rqa/study.hpp"

namespace clrecur::cli {

struct SignificanceReport {
  const StudyPlan& plan;
  /// The signal's own results, one for each of `tests`.
  const Analysis& analysis;
  const std::vector<SignificanceResult>& tests;
  bool null_values = false;
};

void write_significance_report(const ReportOptions& destination, const SignificanceReport& report);

}  // namespace clrecur::cli
