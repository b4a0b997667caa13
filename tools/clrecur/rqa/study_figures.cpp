#include "rqa/study_figures.hpp"

#include <algorithm>

#include "clrecur/error.hpp"

namespace clrecur::cli {

void StudyFigures::add_to(OptionSet& options) {
  options.group("Figures (.png, .svg or .pdf)");
  options.add("plot", "FILE",
              "draw the recurrence plot; with --window, the measures under the signal; with a list, the "
              "measures against it",
              plot_);
  options.add("histogram-plot", "FILE", "draw the histograms of line lengths", histogram_plot_);
  options.add("profile-plot", "FILE",
              "draw the recurrence rate of each diagonal; with --window, as time against lag", profile_plot_);
  measures_.add_to(options, "the measures to draw for windows or a list, such as RR,DET");
  options.add("plot-against", "NAME", "the list on the x axis (default: the longest)", against_);
  view_.add_to(options);
  look_.add_to(options);
}

void StudyFigures::check(const OptionSet& options, const StudyPlan& plan) const {
  const bool draws = !plot_.empty();
  options.require("plot", !plan.has_many_series() || plan.is_sweep(),
                  "--window or a list, for several series: draw each recurrence plot in a call of its own");
  options.require("histogram-plot", plan.has_one_result(),
                  "one analysis, with no windows, lists or further files");
  options.require("profile-plot", !plan.has_many_series() && plan.request.listed.empty(),
                  "one series, with no lists or further files");
  for (const char* name : {"histogram-plot", "profile-plot"}) options.forbid_together(name, "rr-only");
  options.forbid_together("histogram-plot", "profile-only");
  options.require("plot", !plan.rr_only || plan.is_sweep(), "a list of thresholds, or no --rr-only");
  MatrixView::require(options, draws && plan.has_one_result(), "--plot of one recurrence plot");
  options.require("plot-measures", draws && plan.is_sweep(), "--plot with --window or a list");
  const std::vector<std::string>& listed = plan.request.listed;
  options.require("plot-against",
                  draws && !plan.request.sweep.windows && std::ranges::find(listed, against_) != listed.end(),
                  "--plot without --window, and the name of an option that has a list");
  measures_.check(plan.request.spec, !plan.rr_only, {"threshold"});
  for (const std::string& path : paths()) {
    if (!path.empty()) static_cast<void>(look_.at(path));
  }
}

void StudyFigures::draw_main(const StudyPlan& plan, Study& study) const {
  const plot::Figure figure = look_.at(plot_);
  if (study.plot) {
    view_.draw(figure, *study.plot, *study.sources);
  } else if (plan.request.sweep.windows) {
    plot::draw_windows(
        figure, study.kept,
        {view_.labelled(study.kept_series.signal()), measures_.names, study.kept_series.names()});
  } else if (plan.rr_only) {
    plot::draw_sweep(figure, study.kept, {"threshold", {"RR"}, study.kept_series.names()});
  } else {
    plot::draw_sweep(figure, study.kept, {against_, measures_.names, study.kept_series.names()});
  }
}

void StudyFigures::draw(const StudyPlan& plan, Study& study) const {
  if (study.results == 0) return;
  if (!plot_.empty()) draw_main(plan, study);
  if (!histogram_plot_.empty()) plot::draw_histograms(look_.at(histogram_plot_), study.kept.front());
  if (profile_plot_.empty()) return;
  const Source& source = study.sources->first;
  const std::optional<double> rate = rate_for_lags(source.recording);
  if (!plan.is_sweep()) return plot::draw_profile(look_.at(profile_plot_), study.kept.front(), rate);
  plot::draw_profiles(look_.at(profile_plot_), study.kept, view_.labelled(signal_of(source)), rate);
}

}  // namespace clrecur::cli
