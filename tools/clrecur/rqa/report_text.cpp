#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/run_options.hpp"
#include "common/tables.hpp"
#include "rqa/report.hpp"

namespace clrecur::cli {
namespace {

Record description(const ResultView& view) {
  Record record = view.series();
  append(record, view.parameters());
  append(record, view.second_series());
  return record;
}

/// Which fields of description() differ among the results.
std::vector<bool> varying_fields(const std::vector<ResultView>& views) {
  const Record first = description(views.front());
  std::vector<bool> varies(first.size());
  for (const ResultView& view : views) {
    const Record record = description(view);
    for (std::size_t k = 0; k < first.size(); ++k) varies[k] = varies[k] || record[k].value != first[k].value;
  }
  return varies;
}

Record only(Record record, const std::vector<bool>& varies, bool varying) {
  Record kept;
  for (std::size_t k = 0; k < record.size(); ++k) {
    if (varies[k] == varying) kept.push_back(std::move(record[k]));
  }
  return kept;
}

/// The main parameters always are; the others only where they are not the default.
bool is_worth_showing(const Field& field) {
  static const Record defaults = spec_record({});
  constexpr std::string_view main_parameters[] = {"dim", "delay", "metric", "lmin", "vmin"};
  if (std::ranges::find(main_parameters, field.name) != std::end(main_parameters)) return true;
  if (field.name == "invalid_vectors" && field.value == Value(0U)) return false;
  const auto usual = std::ranges::find(defaults, field.name, &Field::name);
  return !field.value.is_unset() && (usual == defaults.end() || usual->value != field.value);
}

void write_heading(Output& output, const Record& common) {
  constexpr std::size_t line_width = 100;
  std::string line;
  for (const Field& field : common) {
    if (!is_worth_showing(field)) continue;
    const std::string item = phrase(field);
    const bool starts_part = field.name == "dim" || field.name == "theiler" || field.name.ends_with("_file");
    if (!line.empty() && (starts_part || line.size() + item.size() > line_width)) {
      output.write(line + '\n');
      line.clear();
    }
    line.append(line.empty() ? "" : ", ").append(item);
  }
  output.write(line + "\n\n");
}

void write_measure_list(Output& output, const ResultView& view) {
  TextTable table;
  const Record values = view.measure_values();
  const std::vector<Measure> measures = view.measures();
  for (std::size_t k = 0; k < measures.size(); ++k) {
    std::string remark(measures[k].description);
    if (std::isnan(measures[k].value)) remark += fmt::format("; undefined: {}", measures[k].undefined_reason);
    table.row({measures[k].name, values[k].value, remark});
  }
  table.write(output);
}

void write_measure_table(Output& output, const std::vector<ResultView>& views,
                         const std::vector<bool>& varies) {
  TextTable table;
  std::set<std::pair<std::string_view, std::string_view>> undefined;
  for (const ResultView& view : views) {
    Record row = only(description(view), varies, true);
    append(row, view.measure_values());
    table.record(row);
    for (const Measure& measure : view.measures()) {
      if (std::isnan(measure.value)) undefined.emplace(measure.name, measure.undefined_reason);
    }
  }
  table.write(output);
  if (!undefined.empty()) output.write("\n");
  for (const auto& [name, reason] : undefined) output.write(fmt::format("{} is NaN: {}\n", name, reason));
}

void write_detail_table(Output& output, const std::vector<ResultView>& views, const std::vector<bool>& varies,
                        void (ResultView::*for_each_row)(const ResultView::RowCallback&) const) {
  TextTable table;
  for (const ResultView& view : views) {
    const Record key = only(description(view), varies, true);
    (view.*for_each_row)([&](const Record& values) {
      Record row = key;
      append(row, values);
      table.record(row);
    });
  }
  output.write("\n");
  table.write(output);
}

}  // namespace

void write_text_heading(Output& output, const std::vector<ResultView>& views) {
  write_heading(output, only(description(views.front()), varying_fields(views), false));
}

void write_text(Output& output, const Report& report) {
  const std::vector<ResultView> views = result_views(report);
  if (views.empty()) return;
  const std::vector<bool> varies = varying_fields(views);
  write_heading(output, only(description(views.front()), varies, false));
  if (views.size() == 1) {
    write_measure_list(output, views.front());
  } else {
    write_measure_table(output, views, varies);
  }
  const Details& details = report.details;
  if (details.histograms) write_detail_table(output, views, varies, &ResultView::for_each_histogram_row);
  if (details.profile) write_detail_table(output, views, varies, &ResultView::for_each_profile_row);
  if (details.per_vector) write_detail_table(output, views, varies, &ResultView::for_each_vector_row);
  output.write(fmt::format("\n{}\n", timings_text(report.study.seconds, report.placement)));
}

}  // namespace clrecur::cli
