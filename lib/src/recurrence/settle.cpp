#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "clrecur/embedding.hpp"
#include "clrecur/rqa.hpp"
#include "clrecur/schema/rqa.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/own_series.hpp"
#include "recurrence/prepared.hpp"

namespace clrecur {
namespace {

using schema::Option;

bool is_among(std::span<const std::string> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool makes_neighbourhood(std::string_view option) {
  return option == "threshold" || option == "rate" || option == "neighbours" || option == "match";
}

void copy_option(std::string_view name, const RqaSpec& from, RqaSpec& to) {
  bool is_found = false;
  schema::rqa_options(to, [&]<class Member>(Member& member, const Option& option) {
    if (option.name != name || !option.is(schema::per_series)) return;
    is_found = true;
    schema::rqa_options(from, [&]<class Given>(const Given& given, const Option& other) {
      if constexpr (std::is_same_v<Given, Member>) {
        if (other.name == name) member = given;
      }
    });
  });
  if (!is_found) throw OptionError(mention(name) + " cannot differ among the series of a joint plot");
}

// The analysis of a sweep has one spec for such a series, so it would silently keep one value of the list.
void refuse_inherited_lists(const RqaSpec& first, std::span<const std::string> own, const Sweep& sweep) {
  schema::for_each_list(first, sweep, [&](const auto& /*member*/, const Option& option, const auto& list) {
    if (list.empty() || !option.is(schema::per_series)) return;
    if (makes_neighbourhood(option.name) ? std::ranges::any_of(own, makes_neighbourhood)
                                         : is_among(own, option.name))
      return;
    throw OptionError(mention(option.name) + " is a list, so a joint series with options of its own needs " +
                      mention(option.name).of_joint());
  });
}

// Runs `work`, whose errors are about the options of a joint series.
template <class Work>
void for_joint(Work work) {
  try {
    work();
  } catch (const OptionError& error) {
    throw OptionError(error.message().of_joint());
  } catch (const InputError& error) {
    throw InputError("in the joint series, " + error.message().of_joint());
  }
}

Message choice_of(std::string_view option, std::size_t value, std::string_view reason) {
  return "using " + mention(option, std::to_string(value)) + ": " + reason;
}

// An estimate is for series that are too long to search whole. So it takes a stretch with few missing
// samples, from the middle if it can.
Series searched_part(const Series& series, const RqaSpec& spec, std::size_t length) {
  if (!spec.estimate || series.length() <= length) return series;
  std::optional<Series> best;
  std::ptrdiff_t fewest = 0;
  for (const std::size_t eighths : {4, 3, 5, 2, 6, 1, 7, 0, 8}) {
    const Series part =
        recurrence::window_of(series, (series.length() - length) / 8 * eighths, length).series;
    if (part.device_samples()) return part;
    const std::ptrdiff_t missing =
        std::ranges::count_if(part.values(), [](double value) { return std::isnan(value); });
    if (best && missing >= fewest) continue;
    best = part;
    fewest = missing;
  }
  return *best;
}

constexpr std::size_t samples_for_a_delay = 1'000'000;
constexpr std::size_t samples_for_a_dim = 30'000;

// Chooses what is `auto_value` in `spec`, which is that of the plot's first series or of a joint one. Returns
// the series' Theiler window, if that came up on the way.
std::optional<std::size_t> choose_embedding(const Context& context, const Series& series, RqaSpec& spec,
                                            SettledPlot& plot) {
  const auto spelled = [&](const Message& text) { return &spec == &plot.spec ? text : text.of_joint(); };
  std::optional<std::size_t> theiler;
  if (spec.delay == auto_value) {
    const DelayResult found =
        choose_delay(context, searched_part(series, spec, samples_for_a_delay), search_spec(spec));
    spec.delay = found.delay;
    plot.choices.push_back(spelled(choice_of("delay", spec.delay, found.delay_reason)));
    if (!spec.max_delay) theiler = found.suggested_theiler;
  }
  if (spec.dim == auto_value) {
    const std::size_t length = std::max(samples_for_a_dim, 2 * spec.max_dim * spec.delay);
    const EmbedResult found = embed(context, searched_part(series, spec, length), search_spec(spec));
    for (const auto& [kind, message] : found.cautions)
      plot.input.notes.cautions.push_back({kind, spelled(message)});
    const std::size_t least = spec.match == Match::order_pattern ? 2 : 1;
    spec.dim = std::max(found.suggested_dim.value.value_or(least), least);
    plot.choices.push_back(spelled(choice_of("dim", spec.dim, found.suggested_dim.reason)));
    if (!found.dim) {
      const auto [kind, message] = recurrence::unsaturated_caution(spec.dim);
      plot.input.notes.cautions.push_back({kind, spelled(message)});
    }
  }
  return theiler;
}

std::size_t theiler_of(const Context& context, const Series& series) {
  try {
    return choose_delay(context, series).suggested_theiler;
  } catch (const InputError&) {
    // A constant or tiny series has no time scale, and the analysis reports what else is wrong.
    return 1;
  }
}

// Of the plot with the fewest among those of the sweep.
std::size_t least_vectors(const SettledPlot& plot, const Sweep& sweep) {
  RqaSpec longest = plot.spec;
  if (!sweep.dim.empty()) longest.dim = std::ranges::max(sweep.dim);
  if (!sweep.delay.empty()) longest.delay = std::ranges::max(sweep.delay);
  const std::size_t samples = sweep.windows ? sweep.windows->width : plot.input.series.length();
  return samples - std::min(samples, recurrence::longest_reach(recurrence::specs_of(plot.input, longest)));
}

// `known` has an entry for each series, the first included.
void choose_theiler(const Context& context, std::span<const std::optional<std::size_t>> known,
                    const Sweep& sweep, SettledPlot& plot) {
  const std::vector<RqaSpec> specs = recurrence::specs_of(plot.input, plot.spec);
  std::size_t widest = 0;
  for (std::size_t place = 0; place < specs.size(); ++place) {
    if (specs[place].match == Match::category) continue;
    const Series& series = place == 0 ? plot.input.series : plot.input.joint[place - 1].series;
    widest = std::max(
        widest, known[place] ? *known[place]
                             : theiler_of(context, searched_part(series, plot.spec, samples_for_a_delay)));
  }
  if (widest == 0) {
    throw OptionError(mention("theiler", "auto") + " needs numbers, and " + mention("match", "category") +
                      " has labels");
  }
  const std::size_t room = std::max<std::size_t>(least_vectors(plot, sweep) / 4, 1);
  plot.spec.theiler = std::min(widest, room);
  plot.choices.push_back(choice_of("theiler", *plot.spec.theiler,
                                   widest > room
                                       ? "a quarter of the vectors, which is all that they can spare"
                                       : "states that are closer in time are alike anyway"));
}

}  // namespace

RqaSpec joint_spec(const RqaSpec& first, const RqaSpec& given, std::span<const std::string> own,
                   const Sweep& sweep) {
  refuse_inherited_lists(first, own, sweep);
  RqaSpec spec = first;
  if (std::ranges::any_of(own, makes_neighbourhood)) {
    spec.threshold = spec.rate = spec.min_threshold = std::nullopt;
    spec.neighbours.reset();
    spec.match = Match::distance;
    if (!is_among(own, "threshold")) spec.threshold_unit = ThresholdUnit::absolute;
  }
  if (is_among(own, "dim") || is_among(own, "delay")) spec.lags.reset();
  if (is_among(own, "lags")) spec.dim = spec.delay = 1;
  for (const std::string& name : own) copy_option(name, given, spec);
  if (spec.match == Match::category) {
    spec.detrend = false;
    spec.deseason.reset();
  }
  spec.rectangles = false;
  // What it inherits as `auto_value` is chosen on the first series, whatever this one holds.
  RqaSpec trial = spec;
  if (trial.dim == auto_value && !is_among(own, "dim")) trial.dim = 2;
  if (trial.delay == auto_value && !is_among(own, "delay")) trial.delay = 1;
  if (trial.theiler == auto_value) trial.theiler.reset();
  for_joint([&] { validate(trial); });
  return spec;
}

SettledPlot settle(const Context& context, const RqaInput& input, const RqaSpec& spec, const Sweep& sweep) {
  validate(spec, sweep);
  for (const JointSeries& further : input.joint) {
    if (!further.spec && !further.own.empty())
      throw OptionError("a joint series names options, but has no spec");
    if (!further.own.empty()) joint_spec(spec, *further.spec, further.own, sweep);
  }
  SettledPlot plot{input, spec};
  recurrence::take_matrix(context, plot.input, spec);
  recurrence::adjust(context, plot.input, spec);
  schema::for_each_list(plot.spec, sweep, [](auto& member, const Option& option, const auto& list) {
    if (option.is(schema::may_be_auto) && member == auto_value && !list.empty()) member = list.front();
  });
  bool is_searched = false;
  bool may_take_knee = false;
  std::vector<std::optional<std::size_t>> theilers;
  const auto choose = [&](const Series& series, RqaSpec& own) {
    is_searched = is_searched || own.dim == auto_value || own.delay == auto_value;
    may_take_knee =
        may_take_knee || (own.delay == auto_value && own.delay_method == DelayMethod::mutual_information);
    theilers.back() = choose_embedding(context, series, own, plot);
  };
  theilers.emplace_back();
  choose(plot.input.series, plot.spec);
  for (JointSeries& further : plot.input.joint) {
    theilers.emplace_back();
    if (!further.spec) continue;
    if (!further.own.empty()) further.spec = joint_spec(plot.spec, *further.spec, further.own, sweep);
    further.own.clear();
    if (further.spec->theiler == auto_value) further.spec->theiler.reset();
    for_joint([&] {
      validate(*further.spec);
      choose(further.series, *further.spec);
    });
  }

  std::vector<Message>& former = plot.input.notes.former_defaults;
  if (may_take_knee) former.push_back(mention("delay_method", to_name(DelayMethod::first_minimum)));
  if (plot.input.cross) {
    // There is no line of identity to keep away from.
    if (spec.theiler == auto_value) plot.spec.theiler = 0;
  } else if (spec.theiler ? spec.theiler == auto_value : is_searched) {
    choose_theiler(context, theilers, sweep, plot);
    if (!spec.theiler) former.push_back(mention("theiler", "1"));
  }
  return plot;
}

}  // namespace clrecur
