#pragma once

#include <string>
#include <vector>

#include "common/figures.hpp"
#include "rqa/study.hpp"

namespace clrecur::cli {

/// The figures of `clrecur rqa`.
class StudyFigures {
 public:
  void add_to(OptionSet& options);
  /// Throws before the analysis if a figure could not be drawn after it.
  void check(const OptionSet& options, const StudyPlan& plan) const;

  [[nodiscard]] std::vector<std::string> paths() const { return {plot_, histogram_plot_, profile_plot_}; }
  [[nodiscard]] bool needs_results() const {
    return !plot_.empty() || !histogram_plot_.empty() || needs_profile();
  }
  [[nodiscard]] bool needs_profile() const { return !profile_plot_.empty(); }

  void draw(const StudyPlan& plan, Study& study) const;

 private:
  void draw_main(const StudyPlan& plan, Study& study) const;

  std::string plot_;
  std::string histogram_plot_;
  std::string profile_plot_;
  DrawnMeasures measures_;
  std::string against_;
  MatrixView view_;
  FigureOptions look_;
};

}  // namespace clrecur::cli
