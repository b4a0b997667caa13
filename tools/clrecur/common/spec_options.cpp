#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "clrecur/error.hpp"
#include "common/reading.hpp"
#include "common/request.hpp"
#include "recurrence/spec_fields.hpp"

namespace clrecur::cli {
namespace {

enum class Part { plot, measures };

struct FieldHelp {
  std::string_view name;
  Part part;
  std::string_view value_name;
  /// An enumeration's words and every default are appended.
  std::string_view text;
};

constexpr FieldHelp field_helps[] = {
    {"dim", Part::plot, "N", "embedding dimension, or auto"},
    {"delay", Part::plot, "N", "embedding delay in samples, or auto"},
    {"metric", Part::plot, "NAME", "the distance between vectors"},
    {"threshold", Part::plot, "X", "vectors recur when they are closer than this"},
    {"rate", Part::plot, "X", "find the threshold that gives this recurrence rate (default: 0.05)"},
    {"neighbours", Part::plot, "N", "each vector recurs with its N nearest neighbours"},
    {"min_threshold", Part::plot, "X", "vectors closer than this do not recur, which makes a corridor"},
    {"threshold_unit", Part::plot, "UNIT",
     "thresholds can be shares of the standard deviation, or of the mean or largest distance"},
    {"inclusive", Part::plot, "", "a distance equal to the threshold recurs too"},
    {"match", Part::plot, "KIND", "what makes vectors recur; a category may be a word"},
    {"normalize", Part::plot, "[HOW]", "rescale each channel, by zscore if no word follows"},
    {"theiler", Part::plot, "N", "leave out cells with |i - j| < N (default: 1, or 0 in a cross plot)"},
    {"theiler_scope", Part::plot, "SCOPE", "what they are left out of"},
    {"precision", Part::plot, "WORD", "decide as float64 does, or in float32"},
    {"rounding", Part::plot, "WORD", "imitate a tool that works in float32"},
    {"lmin", Part::measures, "N", "the shortest diagonal line"},
    {"vmin", Part::measures, "N", "the shortest vertical line"},
    {"border_lines", Part::measures, "HOW", "diagonal lines that the border cuts"},
    {"main_diagonal_in_lmax", Part::measures, "", "with --theiler 0, the main diagonal can be Lmax"},
    {"recurrence_times", Part::measures, "", "add W, Wmax and Wentr"},
    {"recurrence_time", Part::measures, "HOW", "how a recurrence time is measured"},
    {"wmin", Part::measures, "N", "the shortest recurrence time"},
    {"border_gaps", Part::measures, "", "recurrence times may end at the border or at a missing vector"},
    {"trend", Part::measures, "", "add TREND"},
    {"profile", Part::measures, "", "add the recurrence rate of each diagonal"},
    {"max_lag", Part::measures, "N", "the farthest diagonal of TREND and the profile (default: all)"},
    {"network", Part::measures, "", "add the recurrence network's degree, clustering and transitivity"},
};

const FieldHelp& help_for(std::string_view name) {
  const FieldHelp* found = std::ranges::find(field_helps, name, &FieldHelp::name);
  if (found == std::end(field_helps)) throw std::logic_error(fmt::format("the option {} has no help", name));
  return *found;
}

template <class Member>
Option& add_field(OptionSet& options, const FieldHelp& help, Member& member) {
  std::string name(help.name);
  std::ranges::replace(name, '_', '-');
  std::string text(help.text);
  if constexpr (std::is_same_v<Member, bool>) {
    Option& option = options.add_switch(name, member ? text + " (default: on)" : text, member);
    option.negatable = true;
    return option;
  } else {
    if constexpr (std::is_enum_v<Member>) {
      text += fmt::format(": {} (default: {})", one_of(value_names(member)), to_name(member));
    } else if constexpr (std::is_integral_v<Member>) {
      text += fmt::format(" (default: {})", member);
    }
    return options.add(name, std::string(help.value_name), text, member);
  }
}

template <class Number>
void allow_list(Option& option, Request& request, std::vector<Number>& list) {
  option.apply = [&request, &list, name = option.name, single = option.apply](const Argument& argument) {
    if (!is_list(argument.text)) return single(argument);
    parse(argument, list);
    request.listed.push_back(name);
    single({argument.option, argument.text.substr(0, argument.text.find_first_of(",:"))});
  };
}

void allow_auto(Option& option, bool& automatic) {
  option.apply = [&automatic, manual = option.apply](const Argument& argument) {
    automatic = argument.text == "auto";
    if (!automatic) manual(argument);
  };
}

/// What some fields take besides one value.
void add_forms(Option& option, Request& request) {
  const std::string& name = option.name;
  if (name == "dim") allow_list(option, request, request.sweep.dim);
  if (name == "delay") allow_list(option, request, request.sweep.delay);
  if (name == "threshold") allow_list(option, request, request.sweep.threshold);
  if (name == "rate") allow_list(option, request, request.sweep.rate);
  if (name == "lmin") allow_list(option, request, request.sweep.lmin);
  if (name == "vmin") allow_list(option, request, request.sweep.vmin);
  if (name == "dim") allow_auto(option, request.auto_dim);
  if (name == "delay") allow_auto(option, request.auto_delay);
  if (name == "normalize") option.imply(Normalize::zscore);
}

void add_fields(OptionSet& options, Request& request, Part part) {
  recurrence::for_each_field(request.spec, [&](std::string_view name, auto& member) {
    const FieldHelp& help = help_for(name);
    if (help.part == part) add_forms(add_field(options, help, member), request);
  });
}

void add_second_series_options(OptionSet& options, Request& request) {
  options.group("A second series, read with the same options");
  options.add("cross", "FILE", "make the cross plot against this file", request.cross_file);
  options.add("cross-column", "COLUMNS", "its columns; without --cross, in the same file",
              request.cross_column);
  options.add("cross-samples", "FROM:TO", "its samples", request.cross_samples);
  options.add_repeated("joint", "FILE", "make the joint plot with this file; may be repeated",
                       request.joint_files);
  options.add_repeated("joint-column", "COLUMNS", "its columns; without --joint, in the same file",
                       request.joint_columns);
  for (const std::string_view name : joint_fields) {
    options.add_repeated(fmt::format("joint-{}", name), std::string(help_for(name).value_name),
                         fmt::format("its own --{}", name), request.joint_values[std::string(name)]);
  }
}

}  // namespace

void add_search_options(OptionSet& options, EmbedSpec& search) {
  const auto choices = [](auto method) {
    return fmt::format("{} (default: {})", one_of(value_names(method)), to_name(method));
  };
  options.add("delay-method", "NAME", choices(search.delay_method), search.delay_method);
  options.add("max-delay", "N", "the longest delay to try (default: by the signal's time scale)",
              search.max_delay);
  options.add("dim-method", "NAME", choices(search.dim_method), search.dim_method);
  options.add("max-dim", "N", fmt::format("the highest dimension to try (default: {})", search.max_dim),
              search.max_dim);
}

void add_plot_options(OptionSet& options, Request& request) {
  add_reading_options(options, request.read);
  add_second_series_options(options, request);
  add_embedding_options(options, request, "The plot");
}

void add_embedding_options(OptionSet& options, Request& request, std::string title) {
  options.group(std::move(title));
  // It comes before the fields, so that they override it.
  options.add_action(
      "convention", "TOOL",
      "start from the defaults of " + one_of(value_names(Convention{})) + "; other options override them",
      [&request](const Argument& tool) {
        parse(tool, request.convention);
        request.spec = convention_spec(*request.convention, request.is_cross());
      });
  add_fields(options, request, Part::plot);
  options.add_action("categorical", "", "the same as --match category", [&](const Argument&) {
    options.forbid_together("categorical", "match");
    request.spec.match = Match::category;
  });

  options.group("With --delay auto and --dim auto");
  add_search_options(options, request.search);
}

void add_window_options(OptionSet& options, std::optional<Windows>& windows) {
  const auto positive = [](const Argument& argument) {
    std::size_t samples = 0;
    parse(argument, samples);
    if (samples == 0) argument.refuse("at least 1 sample");
    return samples;
  };
  options.add_action("window", "N", "analyse sliding windows of N samples",
                     [&windows, positive](const Argument& width) { windows = Windows{positive(width)}; });
  options.add_action("step", "N", "samples from one window to the next (default: the window)",
                     [&windows, positive](const Argument& step) {
                       if (!windows) throw OptionError("--step needs --window");
                       windows->step = positive(step);
                     });
}

void add_measure_options(OptionSet& options, Request& request) {
  options.group("Measures");
  add_fields(options, request, Part::measures);
}

}  // namespace clrecur::cli
