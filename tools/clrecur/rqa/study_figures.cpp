#include "rqa/study_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "clrecur/error.hpp"

namespace clrecur::cli {
namespace {

/// A figure takes RR from a result's counts, which --rr-only does not keep.
std::vector<RqaResult> with_rates_as_counts(const Analysis& analysis) {
  constexpr std::uint64_t cells = std::uint64_t{1} << 53;
  std::vector<RqaResult> results = analysis.results;
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (std::isnan(analysis.rates[k])) continue;
    results[k].counted_cells = cells;
    results[k].recurrent_cells = static_cast<std::uint64_t>(analysis.rates[k] * static_cast<double>(cells));
  }
  return results;
}

}  // namespace

void StudyFigures::add_to(OptionSet& options) {
  options.group("Figures (.png, .svg or .pdf)");
  options.add("plot", "FILE",
              "draw the recurrence plot; with --window, the measures under the signal; with a list, the "
              "measures against it",
              plot_);
  options.add("histogram-plot", "FILE", "draw the histograms of line lengths", histogram_plot_);
  options.add("profile-plot", "FILE", "draw the recurrence rate of each diagonal", profile_plot_);
  options.add_action("plot-measures", "NAMES", "the measures to draw for windows or a list, such as RR,DET",
                     [this](const Argument& names) {
                       for (const Argument& name : names.split(',')) measures_.emplace_back(name.text);
                     });
  options.add("plot-against", "NAME", "the list on the x axis (default: the longest)", against_);
  view_.add_to(options);
  look_.add_to(options);
}

void StudyFigures::check(const OptionSet& options, const StudyPlan& plan) const {
  const bool draws = !plot_.empty();
  options.require("plot", !plan.has_many_series(),
                  "one series: draw each file or column in a call of its own");
  for (const char* name : {"histogram-plot", "profile-plot"}) {
    options.require(name, plan.has_one_result(), "one analysis, with no windows, lists or further files");
    options.forbid_together(name, "rr-only");
  }
  options.require("plot", !plan.rr_only || plan.is_sweep(), "a list of thresholds, or no --rr-only");
  MatrixView::require(options, draws && plan.has_one_result(), "--plot of one recurrence plot");
  options.require("plot-measures", draws && plan.is_sweep(), "--plot with --window or a list");
  const std::vector<std::string>& listed = plan.request.listed;
  options.require("plot-against",
                  draws && !plan.request.sweep.windows && std::ranges::find(listed, against_) != listed.end(),
                  "--plot without --window, and the name of an option that has a list");
  check_plot_measures(plan, measures_);
  for (const std::string& path : paths()) {
    if (!path.empty()) static_cast<void>(look_.at(path));
  }
}

void check_plot_measures(const StudyPlan& plan, const std::vector<std::string>& names) {
  RqaResult blank{.spec = plan.request.spec};
  if (blank.spec.trend) blank.trend = 0;
  if (blank.spec.network) blank.network.emplace();
  std::vector<std::string_view> computed;
  for (const Measure& measure : blank.measures()) computed.push_back(measure.name);
  if (plan.rr_only) computed.resize(1);

  for (const std::string& name : names) {
    if (std::ranges::any_of(computed, [&](std::string_view other) { return boost::iequals(name, other); }))
      continue;
    Argument{"--plot-measures", name}.refuse("measures that are computed: " + one_of(computed));
  }
}

void StudyFigures::draw_main(const StudyPlan& plan, Study& study) const {
  const plot::Figure figure = look_.at(plot_);
  const Analysis& analysis = study.analyses.front();
  if (study.plot) {
    view_.draw(figure, *study.plot, analysis.job);
  } else if (plan.request.sweep.windows) {
    plot::draw_windows(figure, analysis.results, {view_.signal(analysis.job), measures_});
  } else if (plan.rr_only) {
    plot::draw_sweep(figure, with_rates_as_counts(analysis), {"threshold", {"RR"}});
  } else {
    plot::draw_sweep(figure, analysis.results, {against_, measures_});
  }
}

void StudyFigures::draw(const StudyPlan& plan, Study& study) const {
  if (plan.has_many_series()) return;
  const Analysis& analysis = study.analyses.front();
  if (!plot_.empty()) draw_main(plan, study);
  if (!histogram_plot_.empty()) plot::draw_histograms(look_.at(histogram_plot_), analysis.results.front());
  if (!profile_plot_.empty()) {
    // A time column may count years, and the figure would call them seconds.
    const io::Recording& recording = analysis.job.source.recording;
    plot::draw_profile(look_.at(profile_plot_), analysis.results.front(),
                       recording.time_name.ends_with("(s)") ? recording.sampling_rate : std::nullopt);
  }
}

}  // namespace clrecur::cli
