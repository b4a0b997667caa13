#include "clrecur/error.hpp"
#include "common/commands.hpp"
#include "common/sharing.hpp"
#include "rqa/report.hpp"
#include "rqa/study_figures.hpp"

namespace clrecur::cli {
namespace {

// The library would name the options that these imply.
void check_estimate(const OptionSet& options, const StudyPlan& plan) {
  options.require("seed", options.given("estimate"), "--estimate");
  for (const char* name : {"histograms", "per-vector", "rr-only", "strangers", "histogram-plot",
                           "profile-plot", "joint", "joint-column", "checkpoint", "shard"}) {
    options.forbid_together(name, "estimate");
  }
  options.require("plot", !plan.request.spec.estimate || plan.request.windows.window || plan.is_sweep(),
                  "--window or a list with --estimate, which makes no recurrence plot");
}

void check_combinations(const OptionSet& options, const StudyPlan& plan, const schema::RqaTables& tables,
                        bool csv) {
  if (plan.files.empty() && plan.request.pairs_file.empty())
    throw OptionError("no FILE is given; '-' is standard input");
  options.require("pairs", plan.files.empty(), "no FILE: its list names them all");
  for (const char* name : {"cross", "joint", "each-column"}) options.forbid_together("pairs", name);
  for (const char* name : {"pairing", "strangers"}) options.require(name, options.given("pairs"), "--pairs");
  options.require("strangers", !plan.is_sweep() && !plan.rr_only && !has_auto(plan.request.spec),
                  "one analysis for all pairs: no windows, lists, --rr-only or auto");
  options.require("each-column", !is_precomputed(plan.request.spec), "series, and no precomputed matrix");
  options.forbid_together("each-column", "flatten");
  if (csv && int{tables.histograms} + int{tables.profile} + int{tables.per_vector} > 1) {
    throw OptionError(
        "CSV holds one table: choose among --histograms, --profile and --per-vector, or use --json");
  }
  if (!plan.rr_only) return;
  const Request& request = plan.request;
  options.require("rr-only", request.spec.threshold.has_value(), "--threshold");
  options.require("rr-only", request.listed.size() == (request.sweep.threshold.empty() ? 0 : 1),
                  "one value for every option but --threshold");
  for (const char* name : {"window", "histograms", "profile", "per-vector", "trend", "network",
                           "recurrence-times", "line-counts", "k2", "horizontal", "triangles", "rectangles",
                           "microstates", "peak", "profile-only", "confidence"}) {
    options.forbid_together("rr-only", name);
  }
}

class RqaCommand final : public SharedCommand {
 public:
  explicit RqaCommand(Console& console)
      : SharedCommand({"rqa FILE... [OPTION...]",
                       "Measures the recurrences of each FILE; '-' is standard input.\n"
                       "--dim, --delay, --threshold, --rate, --lmin and --vmin take a list too, as a,b,c or\n"
                       "from:to[:step]. Every combination is then analysed."}) {
    // The convention depends on the kind of plot, so these come first.
    options.group("Pairs of series");
    options.add("pairs", "FILE",
                "in place of FILE: a table whose columns first and second name the files of each pair. Its "
                "other columns go into the results",
                plan_.request.pairs_file);
    options.add_all(schema::pair_options, plan_.request.pairs);
    plan_.request.add_plot_options(options);
    plan_.request.add_measure_options(options);
    options.group("Estimates, for series too long to count");
    options.add_all(schema::rqa_options, plan_.request.spec, schema::of_estimate);
    options.group("Many analyses");
    plan_.request.add_window_options(options);
    options.add_switch("each-column", "analyse each chosen column (default: all) as a series of its own",
                       plan_.each_column);
    options.add_switch("rr-only", "compute RR alone, for a whole list of thresholds in one pass",
                       plan_.rr_only);
    destination_.add_to(options);
    options.add_switch("histograms", "add the number of lines of each length", tables_.histograms);
    options.add_switch("per-vector", "add each vector's degree and clustering in the network",
                       tables_.per_vector);
    figures_.add_to(options);
    device_.add_to(options, console);
    sharing_.add_to(options);
  }

  int run(Console& console) override {
    Request& request = plan_.request;
    plan_.files = options.operands();
    tables_.profile = request.spec.profile || request.spec.profile_only;
    request.spec.profile = request.spec.profile || figures_.needs_profile();
    request.spec.network = request.spec.network || tables_.per_vector;
    if (plan_.each_column && request.read.column.empty()) request.read.column = "all";

    check_estimate(options, plan_);
    request.check(options);
    check_combinations(options, plan_, tables_, destination_.format == ReportFormat::csv);
    figures_.check(options, plan_);
    std::vector<std::string> inputs = request.inputs(plan_.files);
    if (!request.pairs_file.empty()) plan_.pairs = read_pairs(request);
    for (const ListedPair& pair : plan_.pairs) inputs.insert(inputs.end(), {pair.first, pair.second});
    sharing_.check(options, destination_.path, figures_.paths(), inputs);

    const Context context = sharing_.open(device_, console);
    if (!sharing_.reports()) {
      run_study(context, plan_, console, [](const PlotSources&, std::span<const RqaResult>) {});
      sharing_.finish();
      // The merge reports the series that have failed.
      return exit_success;
    }
    plan_.keeps_results = figures_.needs_results();
    RqaReport report(destination_, plan_, tables_, console);
    CautionTally cautions;
    Study study = run_study(context, plan_, console,
                            [&](const PlotSources& sources, std::span<const RqaResult> results) {
                              for (const RqaResult& result : results) cautions.add(result.cautions);
                              report.add(sources, results);
                            });
    cautions.tell(study.results, console);
    if (study.placement) console.explain(*study.placement);
    // The numbers come first, so that a figure that fails does not lose them.
    report.finish(study);
    figures_.draw(plan_, study);
    return study.failures.empty() ? exit_success : exit_failure;
  }

 private:
  StudyPlan plan_;
  ReportOptions destination_;
  schema::RqaTables tables_;
  StudyFigures figures_;
  DeviceOptions device_;
  SharingOptions sharing_{"rqa"};
};

}  // namespace

std::unique_ptr<SharedCommand> rqa_command(Console& console) { return std::make_unique<RqaCommand>(console); }

}  // namespace clrecur::cli
