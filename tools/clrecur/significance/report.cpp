#include "significance/report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "common/json_writer.hpp"
#include "common/tables.hpp"
#include "rqa/report.hpp"

namespace clrecur::cli {
namespace {

Record test_parameters(const SignificanceSpec& spec) {
  const SurrogateSpec& own = spec.surrogates;
  return {{"method", own.method},
          {"count", spec.count},
          {"seed", own.seed},
          {"block", own.block},
          {"iterations", own.method == SurrogateMethod::iaaft ? own.iterations : Value()},
          {"alternative", spec.alternative},
          {"alpha", spec.alpha}};
}

Record test_record(const MeasureTest& test) {
  const auto edge = [](double value) { return std::isinf(value) ? Value() : Value(value); };
  return {{"value", test.is_count ? Value(static_cast<std::uint64_t>(test.value)) : Value(test.value)},
          {"p", test.p},
          {"z", test.z},
          {"mean", test.mean},
          {"deviation", test.deviation},
          {"low", edge(test.low)},
          {"high", edge(test.high)},
          {"defined", test.defined}};
}

/// A row for each measure, or for each of its null values.
void for_each_test_row(const SignificanceResult& result, bool null_values,
                       const ResultView::RowCallback& receive) {
  for (const MeasureTest& test : result.measures) {
    if (!null_values) {
      Record row{{"measure", test.name}};
      append(row, test_record(test));
      receive(row);
    }
    for (std::size_t k = 0; null_values && k < test.null_values.size(); ++k)
      receive({{"measure", test.name}, {"surrogate", k}, {"value", test.null_values[k]}});
  }
}

void write_tests_table(Output& output, const SignificanceReport& report, bool null_values) {
  TextTable table;
  for (const SignificanceResult& result : report.tests) {
    for_each_test_row(result, null_values, [&](Record row) {
      if (result.observed.start) row.insert(row.begin(), {"start", *result.observed.start});
      table.record(row);
    });
  }
  output.write("\n");
  table.write(output);
}

void write_tests_text(Output& output, const SignificanceReport& report,
                      const std::vector<ResultView>& views) {
  const SignificanceResult& first = report.tests.front();
  write_text_heading(output, views);
  std::string line;
  for (const Field& field : test_parameters(first.spec)) {
    if (!field.value.is_unset()) line.append(line.empty() ? "" : ", ").append(phrase(field));
  }
  output.write(line + '\n');
  write_tests_table(output, report, false);
  output.write(
      "\nmean and deviation are of the surrogates whose measure is defined. Below low or above high, p is at "
      "most "
      "alpha.\n");
  std::set<std::string> remarks;
  for (const SignificanceResult& result : report.tests) {
    for (const MeasureTest& test : result.measures) {
      if (std::isnan(test.value)) {
        remarks.insert(fmt::format("{} is NaN: {}\n", test.name, test.undefined_reason));
      } else if (std::isnan(test.z)) {
        remarks.insert(fmt::format("z of {} is NaN: no two surrogates differ in it\n", test.name));
      }
    }
  }
  for (const std::string& remark : remarks) output.write(remark);
  if (report.null_values) write_tests_table(output, report, true);
  output.write(fmt::format("\n{}\n", timings_text(first.observed.seconds, *first.observed.placement)));
}

void write_tests_csv(Output& output, const SignificanceReport& report, const std::vector<ResultView>& views) {
  CsvWriter csv(output);
  const Record test = test_parameters(report.tests.front().spec);
  for (std::size_t k = 0; k < views.size(); ++k) {
    const Record series = views[k].series();
    const Record plot = csv_parameters(views[k]);
    for_each_test_row(report.tests[k], report.null_values, [&](const Record& values) {
      csv.row({&series, &values, &test, &plot});
    });
  }
}

void write_call_json(JsonWriter& json, const SignificanceResult& result) {
  json.member("seed", result.spec.surrogates.seed);
  json.object("seconds", timings_record(result.observed.seconds));
  json.members(version_record());
}

void write_test_json(JsonWriter& json, const SignificanceResult& result, const ResultView& view,
                     bool null_values, Spread spread) {
  json.begin_object({}, spread);
  write_series_json(json, view, spread);
  Record parameters = view.parameters();
  append(parameters, test_parameters(result.spec));
  json.object("parameters", parameters, spread);
  json.object("device", device_record(result.observed.placement->device));
  json.object("placement", placement_record(*result.observed.placement));
  json.begin_object("measures", spread);
  for (const MeasureTest& test : result.measures) {
    json.begin_object(test.name);
    json.members(test_record(test));
    if (null_values) json.array("null_values", test.null_values);
    json.end();
  }
  json.end();
  write_call_json(json, result);
  json.end();
}

void write_tests_json(Output& output, const SignificanceReport& report,
                      const std::vector<ResultView>& views) {
  JsonWriter json(output);
  if (report.plan.has_one_result())
    return write_test_json(json, report.tests.front(), views.front(), report.null_values, Spread::lines);
  json.begin_object({}, Spread::lines);
  json.begin_array("results", Spread::lines);
  for (std::size_t k = 0; k < views.size(); ++k)
    write_test_json(json, report.tests[k], views[k], report.null_values, Spread::one_line);
  json.end();
  write_call_json(json, report.tests.front());
  json.end();
}

}  // namespace

void write_significance_report(const ReportOptions& destination, const SignificanceReport& report) {
  std::vector<ResultView> views;
  views.reserve(report.tests.size());
  for (std::size_t k = 0; k < report.tests.size(); ++k) views.emplace_back(report.plan, report.analysis, k);
  Output output(destination.path);
  switch (destination.format) {
    case ReportFormat::text: write_tests_text(output, report, views); break;
    case ReportFormat::json: write_tests_json(output, report, views); break;
    case ReportFormat::csv: write_tests_csv(output, report, views); break;
  }
  output.finish();
}

}  // namespace clrecur::cli
