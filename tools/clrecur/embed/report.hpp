#pragma once

#include <string>

#include "common/run_options.hpp"

namespace clrecur::cli {

/// `timings` ends the text.
void write_embed_report(const ReportOptions& destination, const Record& record, const std::string& timings);

}  // namespace clrecur::cli
