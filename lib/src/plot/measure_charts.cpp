#include "plot/measure_charts.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"

namespace clrecur::plot {
namespace {

constexpr std::size_t max_measures = 12;

template <auto Member>
std::optional<double> spec_value(const RqaResult& result) {
  return result.spec.*Member;
}

std::optional<double> window_middle(const RqaResult& result) {
  if (!result.start) return std::nullopt;
  return static_cast<double>(*result.start) + (std::max(static_cast<double>(result.samples), 1.0) - 1) / 2;
}

constexpr std::array<Parameter, 8> parameters{{
    {"dim", "Embedding dimension", Scale::whole_numbers, spec_value<&RqaSpec::dim>},
    {"delay", "Delay (samples)", Scale::whole_numbers, spec_value<&RqaSpec::delay>},
    {"threshold", "Threshold", Scale::linear, spec_value<&RqaSpec::threshold>},
    {"rate", "Target recurrence rate", Scale::linear, spec_value<&RqaSpec::rate>},
    {"neighbours", "Neighbours", Scale::whole_numbers, spec_value<&RqaSpec::neighbours>},
    {"lmin", "Shortest diagonal line", Scale::whole_numbers, spec_value<&RqaSpec::lmin>},
    {"vmin", "Shortest vertical line", Scale::whole_numbers, spec_value<&RqaSpec::vmin>},
    {"window at", "", Scale::linear, window_middle},
}};
constexpr auto sweepable = std::span(parameters).first(parameters.size() - 1);

std::size_t distinct_values(std::span<const RqaResult> results, const Parameter& parameter) {
  std::set<std::optional<double>> values;
  for (const RqaResult& result : results) values.insert(parameter.of(result));
  return values.size();
}

/// The results of one curve, by their place along x.
struct ResultGroup {
  std::string name;
  std::map<double, const RqaResult*> members;
};

std::string group_name(const RqaResult& result, const std::vector<const Parameter*>& varying) {
  std::string name;
  for (const Parameter* parameter : varying) {
    if (const auto value = parameter->of(result)) {
      name += fmt::format("{}{} {:.12g}", name.empty() ? "" : ", ", parameter->name, *value);
    }
  }
  return name;
}

/// Results that agree in every parameter come from different series, and get different curves too.
std::vector<ResultGroup> group_results(std::span<const RqaResult> results, const Parameter& along,
                                       std::span<const std::string> series) {
  std::vector<const Parameter*> varying;
  for (const Parameter& parameter : parameters) {
    if (&parameter != &along && distinct_values(results, parameter) > 1) varying.push_back(&parameter);
  }
  std::vector<ResultGroup> groups;
  std::map<std::pair<std::string, double>, std::size_t> repeats;
  std::map<std::pair<std::string, std::size_t>, std::size_t> places;
  for (const RqaResult& result : results) {
    const double x = *along.of(result);
    std::string name = group_name(result, varying);
    if (const auto index = static_cast<std::size_t>(&result - results.data()); index < series.size())
      name.insert(0, series[index] + (name.empty() ? "" : ", "));
    const auto [place, is_new] = places.try_emplace({name, repeats[{name, x}]++}, groups.size());
    if (is_new) groups.push_back({name});
    groups[place->second].members[x] = &result;
  }
  if (std::any_of(places.begin(), places.end(), [](const auto& place) { return place.first.second > 0; })) {
    for (const auto& [key, place] : places) {
      groups[place].name =
          fmt::format("series {}{}{}", key.second + 1, key.first.empty() ? "" : ", ", key.first);
    }
  }
  return groups;
}

std::vector<Measure> drawable_measures(const RqaResult& result) {
  std::vector<Measure> measures = result.measures();
  measures.push_back({"threshold", "", result.threshold.value_or(base::not_a_number)});
  return measures;
}

bool has_fixed_rate(const RqaResult& result) {
  return result.spec.rate && result.threshold != 0 && result.joint_specs.empty();
}

void add_curves(std::vector<Chart>& charts, const ResultGroup& group, Colour colour) {
  for (Chart& chart : charts) chart.curves.push_back({.colour = colour});
  for (const auto& [x, result] : group.members) {
    const std::vector<Measure> measures = drawable_measures(*result);
    for (Chart& chart : charts) {
      const auto found = std::find_if(measures.begin(), measures.end(),
                                      [&](const Measure& measure) { return measure.name == chart.y.label; });
      chart.curves.back().points.push_back({x, found == measures.end() ? base::not_a_number : found->value});
    }
  }
}

}  // namespace

const Measure& measure_named(const std::vector<Measure>& measures, std::string_view name) {
  std::string choices;
  for (const Measure& measure : measures) {
    if (base::lower_case(measure.name) == base::lower_case(name)) return measure;
    choices += fmt::format("{}{}", choices.empty() ? "" : ", ", measure.name);
  }
  throw OptionError(fmt::format("there is no measure '{}' to draw: choose among {}", name, choices));
}

std::vector<std::string> measures_to_draw(std::vector<std::string> names) {
  if (names.empty()) names = {"RR", "DET", "L", "ENTR", "LAM", "TT"};
  if (names.size() > max_measures) {
    throw OptionError(fmt::format("a figure holds at most {} measures, not {}", max_measures, names.size()));
  }
  return names;
}

const Parameter& window_parameter() { return parameters.back(); }

const Parameter& swept_parameter(std::span<const RqaResult> results, std::string_view name) {
  std::vector<std::string_view> names;
  std::vector<std::size_t> counts;
  for (const Parameter& parameter : sweepable) {
    names.push_back(parameter.name);
    counts.push_back(distinct_values(results, parameter));
  }
  if (!name.empty()) return parameters[find_name(names, name, "swept parameter")];
  return parameters[static_cast<std::size_t>(std::max_element(counts.begin(), counts.end()) -
                                             counts.begin())];
}

Chart empty_chart(const Measure& measure, const Parameter& along) {
  return {{std::string(along.label), along.scale},
          {std::string(measure.name), measure.is_count ? Scale::whole_numbers : Scale::linear}};
}

void check_drawable(std::span<const RqaResult> results, const Parameter& along) {
  if (results.empty()) throw InputError("there are no results to draw");
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (std::isfinite(along.of(results[k]).value_or(base::not_a_number))) continue;
    throw InputError(fmt::format("result {} has no {} to draw it at", k,
                                 &along == &window_parameter() ? "window" : along.name));
  }
}

namespace {

void add_intervals(MeasureCharts& drawn, std::span<const RqaResult> results, const Parameter& along,
                   std::span<const std::string> names) {
  const RqaSpec& spec = results.front().spec;
  const std::optional<double> level = spec.estimate ? estimate_level : spec.confidence;
  if (!level) return;
  const std::vector<Measure> measures = drawable_measures(results.front());
  for (std::size_t k = 0; k < names.size(); ++k) {
    std::vector<BandSection>& band = drawn.charts[k].band;
    for (const RqaResult& result : results) {
      const auto own =
          std::ranges::find(result.intervals, measure_named(measures, names[k]).name, &Interval::name);
      if (own != result.intervals.end()) band.push_back({along.of(result).value_or(0), own->low, own->high});
    }
    std::ranges::sort(band, {}, &BandSection::x);
  }
  drawn.legend.entries.push_back(
      {{}, fmt::format("{:.6g}% intervals", 100 * *level), band_colour, Mark::shading});
}

}  // namespace

MeasureCharts measure_charts(std::span<const RqaResult> results, const Parameter& along,
                             std::vector<std::string> names, std::span<const std::string> series) {
  const bool is_usual = names.empty();
  names = measures_to_draw(std::move(names));
  check_drawable(results, along);
  if (is_usual && results.front().spec.profile_only) names.resize(1);
  if (is_usual && std::ranges::all_of(results, has_fixed_rate)) names.front() = "threshold";
  if (is_usual && results.front().spec.profile_only && results.front().spec.peak)
    names.insert(names.end(), {"RRpeak", "peak_lag"});
  MeasureCharts drawn;
  const std::vector<Measure> measures = drawable_measures(results.front());
  for (const std::string& name : names)
    drawn.charts.push_back(empty_chart(measure_named(measures, name), along));
  const std::vector<ResultGroup> groups = group_results(results, along, series);
  const std::size_t shown = std::min(groups.size(), curve_colours.size());
  for (std::size_t k = 0; k < shown; ++k) {
    add_curves(drawn.charts, groups[k], curve_colours[k]);
    if (groups.size() > 1) drawn.legend.entries.push_back({{}, groups[k].name, curve_colours[k]});
  }
  if (groups.size() == 1) add_intervals(drawn, results, along, names);
  if (shown < groups.size()) drawn.legend.remark = fmt::format("{} of {} curves", shown, groups.size());
  if (const std::optional<double> tolerance = results.front().spec.estimate) {
    std::string& remark = drawn.legend.remark;
    remark +=
        fmt::format("{}estimates, with a tolerance of {:.6g}%", remark.empty() ? "" : "; ", 100 * *tolerance);
  }
  return drawn;
}

}  // namespace clrecur::plot
