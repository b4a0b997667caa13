#include "rqa/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "recurrence/spec_fields.hpp"

namespace clrecur::cli {
namespace {

void append_prefixed(Record& record, const std::string& prefix, const Record& more) {
  for (const Field& field : more) record.push_back({prefix + field.name, field.value});
}

}  // namespace

Record spec_record(const RqaSpec& spec) {
  Record record;
  recurrence::for_each_field(spec, [&](const char* name, const auto& value) {
    record.push_back({name, value});
  });
  return record;
}

Record ResultView::series() const {
  const Source& source = job().source;
  Record record{{"file", source.file}, {"column", source.column()}};
  if (const auto start = result().start) {
    append(record, {{"start", *start}, {"time", source.recording.time(*start)}});
  }
  append(record, {{"samples", result().samples},
                  {"vectors", result().vectors},
                  {"invalid_vectors", plan_.rr_only ? Value() : result().invalid_vectors}});
  return record;
}

Record ResultView::parameters() const {
  const RqaSpec& given = result().spec;
  RqaSpec effective = given;
  effective.threshold = result().threshold;
  effective.min_threshold = result().min_threshold;
  effective.inclusive = given.inclusive || given.rate;
  Record record = spec_record(effective);

  const bool is_share = given.threshold_unit != ThresholdUnit::absolute;
  const std::optional<Windows>& windows = plan_.request.sweep.windows;
  append(record, {{"threshold_share", is_share ? given.threshold : std::nullopt},
                  {"min_threshold_share", is_share ? given.min_threshold : std::nullopt},
                  {"convention", plan_.request.convention},
                  {"window", windows ? windows->width : Value()},
                  {"step", windows ? windows->step.value_or(windows->width) : Value()}});
  return record;
}

Record ResultView::cross() const {
  if (!job().cross) return {};
  return {
      {"file", job().cross->file}, {"column", job().cross->column()}, {"vectors", result().column_vectors}};
}

std::vector<Record> ResultView::joint() const {
  std::vector<Record> records;
  const auto& thresholds = result().joint_thresholds;
  for (std::size_t k = 0; k < job().joint.size(); ++k) {
    const Job::Joint& further = job().joint[k];
    RqaSpec effective = further.spec.value_or(result().spec);
    effective.threshold = k < thresholds.size() ? thresholds[k] : std::nullopt;
    Record& record =
        records.emplace_back(Record{{"file", further.source->file}, {"column", further.source->column()}});
    for (const Field& field : spec_record(effective)) {
      if (std::ranges::find(joint_fields, field.name) != joint_fields.end()) record.push_back(field);
    }
  }
  return records;
}

Record ResultView::second_series() const {
  Record record;
  append_prefixed(record, "cross_", cross());
  const std::vector<Record> further = joint();
  for (std::size_t k = 0; k < further.size(); ++k) {
    append_prefixed(record, k == 0 ? "joint_" : fmt::format("joint{}_", k + 1), further[k]);
  }
  return record;
}

Record ResultView::measure_values() const {
  Record record;
  for (const Measure& measure : measures()) {
    const bool is_whole = measure.is_count && measure.value >= 0;
    record.push_back({std::string(measure.name),
                      is_whole ? Value(static_cast<std::uint64_t>(measure.value)) : Value(measure.value)});
  }
  return record;
}

std::vector<std::pair<std::string_view, const LineHistogram*>> ResultView::histograms() const {
  std::vector<std::pair<std::string_view, const LineHistogram*>> all{{"diagonal", &result().diagonal},
                                                                     {"vertical", &result().vertical}};
  if (result().spec.recurrence_times) all.emplace_back("recurrence_times", &result().recurrence_times);
  return all;
}

void ResultView::for_each_histogram_row(const RowCallback& receive) const {
  for (const auto& [name, histogram] : histograms()) {
    for (const LineCount& lines : *histogram) {
      receive({{"histogram", name}, {"length", lines.length}, {"count", lines.count}});
    }
  }
}

void ResultView::for_each_profile_row(const RowCallback& receive) const {
  for (const DiagonalCount& diagonal : result().profile) {
    receive({{"lag", diagonal.lag},
             {"RR", diagonal.rate()},
             {"recurrent_cells", diagonal.recurrent_cells},
             {"counted_cells", diagonal.counted_cells}});
  }
}

void ResultView::for_each_vector_row(const RowCallback& receive) const {
  const Network& network = *result().network;
  for (std::size_t i = 0; i < network.degree.size(); ++i) {
    receive({{"vector", i}, {"degree", network.degree[i]}, {"clustering", network.local_clustering(i)}});
  }
}

std::vector<ResultView> result_views(const Report& report) {
  std::vector<ResultView> views;
  for (const Analysis& analysis : report.study.analyses) {
    for (std::size_t k = 0; k < analysis.results.size(); ++k) views.emplace_back(report.plan, analysis, k);
  }
  return views;
}

}  // namespace clrecur::cli
