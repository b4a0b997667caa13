#pragma once

#include "common/run_options.hpp"
#include "rqa/study.hpp"

namespace clrecur::cli {

/// A CSV file holds one table: the one that is asked for, or else the measures.
void write_rqa_report(const ReportOptions& destination, const StudyPlan& plan, const Study& study,
                      schema::RqaTables tables, const Console& console);

}  // namespace clrecur::cli
