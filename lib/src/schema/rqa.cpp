#include "clrecur/schema/rqa.hpp"

#include <algorithm>
#include <functional>

namespace clrecur::schema {
namespace {

Record parameters_of(const RqaResult& result, const RqaLabels& labels) {
  const RqaSpec& given = result.spec;
  RqaSpec effective = given;
  effective.threshold = result.threshold;
  effective.min_threshold = result.min_threshold;
  effective.inclusive = given.rate ? !given.strict_rate : given.inclusive;

  const bool is_share = given.threshold_unit != ThresholdUnit::absolute;
  return values_of(rqa_options, effective) +
         Record{{"threshold_share", is_share ? given.threshold : std::nullopt},
                {"min_threshold_share", is_share ? given.min_threshold : std::nullopt},
                {"convention", labels.convention}} +
         window_record(labels.windows) + estimate_record(given);
}

// Its embedding and neighbourhood, and whatever else is its own.
Record joint_record(const RqaResult& result, std::size_t place, RqaLabels::Joint label) {
  label.own.insert(label.own.end(), {"dim", "delay", "metric", "threshold", "rate", "neighbours", "match"});
  RqaSpec effective = result.joint_specs[place];
  const std::optional<double>& distance = result.joint_thresholds[place];
  if (effective.min_threshold && distance && effective.threshold > 0)
    *effective.min_threshold *= *distance / effective.threshold.value_or(1);
  effective.threshold = distance;
  Record options = values_of(rqa_options, effective);
  std::erase_if(options, [&](const Field& field) { return std::ranges::count(label.own, field.name) == 0; });
  return std::move(label.series) + std::move(options);
}

Record histogram_record(const LineHistogram& histogram) {
  Record record;
  for (const LineCount& lines : histogram) record.push_back({std::to_string(lines.length), lines.count});
  return record;
}

Record histograms_record(const RqaResult& result) {
  Record record{{"diagonal", histogram_record(result.diagonal)},
                {"vertical", histogram_record(result.vertical)}};
  if (result.spec.recurrence_times)
    record.push_back({"recurrence_times", histogram_record(result.recurrence_times)});
  if (result.spec.horizontal) record.push_back({"horizontal", histogram_record(result.shapes.horizontal)});
  return record;
}

template <class Column, class Member>
Column profile_column(const std::vector<DiagonalCount>& profile, Member member) {
  Column column(profile.size());
  std::ranges::transform(profile, column.begin(), member);
  return column;
}

Record profile_record(const std::vector<DiagonalCount>& profile) {
  return {{"lag", profile_column<Wholes>(profile, &DiagonalCount::lag)},
          {"RR", profile_column<Reals>(profile, &DiagonalCount::rate)},
          {"recurrent_cells", profile_column<Wholes>(profile, &DiagonalCount::recurrent_cells)},
          {"counted_cells", profile_column<Wholes>(profile, &DiagonalCount::counted_cells)}};
}

Record vectors_record(const Network& network) {
  Reals clustering(network.degree.size());
  for (std::size_t i = 0; i < clustering.size(); ++i) clustering[i] = network.local_clustering(i);
  return {{"degree", network.degree}, {"clustering", std::move(clustering)}};
}

}  // namespace

std::optional<Windows> WindowOptions::windows() const {
  if (step && !window) throw OptionError(mention("step") + " needs " + mention("window"));
  return window ? std::optional(Windows{*window, step}) : std::nullopt;
}

Record estimate_record(const RqaSpec& spec) {
  return spec.estimate ? Record{{"estimate", spec.estimate}, {"seed", spec.seed}} : Record{};
}

Record window_record(const std::optional<Windows>& windows) {
  return {{"window", windows ? windows->width : Value()},
          {"step", windows ? windows->step.value_or(windows->width) : Value()}};
}

Value value_of(const Measure& measure) {
  if (measure.is_count && measure.value >= 0) return static_cast<std::uint64_t>(measure.value);
  if (measure.is_count && measure.value < 0) return static_cast<std::int64_t>(measure.value);
  return measure.value;
}

Record record_of(std::span<const Measure> measures) {
  Record record;
  for (const Measure& measure : measures) record.push_back({std::string(measure.name), value_of(measure)});
  return record;
}

Record record_of(std::span<const Interval> intervals) {
  Record record;
  for (const auto& [name, low, high] : intervals) record.push_back({std::string(name), Reals{low, high}});
  return record;
}

Record record_of(std::span<const Baseline> baselines) {
  Record record;
  for (const auto& [name, value, mean, deviation, p, strangers] : baselines) {
    record.push_back({std::string(name), Record{{"value", value},
                                                {"mean", mean},
                                                {"deviation", deviation},
                                                {"p", p},
                                                {"strangers", strangers}}});
  }
  return record;
}

Record subject_record(const RqaResult& result, const RqaLabels& labels) {
  Record record = labels.series;
  if (result.start) record.push_back({"start", result.start});
  if (!labels.time.is_unset()) record.push_back({"time", labels.time});
  record +=
      {{"samples", result.samples}, {"vectors", result.vectors}, {"invalid_vectors", result.invalid_vectors}};
  if (labels.cross) record.push_back({"cross", *labels.cross + Record{{"vectors", result.column_vectors}}});
  List joint;
  for (std::size_t k = 0; k < result.joint_specs.size(); ++k)
    joint.emplace_back(
        joint_record(result, k, k < labels.joint.size() ? labels.joint[k] : RqaLabels::Joint{}));
  if (!joint.empty()) record.push_back({"joint", std::move(joint)});
  record.push_back({"parameters", parameters_of(result, labels)});
  return record;
}

Record record_of(const RqaResult& result, const RqaLabels& labels, RqaTables tables) {
  Record record = subject_record(result, labels);
  if (result.spec.estimate)
    record.push_back({"estimate", Record{{"cells", result.counted_cells}, {"level", estimate_level}}});
  record.push_back({"measures", record_of(result.measures())});
  if (!result.intervals.empty()) record.push_back({"intervals", record_of(result.intervals)});
  if (!result.strangers.empty()) record.push_back({"strangers", record_of(result.strangers)});
  if (result.spec.k2 && result.has_lines) record.push_back({"k2_curve", result.k2_curve().places});
  if (tables.histograms && !result.spec.estimate) record.push_back({"histograms", histograms_record(result)});
  if (tables.profile && result.spec.profile) record.push_back({"profile", profile_record(result.profile)});
  if (tables.per_vector && result.network) record.push_back({"per_vector", vectors_record(*result.network)});
  return std::move(record) +
         call_record(result.cautions, result.placement.get(), result.seconds, labels.spell);
}

}  // namespace clrecur::schema
