#pragma once

#include <vector>

#include "clrecur/schema/surrogates.hpp"
#include "common/plot_sources.hpp"
#include "common/run_options.hpp"

namespace clrecur::cli {

struct SignificanceReport {
  const Request& request;
  const PlotSources& sources;
  const std::vector<SignificanceResult>& tests;
  bool null_values = false;
  const Console& console;

  void write(const ReportOptions& destination) const;
};

}  // namespace clrecur::cli
