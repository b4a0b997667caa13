#include <fmt/core.h>

#include "common/commands.hpp"
#include "common/sharing.hpp"
#include "common/surrogate_options.hpp"
#include "rqa/study_figures.hpp"
#include "significance/report.hpp"

namespace clrecur::cli {
namespace {

struct TestFigure {
  std::string path;
  std::vector<std::string> measures;
  FigureOptions look;

  void add_to(OptionSet& options) {
    options.group("The figure (.png, .svg or .pdf)");
    options.add("plot", "FILE", "draw the null distributions; with --window, the measures in their bands",
                path);
    options.add_action("plot-measures", "NAMES", "the measures to draw, such as DET,LAM",
                       [this](const Argument& names) {
                         for (const Argument& name : names.split(',')) measures.emplace_back(name.text);
                       });
    look.add_to(options);
  }

  void check(const OptionSet& options, const StudyPlan& plan) const {
    options.require("plot-measures", !path.empty(), "--plot");
    check_plot_measures(plan, measures);
    if (!path.empty()) static_cast<void>(look.at(path));
  }

  void draw(const std::vector<SignificanceResult>& tests, const Job& job) const {
    if (path.empty()) return;
    if (!tests.front().observed.start) return plot::draw_significance(look.at(path), tests.front(), measures);
    plot::draw_significance_windows(look.at(path), tests, {MatrixView().signal(job), measures});
  }
};

void add_test_options(OptionSet& options, SignificanceSpec& spec, Request& request) {
  add_surrogate_options(options, spec.surrogates, spec.count);
  options.group("The test");
  options.add("alternative", "SIDE",
              "where a significant measure lies beside the surrogates': " +
                  one_of(value_names(spec.alternative)) + " (default: two-sided)",
              spec.alternative);
  options.add("alpha", "X", "the level of the band (default: 0.05)", spec.alpha);
  add_window_options(options, request.sweep.windows);
}

void note_least_p(const SignificanceSpec& spec, Console& console) {
  const double least =
      (spec.alternative == Alternative::two_sided ? 2 : 1) / static_cast<double>(spec.count + 1);
  if (least <= spec.alpha) return;
  console.note(
      fmt::format("with --count {}, p is at least {:.3g}, so nothing can be significant at --alpha {}",
                  spec.count, least, spec.alpha));
}

}  // namespace

int run_significance(Words words, Console& console) {
  OptionSet options("significance FILE [OPTION...]",
                    "Compares each recurrence measure of FILE with those of its surrogates; '-' is standard\n"
                    "input. With --cross or --joint, FILE stays and surrogates replace the other series.");
  StudyPlan plan;
  Request& request = plan.request;
  SignificanceSpec spec;
  ReportOptions destination;
  bool null_values = false;
  TestFigure figure;
  DeviceOptions device;
  SharingOptions sharing("significance");
  add_test_options(options, spec, request);
  add_plot_options(options, request);
  add_measure_options(options, request);
  destination.add_to(options);
  options.add_switch("null-values", "add the measures of each surrogate, up to 10000", null_values);
  figure.add_to(options);
  device.add_to(options, console);
  sharing.add_to(options);
  if (!options.parse(words)) return exit_success;

  plan.files = {options.only_operand("FILE")};
  check_surrogate_options(options, spec.surrogates, request);
  options.check_with_option_names([&] { validate(spec); });
  options.require("profile", !request.spec.profile, "'clrecur rqa': a profile is no measure to test");
  figure.check(options, plan);
  sharing.check(options, destination.path, {figure.path}, request.inputs(plan.files));

  const Context context = sharing.open(device, console);
  Analysis analysis{JobReader(request, console).read(plan.files.front())};
  Job& job = analysis.job;
  std::vector<SignificanceResult> tests;
  naming(job.source, [&] {
    choose_embedding(context, request, job, console);
    note_default_rate(job.spec, console);
    note_least_p(spec, console);
    tests = request.sweep.windows
                ? significance_windows(context, job.input(), job.spec, *request.sweep.windows, spec)
                : std::vector{significance(context, job.input(), job.spec, spec)};
  });
  console.erase_progress();
  sharing.finish();
  if (!sharing.reports()) return exit_success;
  for (const SignificanceResult& test : tests) analysis.results.push_back(test.observed);
  // The numbers come first, so that a figure that fails does not lose them.
  write_significance_report(destination, {plan, analysis, tests, null_values});
  figure.draw(tests, job);
  return exit_success;
}

}  // namespace clrecur::cli
