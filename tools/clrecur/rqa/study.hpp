#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clrecur/recurrence_plot.hpp"
#include "common/plot_sources.hpp"

namespace clrecur::cli {

/// What `clrecur rqa` is to compute.
struct StudyPlan {
  Request request;
  std::vector<std::string> files;
  bool each_column = false;
  bool rr_only = false;

  [[nodiscard]] bool has_many_series() const { return files.size() > 1 || each_column; }
  [[nodiscard]] bool is_sweep() const { return !request.listed.empty() || request.sweep.windows; }
  /// This follows from the options alone, so that a script knows the shape of the results.
  [[nodiscard]] bool has_one_result() const { return !has_many_series() && !is_sweep(); }
};

/// The results of one series.
struct SeriesResults {
  /// Among many series, its samples are let go once they are analysed.
  PlotSources sources;
  std::vector<RqaResult> results;
};

struct Failure {
  std::string file;
  std::optional<std::string> column;
  std::string message;
};

struct Study {
  std::vector<SeriesResults> analyses;
  std::vector<Failure> failures;
  Timings seconds;
  /// Where there is one result, its plot, which keeps the threshold and the samples on the device.
  std::optional<RecurrencePlot> plot;
};

/// Among many series, one that cannot be read or analysed becomes a failure and the others go on. A lone one
/// throws.
Study run_study(const Context& context, const StudyPlan& plan, Console& console);

}  // namespace clrecur::cli
