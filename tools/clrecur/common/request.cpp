#include "common/request.hpp"

#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "clrecur/schema/read.hpp"
#include "common/reading.hpp"

namespace clrecur::cli {
namespace {

constexpr double max_combinations = 100'000;

/// Lets those options take a list that can be swept, and are `of_measures` or are not.
void allow_lists(OptionSet& options, Request& request, bool of_measures) {
  schema::for_each_list(
      request.spec, request.sweep, [&](auto& member, const schema::Option& described, auto& list) {
        if (described.is(schema::of_measures) != of_measures) return;
        Option& option = options.at(dashed(described.name));
        option.apply = [&, name = option.name, single = option.apply](const Argument& argument) {
          if (!is_list(argument.text)) return single(argument);
          parse(argument, list);
          member = list.front();
          request.listed.push_back(name);
        };
      });
}

void add_second_series_options(OptionSet& options, Request& request) {
  request.add_cross_options(options, "make the cross plot against this file");
  options.add("joint", "FILE", "make the joint plot with this file; may be repeated", request.joint_files);
  options.add("joint-column", "COLUMNS", "its columns; without --joint, in the same file",
              request.joint_columns);
  schema::rqa_options(request.spec, [&](auto& member, const schema::Option& described) {
    if (!described.is(schema::per_series)) return;
    Option& option = options.add(member, described);
    option.help = "its own --" + option.name + (described.is(schema::may_be_auto) ? ", or auto" : "");
    option.name.insert(0, "joint-");
    option.repeatable = true;
    option.counts_samples = false;  // each series has its own, so joint_options() sees to that
    option.apply = [&request, name = std::string(described.name)](const Argument& argument) {
      request.joint_values[name].emplace_back(argument.text);
    };
  });
}

bool is_duration(const schema::Option& option, std::string_view text) {
  return option.is(schema::in_samples) && io::is_in_time(text);
}

std::vector<JointOptions> joint_options(const Request& request, const OptionSet& options) {
  const std::size_t count = std::max({request.joint_files.size(), request.joint_columns.size(),
                                      std::size_t{request.has_pairs(Pairing::joint)}});
  if (count > 0 && request.is_cross()) throw OptionError("--cross and --joint exclude each other");
  const auto check_entries = [&](const std::string& name, const std::vector<std::string>& list) {
    options.require(name, count > 0, "--joint or --joint-column");
    options.require(name, list.size() == 1 || list.size() == count,
                    fmt::format("to be given once, or once for each of the {} joint series", count));
  };
  check_entries("joint", request.joint_files);
  check_entries("joint-column", request.joint_columns);
  for (const auto& [name, list] : request.joint_values) check_entries("joint-" + dashed(name), list);

  std::vector<JointOptions> joint(count);
  for (std::size_t k = 0; k < count && !request.joint_values.empty(); ++k) {
    schema::rqa_options(joint[k].given, [&](auto& member, const schema::Option& option) {
      const auto values = request.joint_values.find(option.name);
      if (values == request.joint_values.end()) return;
      const std::string name = "--joint-" + dashed(option.name);
      const std::string text = joint_entry(values->second, k);
      parse({name, is_duration(option, text) ? stand_in({name, text}) : text}, member, option);
      joint[k].own.emplace_back(option.name);
    });
    joint_spec(request.spec, joint[k].given, joint[k].own, request.sweep);
  }
  return joint;
}

void check_search(const Request& request, const OptionSet& options) {
  const auto is_searched = [&](std::size_t RqaSpec::*member) {
    return request.spec.*member == auto_value ||
           std::ranges::any_of(request.joint,
                               [&](const JointOptions& own) { return own.given.*member == auto_value; });
  };
  for (const char* name : {"delay-method", "max-delay"})
    options.require(name, is_searched(&RqaSpec::delay), "--delay auto");
  for (const char* name : {"dim-method", "max-dim"})
    options.require(name, is_searched(&RqaSpec::dim), "--dim auto");
}

}  // namespace

void Request::add_plot_options(OptionSet& options) {
  add_reading_options(options, read);
  add_second_series_options(options, *this);
  add_embedding_options(options, "The plot");
}

void Request::add_cross_options(OptionSet& options, const std::string& purpose) {
  options.group("A second series, read with the same options");
  options.add("cross", "FILE", purpose, cross_file);
  options.add("cross-column", "COLUMNS", "its columns; without --cross, in the same file", cross_column);
  options.add("cross-samples", "FROM:TO", "its samples, which are then paired by position", cross_samples);
  options.add(align, schema::align_option);
}

void Request::add_embedding_options(OptionSet& options, std::string title) {
  options.group(std::move(title));
  // It comes before the options of the spec, so that they override it.
  options.add(convention, schema::convention_option).apply = [this](const Argument& tool) {
    parse(tool, convention);
    spec = convention_spec(*convention, is_cross());
  };
  options.add_all(schema::rqa_options, spec, 0,
                  schema::of_measures | schema::of_search | schema::of_estimate);
  allow_lists(options, *this, false);
  options.add_action("categorical", "", "the same as --match category", [&](const Argument&) {
    options.forbid_together("categorical", "match");
    spec.match = Match::category;
  });
  options.group("With --delay auto and --dim auto");
  options.add_all(schema::rqa_options, spec, schema::of_search);
}

void Request::add_measure_options(OptionSet& options) {
  options.group("Measures");
  options.add_all(schema::rqa_options, spec, schema::of_measures);
  allow_lists(options, *this, true);
}

void Request::check(const OptionSet& options) {
  options.forbid_several_files(
      "cross",
      "list the pairs in a file for --pairs, or to cross all with that one, write them before --cross");
  options.forbid_several_files(
      "joint", "list the pairs in a file for --pairs, or repeat --joint for each further series of one plot");
  io::validate(read);
  options.require("cross-samples", is_cross(), "--cross or --cross-column");
  options.require("align",
                  is_cross() || !joint_files.empty() || !joint_columns.empty() || !pairs_file.empty(),
                  "a cross or joint plot");
  if (!cross_samples.empty() && !options.given("align")) align = io::Align::position;
  durations = options.durations();
  sweep.windows = windows.windows();
  validate(spec, sweep);
  double combinations = 1;
  schema::for_each_list(spec, sweep,
                        [&](auto& /*member*/, const schema::Option& /*option*/, const auto& list) {
                          combinations *= static_cast<double>(std::max<std::size_t>(list.size(), 1));
                        });
  if (combinations > max_combinations) {
    throw OptionError(fmt::format("the lists make {:.0f} combinations, and the limit is {:.0f}", combinations,
                                  max_combinations));
  }
  joint = joint_options(*this, options);
  check_search(*this, options);
}

Request Request::counted(std::span<const io::Timeline> times, Console& console) const {
  Request own = *this;
  durations.count(schema::rqa_options, own.spec, times[0], console);
  durations.count(schema::window_options, own.windows, times[0], console);
  own.sweep.windows = own.windows.windows();
  schema::for_each_list(own.spec, own.sweep, [&](auto& /*member*/, const schema::Option& option, auto& list) {
    const std::string text = durations.counted(option.name, times[0], console);
    if (list.empty() || text.empty()) return;
    list.clear();
    parse({"--" + dashed(option.name), text}, list);
  });
  for (std::size_t k = 0; k < joint.size(); ++k) {
    schema::rqa_options(own.joint[k].given, [&](auto& member, const schema::Option& option) {
      const auto values = joint_values.find(option.name);
      const std::string text = values == joint_values.end() ? "" : joint_entry(values->second, k);
      const std::string name = "--joint-" + dashed(option.name);
      if (is_duration(option, text)) parse({name, in_samples({name, text}, times[k + 1])}, member);
    });
  }
  return own;
}

void Request::refuse_lists(const OptionSet& options) const {
  for (const std::string& name : listed) options.require(name, false, "one value here, not a list");
}

std::vector<std::string> Request::inputs(std::vector<std::string> files) const {
  files.insert(files.end(), joint_files.begin(), joint_files.end());
  if (!cross_file.empty()) files.push_back(cross_file);
  if (!pairs_file.empty()) files.push_back(pairs_file);
  return files;
}

}  // namespace clrecur::cli
