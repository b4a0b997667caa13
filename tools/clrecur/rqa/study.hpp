#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrecur/recurrence_plot.hpp"
#include "common/figures.hpp"
#include "common/results.hpp"
#include "rqa/pairs.hpp"

namespace clrecur::cli {

/// What `clrecur rqa` is to compute.
struct StudyPlan {
  Request request;
  std::vector<std::string> files;
  std::vector<ListedPair> pairs;
  bool each_column = false;
  bool rr_only = false;
  /// For figures.
  bool keeps_results = false;

  [[nodiscard]] bool has_many_series() const {
    return files.size() > 1 || each_column || !request.pairs_file.empty();
  }
  [[nodiscard]] bool is_sweep() const { return !request.listed.empty() || request.sweep.windows; }
  /// This follows from the options alone, so that a script knows the shape of the results.
  [[nodiscard]] bool has_one_result() const { return !has_many_series() && !is_sweep(); }
};

/// What is left of a study once its results are handed over.
struct Study {
  std::size_t results = 0;
  Failures failures;
  /// With --strangers.
  std::vector<Baseline> baseline;
  Timings seconds;
  /// That of the last result.
  std::shared_ptr<const Placement> placement;

  /// Where there is one series.
  std::optional<PlotSources> sources;
  /// With StudyPlan::keeps_results.
  std::vector<RqaResult> kept;
  DrawnSeries kept_series;
  /// Where there is one result, its plot, which keeps the threshold and the samples on the device.
  std::optional<RecurrencePlot> plot;
};

/// Gets the next results, which are of one series.
using StudyCallback = std::function<void(const PlotSources&, std::span<const RqaResult>)>;

/// Among many series, one that cannot be read or analysed becomes a failure and the others go on. A lone one
/// throws.
Study run_study(const Context& context, const StudyPlan& plan, Console& console,
                const StudyCallback& receive);

}  // namespace clrecur::cli
