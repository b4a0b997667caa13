#pragma once

#include <memory>

#include "common/run_options.hpp"
#include "rqa/study.hpp"

namespace clrecur::cli {

/// Writes the results of a study as they come, and keeps none of them in memory.
class RqaReport {
 public:
  /// A CSV file holds one table: the one that is asked for, or else the measures.
  RqaReport(const ReportOptions& destination, const StudyPlan& plan, schema::RqaTables tables,
            Console& console);
  ~RqaReport();

  void add(const PlotSources& sources, std::span<const RqaResult> results);
  void finish(const Study& study);

  class Format;

 private:
  const StudyPlan& plan_;
  schema::RqaTables tables_;
  Console& console_;
  bool is_file_;
  Output output_;
  std::unique_ptr<Format> format_;
};

}  // namespace clrecur::cli
