#include "clrecur/schema/ldpc.hpp"

#include <fmt/core.h>

#include "clrecur/plot/error_rates.hpp"
#include "common/commands.hpp"
#include "common/figures.hpp"
#include "common/sharing.hpp"
#include "ldpc/report.hpp"

namespace clrecur::cli {
namespace {

constexpr std::string_view usual_ebn0 = "0:3:0.5";

/// The published experiment tells curves apart by hundredths of a decibel, which takes many errors.
constexpr std::uint64_t experiment_frame_errors = 1000;
constexpr std::uint64_t experiment_max_frames = 200'000;

struct PublishedCode {
  std::size_t length;
  std::size_t dimension;
  std::string_view ebn0;
};
constexpr PublishedCode published_codes[] = {{1008, 504, "1:3:0.25"}, {8000, 4000, "0:2.5:0.25"}};

// Bits and ranges `from:to`, which may be longer than other lists.
void parse_bits(const Argument& list, std::vector<std::uint32_t>& bits) {
  constexpr std::uint64_t most_bits = 1 << 20;
  for (const Argument& item : list.split(',')) {
    const std::vector<Argument> ends = item.split(':');
    const std::uint64_t first = parse_count(ends.front(), most_bits);
    const std::uint64_t last = parse_count(ends.back(), most_bits);
    if (ends.size() > 2 || last < first || bits.size() > most_bits)
      list.refuse("bits and ranges such as 0:53,100");
    for (std::uint64_t bit = first; bit <= last; ++bit) bits.push_back(static_cast<std::uint32_t>(bit));
  }
}

struct CodeOptions {
  std::string file;
  ldpc::TableSizes sizes;
  std::vector<std::uint32_t> punctured;
  std::vector<std::uint32_t> shortened;
  std::size_t length = 0;
  std::size_t dimension = 0;
  std::size_t column_weight = 3;
  std::uint64_t seed = 0;
  std::string save_path;

  void add_to(OptionSet& options) {
    options.group("The code");
    options.add("code", "FILE", "an alist or QC file, or a table of 5G, DVB-S2 or Wi-Fi", file);
    options.add_all(schema::table_options, sizes);
    options.add_action("regular", "N,K", "a random regular code of N bits, K of them information",
                       [this](const Argument& size) {
                         const std::vector<Argument> parts = size.split(',');
                         if (parts.size() != 2) size.refuse("N,K such as 1008,504");
                         parse(parts[0], length);
                         parse(parts[1], dimension);
                       });
    options.add("column-weight", "N", "the checks on each bit of a regular code (default: 3)", column_weight);
    options.add("code-seed", "N", "chooses the regular code (default: 0)", seed);
    options.add_action("puncture", "LIST", "do not send these bits, counted from 0",
                       [this](const Argument& list) { parse_bits(list, punctured); });
    options.add_action("shorten", "LIST", "fix these information bits at 0, and do not send them",
                       [this](const Argument& list) { parse_bits(list, shortened); });
    options.add("save-code", "FILE", "also write the code as an alist file", save_path);
  }

  [[nodiscard]] LdpcSweep matched(LdpcSweep sweep) const {
    if (!punctured.empty()) sweep.code = sweep.code.puncture(punctured);
    if (!shortened.empty()) sweep.code = sweep.code.shorten(shortened);
    return sweep;
  }

  [[nodiscard]] LdpcSweep regular(std::size_t bits, std::size_t information_bits) const {
    return {
        fmt::format("regular {},{} of weight {} and seed {}", bits, information_bits, column_weight, seed),
        ldpc::Code::regular(bits, information_bits, seed, column_weight)};
  }
};

void add_simulation_options(OptionSet& options, ldpc::SweepSpec& spec, bool& experiment) {
  options.group("The simulation");
  options.add_switch(
      "experiment",
      "repeat the comparison of noise generators by Bashkirov et al., on regular codes of their "
      "two sizes unless one is given",
      experiment);
  options.add("ebn0", "LIST", fmt::format("Eb/N0 in dB (default: {})", usual_ebn0), spec.ebn0_db);
  options.add("esn0", "LIST", "Es/N0 in dB, instead", spec.esn0_db);
  options.add("probability", "LIST", "that a bit is flipped or erased, for the channels bsc and bec",
              spec.probability);
  options.add_all(schema::link_options, spec);
}

void check_ldpc_options(const OptionSet& options, const ldpc::SweepSpec& spec, bool experiment) {
  options.forbid_together("code", "regular");
  const bool has_code = options.given("code") || options.given("regular");
  if (!options.operands().empty()) {
    throw OptionError(
        fmt::format("unexpected '{}': a code's file follows --code", options.operands().front()));
  }
  if (!has_code && !experiment) throw OptionError("a code is missing: give --code FILE or --regular N,K");
  options.forbid_together("code", "column-weight");
  options.forbid_together("code", "code-seed");
  options.forbid_together("experiment", "noise");
  for (const char* name : {"channel", "modulation", "esn0"}) options.forbid_together("experiment", name);
  for (const char* name : {"save-code", "puncture", "shorten"})
    options.require(name, has_code, "--code or --regular");
  const ldpc::TableSizes sizes;
  options.require_all(schema::table_options, sizes, options.given("code"), "--code");
  options.check_needs(schema::link_options, spec);
  options.check_needs(schema::decode_options, spec.decoding);
  ldpc::SweepSpec trial = spec;
  if (trial.ebn0_db.empty() && trial.axis() == ldpc::Axis::ebn0_db) trial.ebn0_db = {0};
  validate(trial);
}

std::vector<LdpcSweep> chosen_codes(const OptionSet& options, const CodeOptions& code) {
  if (options.given("code")) {
    return {code.matched({code.file, ldpc::Code::read(code.file, code.sizes)})};
  }
  std::vector<LdpcSweep> codes;
  if (options.given("regular")) return {code.matched(code.regular(code.length, code.dimension))};
  for (const PublishedCode& size : published_codes)
    codes.push_back(code.regular(size.length, size.dimension));
  return codes;
}

std::vector<double> default_ebn0(const ldpc::Code& code, bool experiment) {
  std::string_view list = usual_ebn0;
  for (const PublishedCode& published : published_codes) {
    if (experiment && code.length() == published.length) list = published.ebn0;
  }
  std::vector<double> values;
  parse({"--ebn0", list}, values);
  return values;
}

std::vector<LdpcSweep> planned_sweeps(std::vector<LdpcSweep> codes, const ldpc::SweepSpec& spec,
                                      bool experiment) {
  using ldpc::Noise;
  constexpr std::pair<Noise, std::size_t> generators[] = {{Noise::host, 2},    {Noise::mwc_div, 1},
                                                          {Noise::mwc_div, 2}, {Noise::mwc_div, 4},
                                                          {Noise::mwc_div, 8}, {Noise::philox, 2}};
  std::vector<LdpcSweep> sweeps;
  for (LdpcSweep& sweep : codes) {
    sweep.spec = spec;
    if (spec.ebn0_db.empty() && spec.axis() == ldpc::Axis::ebn0_db)
      sweep.spec.ebn0_db = default_ebn0(sweep.code, experiment);
    if (!experiment) return {sweep};
    for (const auto& [noise, div] : generators) {
      sweep.spec.noise = noise;
      sweep.spec.div = div;
      sweeps.push_back(sweep);
    }
  }
  return sweeps;
}

void draw_ldpc_sweeps(const plot::Figure& figure, const std::vector<LdpcSweep>& sweeps, bool experiment) {
  std::vector<plot::ErrorRates> curves;
  curves.reserve(sweeps.size());
  for (const LdpcSweep& sweep : sweeps) {
    curves.push_back({sweep.result.points, experiment ? sweep.noise_name() : "",
                      fmt::format("({},{}), {} bits", sweep.code.sent().size(), sweep.code.dimension(),
                                  to_name(sweep.spec.counted))});
  }
  plot::draw_error_rates(figure, curves);
}

struct LdpcCommand final : SharedCommand {
  CodeOptions code;
  ldpc::SweepSpec spec;
  bool experiment = false;
  ReportOptions destination;
  std::string figure_path;
  FigureOptions look;
  DeviceOptions device;
  SharingOptions sharing{"ldpc"};

  explicit LdpcCommand(Console& console)
      : SharedCommand({"ldpc (--code FILE | --regular N,K | --experiment) [OPTION...]",
                       "Measures the error rates of an LDPC code."}) {
    code.add_to(options);
    options.group("The decoder");
    options.add_all(schema::decode_options, spec.decoding);
    add_simulation_options(options, spec, experiment);
    destination.add_to(options);
    options.group("The figure (.png, .svg or .pdf)");
    options.add("plot", "FILE", "draw the error rates", figure_path);
    look.add_to(options);
    device.add_to(options, console);
    sharing.add_to(options);
  }

  int run(Console& console) override {
    if (experiment && !options.given("frame-errors")) spec.frame_errors = experiment_frame_errors;
    if (experiment && !options.given("max-frames")) spec.max_frames = experiment_max_frames;
    check_ldpc_options(options, spec, experiment);
    const plot::Figure figure = figure_path.empty() ? plot::Figure{} : look.at(figure_path);
    sharing.check(options, destination.path, {figure_path, code.save_path}, {code.file});

    std::vector<LdpcSweep> sweeps = planned_sweeps(chosen_codes(options, code), spec, experiment);
    for (const LdpcSweep& sweep : sweeps) validate(sweep.code, sweep.spec);
    const Context context = sharing.open(device, console);
    if (!sharing.reports()) {
      for (const LdpcSweep& sweep : sweeps) ldpc::simulate(context, sweep.code, sweep.spec);
      sharing.finish();
      return exit_success;
    }
    if (!code.save_path.empty()) sweeps.front().code.write_alist(code.save_path);
    LdpcReport report(destination, console, experiment);
    for (LdpcSweep& sweep : sweeps) {
      report.begin(sweep);
      sweep.result = ldpc::simulate(context, sweep.code, sweep.spec,
                                    [&](const ldpc::Point& point) { report.show(sweep, point); });
      report.end(sweep);
    }
    report.finish(sweeps);
    if (!figure_path.empty()) draw_ldpc_sweeps(figure, sweeps, experiment);
    return exit_success;
  }
};

}  // namespace

std::unique_ptr<SharedCommand> ldpc_command(Console& console) {
  return std::make_unique<LdpcCommand>(console);
}

}  // namespace clrecur::cli
