#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/sharing.hpp"
#include "significance/report.hpp"

namespace clrecur::cli {
namespace {

struct TestFigure {
  std::string path;
  DrawnMeasures measures;
  FigureOptions look;

  void add_to(OptionSet& options) {
    options.group("The figure (.png, .svg or .pdf)");
    options.add("plot", "FILE",
                "draw the null distributions; with --window, the measures in their bands; with --cross, the "
                "lag profile",
                path);
    measures.add_to(options, "the measures to draw, such as DET,LAM");
    look.add_to(options);
  }

  void check(const OptionSet& options, const RqaSpec& spec) const {
    options.require("plot-measures", !path.empty(), "--plot");
    measures.check(spec, true,
                   options.given("cross") ? std::vector{peak_name} : std::vector<std::string_view>());
    if (!path.empty()) static_cast<void>(look.at(path));
  }

  void draw(const std::vector<SignificanceResult>& tests, const PlotSources& sources) const {
    if (path.empty()) return;
    if (!tests.front().observed.start)
      return plot::draw_significance(look.at(path), tests.front(), measures.names);
    plot::draw_significance_windows(look.at(path), tests, {signal_of(sources.first), measures.names});
  }
};

class SignificanceCommand final : public SharedCommand {
 public:
  explicit SignificanceCommand(Console& console)
      : SharedCommand(
            {"significance FILE [OPTION...]",
             "Compares each recurrence measure of FILE with those of its surrogates; '-' is standard\n"
             "input. With --cross or --joint, FILE stays and the other series are shifted, which tests "
             "coupling."}) {
    options.group("The test");
    options.add_all(schema::surrogate_options, spec_.surrogates);
    options.add_all(schema::test_options, spec_);
    request_.add_window_options(options);
    request_.add_plot_options(options);
    request_.add_measure_options(options);
    destination_.add_to(options);
    options.add_switch("null-values", "add the measures of each surrogate, up to 10000", null_values_);
    figure_.add_to(options);
    device_.add_to(options, console);
    sharing_.add_to(options);
  }

  int run(Console& console) override {
    const std::string& file = options.only_operand("FILE");
    options.check_needs(schema::surrogate_options, spec_.surrogates);
    validate(spec_);
    request_.refuse_lists(options);
    request_.check(options);
    options.require("profile", !request_.spec.profile, "'clrecur rqa': a profile is no measure to test");
    figure_.check(options, request_.spec);
    sharing_.check(options, destination_.path, {figure_.path}, request_.inputs({file}));

    const Context context = sharing_.open(device_, console);
    PlotSources sources = PlotReader(request_, console).read(file);
    std::vector<SignificanceResult> tests;
    naming(sources.first, [&] {
      const auto [input, plot, choices] = sources.settled(context, request_, console);
      const io::Timeline time(sources.first.recording);
      options.durations().count(schema::surrogate_options, spec_.surrogates, time, console);
      const std::optional<Windows>& windows = sources.sweep.windows;
      tests = windows ? significance_windows(context, input, plot, *windows, spec_)
                      : std::vector{significance(context, input, plot, spec_)};
    });
    console.erase_progress();
    sharing_.finish();
    if (!sharing_.reports()) return exit_success;
    for (const SignificanceResult& test : tests) console.caution(test.observed.cautions);
    console.explain(*tests.front().observed.placement);
    // The numbers come first, so that a figure that fails does not lose them.
    SignificanceReport{request_, sources, tests, null_values_, console}.write(destination_);
    figure_.draw(tests, sources);
    return exit_success;
  }

 private:
  Request request_;
  SignificanceSpec spec_;
  ReportOptions destination_;
  bool null_values_ = false;
  TestFigure figure_;
  DeviceOptions device_;
  SharingOptions sharing_{"significance"};
};

}  // namespace

std::unique_ptr<SharedCommand> significance_command(Console& console) {
  return std::make_unique<SignificanceCommand>(console);
}

}  // namespace clrecur::cli
