#include "clrecur/error.hpp"
#include "common/commands.hpp"
#include "common/sharing.hpp"
#include "rqa/report.hpp"
#include "rqa/study_figures.hpp"

namespace clrecur::cli {
namespace {

void add_many_analyses_options(OptionSet& options, StudyPlan& plan) {
  options.group("Many analyses");
  add_window_options(options, plan.request.sweep.windows);
  options.add_switch("each-column", "analyse each chosen column (default: all) as a series of its own",
                     plan.each_column);
  options.add_switch("rr-only", "compute RR alone, for a whole list of thresholds in one pass", plan.rr_only);
}

void check_combinations(const OptionSet& options, const StudyPlan& plan, const Details& details, bool csv) {
  if (plan.files.empty()) throw OptionError("no FILE is given; '-' is standard input");
  options.forbid_together("each-column", "flatten");
  if (csv && int{details.histograms} + int{details.profile} + int{details.per_vector} > 1) {
    throw OptionError(
        "CSV holds one table: choose among --histograms, --profile and --per-vector, or use --json");
  }
  if (!plan.rr_only) return;
  const Request& request = plan.request;
  options.require("rr-only", request.spec.threshold.has_value(), "--threshold");
  options.require("rr-only", request.listed.size() == (request.sweep.threshold.empty() ? 0 : 1),
                  "one value for every option but --threshold");
  for (const char* name :
       {"window", "histograms", "profile", "per-vector", "trend", "network", "recurrence-times"}) {
    options.forbid_together("rr-only", name);
  }
}

void write_report(const ReportOptions& destination, const Report& report) {
  // An earlier run's file is worth more than an empty one.
  if (report.study.analyses.empty() && destination.path != standard_stream) return;
  Output output(destination.path);
  switch (destination.format) {
    case ReportFormat::text: write_text(output, report); break;
    case ReportFormat::json: write_json(output, report); break;
    case ReportFormat::csv: write_csv(output, report); break;
  }
  output.finish();
}

}  // namespace

int run_rqa(Words words, Console& console) {
  OptionSet options("rqa FILE... [OPTION...]",
                    "Measures the recurrences of each FILE; '-' is standard input.\n"
                    "--dim, --delay, --threshold, --rate, --lmin and --vmin take a list too, as a,b,c or\n"
                    "from:to[:step]. Every combination is then analysed.");
  StudyPlan plan;
  ReportOptions destination;
  Details details;
  StudyFigures figures;
  DeviceOptions device;
  SharingOptions sharing("rqa");
  add_plot_options(options, plan.request);
  add_measure_options(options, plan.request);
  add_many_analyses_options(options, plan);
  destination.add_to(options);
  options.add_switch("histograms", "add the number of lines of each length", details.histograms);
  options.add_switch("per-vector", "add each vector's degree and clustering in the network",
                     details.per_vector);
  figures.add_to(options);
  device.add_to(options, console);
  sharing.add_to(options);
  if (!options.parse(words)) return exit_success;

  plan.files = options.operands();
  RqaSpec& spec = plan.request.spec;
  details.profile = spec.profile;
  spec.profile = spec.profile || figures.needs_profile();
  spec.network = spec.network || details.per_vector;
  if (plan.each_column && plan.request.read.column.empty()) plan.request.read.column = "all";

  check(plan.request, options);
  check_combinations(options, plan, details, destination.format == ReportFormat::csv);
  figures.check(options, plan);
  sharing.check(options, destination.path, figures.paths(), plan.request.inputs(plan.files));

  const Context context = sharing.open(device, console);

  Study study = run_study(context, plan, console);
  sharing.finish();
  // The merge reports the series that have failed.
  if (!sharing.reports()) return exit_success;
  // The numbers come first, so that a figure that fails does not lose them.
  write_report(destination, {plan, study, context.last_placement(), details});
  figures.draw(plan, study);
  return study.failures.empty() ? exit_success : exit_failure;
}

}  // namespace clrecur::cli
