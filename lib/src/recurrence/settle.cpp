#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "clrecur/embedding.hpp"
#include "clrecur/rqa.hpp"
#include "clrecur/schema/rqa.hpp"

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

std::vector<Message> choose_embedding(const Context& context, const Series& series, RqaSpec& spec) {
  std::vector<Message> choices;
  const auto take = [&](std::string_view option, std::size_t value, const std::string& reason) {
    choices.push_back("using " + mention(option, std::to_string(value)) + ": " + reason);
    return value;
  };
  if (spec.delay == auto_value) {
    const DelayResult found = choose_delay(context, series, search_spec(spec));
    spec.delay = take("delay", found.delay, found.delay_reason);
  }
  if (spec.dim != auto_value) return choices;
  const EmbedResult found = embed(context, series, search_spec(spec));
  if (!found.dim) {
    throw InputError(mention("dim", "auto") +
                     fmt::format(" finds no dimension at delay {}: {}. ", spec.delay, found.dim_reason) +
                     "The figure of embed shows the curves; give " + mention("dim") +
                     " yourself, or try another " + mention("dim_method") +
                     (choices.empty() ? " or " + mention("delay", "auto") : Message()));
  }
  spec.dim = take("dim", *found.dim, found.dim_reason);
  return choices;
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
  for (const std::string& name : own) copy_option(name, given, spec);
  for_joint([&] { validate(spec); });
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
  schema::for_each_list(plot.spec, sweep, [](auto& member, const Option& option, const auto& list) {
    if (option.is(schema::may_be_auto) && member == auto_value && !list.empty()) member = list.front();
  });
  plot.choices = choose_embedding(context, input.series, plot.spec);
  for (JointSeries& further : plot.input.joint) {
    if (!further.spec) continue;
    if (!further.own.empty()) further.spec = joint_spec(plot.spec, *further.spec, further.own, sweep);
    further.own.clear();
    for_joint([&] {
      validate(*further.spec);
      for (const Message& choice : choose_embedding(context, further.series, *further.spec))
        plot.choices.push_back(choice.of_joint());
    });
  }
  return plot;
}

}  // namespace clrecur
