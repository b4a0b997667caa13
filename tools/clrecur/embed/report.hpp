#pragma once

#include "clrecur/embedding.hpp"
#include "common/reading.hpp"
#include "common/run_options.hpp"

namespace clrecur::cli {

struct EmbedReport {
  const Source& source;
  /// With no `curves`, only the delay was looked for.
  const EmbedResult& result;
};

void write_embed_report(const ReportOptions& destination, const EmbedReport& report);

}  // namespace clrecur::cli
