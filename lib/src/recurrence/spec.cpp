#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "base/checks.hpp"
#include "clrecur/schema/rqa.hpp"
#include "recurrence/limits.hpp"
#include "recurrence/terms/lags.hpp"
#include "series/adjust.hpp"

namespace clrecur {
namespace {

void require_option(bool condition, std::string_view option, std::string_view other) {
  if (!condition) throw OptionError(mention(option) + " needs " + mention(other));
}

void check_count(std::string_view name, std::size_t value, std::size_t least,
                 std::size_t greatest = recurrence::max_values) {
  base::check_range(name, value, least, greatest);
}

void check_distance(std::string_view name, const std::optional<double>& value) {
  if (value && !(std::isfinite(*value) && *value >= 0)) {
    throw OptionError(mention(name) +
                      fmt::format(" must be a finite number that is not negative, not {}", *value));
  }
}

void check_ranges(const RqaSpec& spec) {
  base::check_choices(schema::rqa_options, spec);
  if (spec.dim != auto_value) check_count("dim", spec.dim, 1, recurrence::max_components);
  if (spec.delay != auto_value) check_count("delay", spec.delay, 1);
  check_count("lmin", spec.lmin, 1);
  check_count("vmin", spec.vmin, 1);
  check_count("wmin", spec.wmin, 1);
  if (spec.theiler != auto_value) check_count("theiler", spec.theiler.value_or(0), 0);
  check_count("max_lag", spec.max_lag.value_or(0), 0);
  check_count("neighbours", spec.neighbours.value_or(1), 1);
  check_count("microstates", spec.microstates.value_or(2), 2, 4);
  series::check_period(spec.deseason);
  base::check_number("confidence", spec.confidence, 0.5, 0.999);
  base::check_number("estimate", spec.estimate, 1e-4, 0.5);
  check_distance("threshold", spec.threshold);
  check_distance("min_threshold", spec.min_threshold);
  if (spec.rate && !(*spec.rate > 0 && *spec.rate <= 1)) {
    throw OptionError(mention("rate") +
                      fmt::format(" must be above 0 and at most 1 (5% is 0.05), not {}", *spec.rate));
  }
}

void check_neighbourhood(const RqaSpec& spec) {
  std::vector<Message> given;
  if (spec.threshold) given.push_back(mention("threshold"));
  if (spec.rate) given.push_back(mention("rate"));
  if (spec.neighbours) given.push_back(mention("neighbours"));
  if (spec.match != Match::distance) given.push_back(mention("match", to_name(spec.match)));
  if (given.size() > 1) throw OptionError(given[0] + " and " + given[1] + " exclude each other");

  require_option(spec.threshold || !spec.min_threshold, "min_threshold", "threshold");
  require_option(spec.threshold || spec.threshold_unit == ThresholdUnit::absolute, "threshold_unit",
                 "threshold");
  if (spec.min_threshold && *spec.min_threshold > *spec.threshold) {
    throw OptionError(mention("min_threshold") + fmt::format(" {} is above ", *spec.min_threshold) +
                      mention("threshold") + fmt::format(" {}", *spec.threshold));
  }
  if (spec.network && spec.neighbours) {
    throw OptionError(mention("network") + " needs a symmetric plot, which " + mention("neighbours") +
                      " does not give");
  }
}

void check_symbols(const RqaSpec& spec) {
  const bool is_searched = spec.dim == auto_value;
  if (spec.match == Match::order_pattern && !is_searched &&
      (spec.dim < 2 || spec.dim > recurrence::max_pattern_dim)) {
    throw OptionError(mention("dim") + fmt::format(" must be from 2 to {} for order patterns, not {}",
                                                   recurrence::max_pattern_dim, spec.dim));
  }
  const auto refuse_labels = [&](bool is_used, const Message& option) {
    if (!is_used || spec.match != Match::category) return;
    throw OptionError(option + " needs numbers, and " + mention("match", "category") + " has labels");
  };
  refuse_labels(spec.normalize != Normalize::none, mention("normalize"));
  refuse_labels(spec.detrend, mention("detrend"));
  refuse_labels(spec.deseason.has_value(), mention("deseason"));
  refuse_labels(is_searched, mention("dim", "auto"));
  refuse_labels(spec.delay == auto_value, mention("delay", "auto"));
}

// Throws if any of the options that `others` pairs with true is given beside `option`.
void refuse_with(const Message& option, std::initializer_list<std::pair<bool, Mention>> others) {
  for (const auto& [is_given, other] : others) {
    if (is_given) throw OptionError(Message(other) + " and " + option + " exclude each other");
  }
}

void check_vectors(const RqaSpec& spec) {
  const std::pair<bool, Mention> dim{spec.dim != 1, {"dim"}};
  const std::pair<bool, Mention> delay{spec.delay != 1, {"delay"}};
  const std::pair<bool, Mention> patterns{spec.match == Match::order_pattern, {"match", "order-pattern"}};
  const std::pair<bool, Mention> rounding{spec.rounding != Rounding::none, {"rounding"}};
  const std::pair<bool, Mention> deviations{spec.threshold_unit == ThresholdUnit::std,
                                            {"threshold_unit", "std"}};
  const std::pair<bool, Mention> root_dim{spec.default_neighbourhood == DefaultNeighbourhood::root_dim,
                                          {"default_neighbourhood", "root-dim"}};
  if (spec.lags) {
    recurrence::parse_lags(*spec.lags);
    refuse_with(mention("lags"), {dim, delay, patterns, root_dim});
  }
  if (spec.metric == Metric::cosine)
    refuse_with(mention("metric", "cosine"), {rounding, deviations, root_dim});
  if (!is_precomputed(spec)) return;
  refuse_with(mention(spec.match == Match::precomputed ? "match" : "metric", "precomputed"),
              {dim,
               delay,
               patterns,
               rounding,
               deviations,
               root_dim,
               {spec.match == Match::category, {"match", "category"}},
               {spec.lags.has_value(), {"lags"}},
               {spec.theiler == auto_value, {"theiler", "auto"}},
               {spec.normalize != Normalize::none, {"normalize"}},
               {spec.detrend, {"detrend"}},
               {spec.deseason.has_value(), {"deseason"}}});
}

void check_measures(const RqaSpec& spec) {
  if (!spec.profile_only) return;
  refuse_with(mention("profile_only"), {{spec.recurrence_times, {"recurrence_times"}},
                                        {spec.network, {"network"}},
                                        {spec.line_counts, {"line_counts"}},
                                        {spec.k2, {"k2"}},
                                        {spec.horizontal, {"horizontal"}},
                                        {spec.triangles, {"triangles"}},
                                        {spec.rectangles, {"rectangles"}},
                                        {spec.microstates.has_value(), {"microstates"}},
                                        {spec.confidence.has_value(), {"confidence"}}});
}

void check_estimate(const RqaSpec& spec) {
  require_option(spec.estimate || spec.seed == 0, "seed", "estimate");
  if (!spec.estimate) return;
  const auto chosen = [](bool is_refused, const char* name, auto value) {
    return std::pair(is_refused, Mention{name, std::string(to_name(value))});
  };
  if (spec.rounding == Rounding::all) {
    throw OptionError(mention("rounding", "all") + ", which " + mention("convention", "pyrqa") +
                      " sets, and " + mention("estimate") + " exclude each other");
  }
  const ThresholdUnit unit = spec.threshold_unit;
  refuse_with(mention("estimate"),
              {chosen(spec.metric == Metric::precomputed, "metric", spec.metric),
               chosen(spec.match == Match::precomputed, "match", spec.match),
               chosen(unit == ThresholdUnit::mean || unit == ThresholdUnit::max, "threshold_unit", unit),
               chosen(spec.border_lines != BorderLines::keep, "border_lines", spec.border_lines),
               chosen(spec.precision == Precision::single, "precision", spec.precision),
               {spec.neighbours.has_value(), {"neighbours"}},
               {spec.microstates.has_value(), {"microstates"}},
               {spec.confidence.has_value(), {"confidence"}},
               {spec.recurrence_times, {"recurrence_times"}},
               {spec.profile_only, {"profile_only"}}});
  schema::rqa_options(spec, [](const auto& member, const schema::Option& option) {
    if constexpr (std::is_same_v<decltype(member), const bool&>)
      refuse_with(mention("estimate"),
                  {{member && option.is(schema::adds_measures), {std::string(option.name)}}});
  });
  for (const auto& [name, length] : {std::pair("lmin", spec.lmin), std::pair("vmin", spec.vmin)}) {
    if (length <= recurrence::max_followed_line) continue;
    throw OptionError(mention(name) +
                      fmt::format(" must be at most {} with ", recurrence::max_followed_line) +
                      mention("estimate") + fmt::format(", not {}", length));
  }
}

}  // namespace

void validate(const RqaSpec& spec) {
  check_ranges(spec);
  check_neighbourhood(spec);
  check_symbols(spec);
  check_vectors(spec);
  check_measures(spec);
  check_estimate(spec);
  if (spec.dim == auto_value || spec.delay == auto_value) validate(search_spec(spec));
}

void validate(const RqaSpec& spec, const Sweep& sweep) {
  RqaSpec trial = spec;
  schema::for_each_list(trial, sweep, [](auto& member, const schema::Option& /*option*/, const auto& list) {
    if (!list.empty()) member = list.front();
  });
  validate(trial);
  schema::for_each_list(trial, sweep, [&](auto& member, const schema::Option& option, const auto& list) {
    const auto first = member;
    for (const auto value : list) {
      if (option.is(schema::may_be_auto) && value == static_cast<decltype(value)>(auto_value))
        throw OptionError(mention(option.name, "auto") + " cannot be part of a list");
      member = value;
      validate(trial);
    }
    member = first;
  });
  if (trial.dim == auto_value && !sweep.delay.empty())
    throw OptionError(mention("dim", "auto") + " needs one " + mention("delay") + ", not a list");
  if (!sweep.windows) return;
  check_count("window", sweep.windows->width, 1, SIZE_MAX);
  check_count("step", sweep.windows->step.value_or(1), 1, SIZE_MAX);
}

}  // namespace clrecur
