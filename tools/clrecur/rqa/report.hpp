#pragma once

#include "common/run_options.hpp"
#include "rqa/study.hpp"

namespace clrecur::cli {

struct RqaReport {
  const StudyPlan& plan;
  const Study& study;
  schema::RqaTables tables;
  const Console& console;

  /// A CSV file holds one table: the one that is asked for, or else the measures.
  void write(const ReportOptions& destination) const;
};

}  // namespace clrecur::cli
