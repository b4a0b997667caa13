#include "significance/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "common/subject.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

schema::RqaLabels test_labels(const SignificanceReport& report, std::size_t k) {
  return report.sources.labels(report.request, report.tests[k].observed, report.console);
}

Subject test_subject(const SignificanceReport& report, std::size_t k) {
  return Subject(schema::subject_record(report.tests[k].observed, test_labels(report, k)));
}

/// A row for each measure, or for each of its null values.
void for_each_test_row(const SignificanceResult& result, bool null_values,
                       const std::function<void(Record)>& receive) {
  for (const MeasureTest& test : result.measures) {
    for (std::size_t k = 0; null_values && k < test.null_values.size(); ++k)
      receive({{"measure", test.name}, {"surrogate", k}, {"value", test.null_values[k]}});
    if (null_values) continue;
    Record row = Record{{"measure", test.name}} + schema::record_of(test, result);
    for (auto& [name, value] : row) {
      // An open side of the band stays empty.
      if ((name.starts_with("low") || name.starts_with("high")) && std::isinf(*value.as<double>()))
        value = {};
    }
    receive(std::move(row));
  }
}

void write_tests_table(Output& output, const SignificanceReport& report, bool null_values) {
  TextTable table;
  const io::Timeline time(report.sources.first.recording);
  for (const SignificanceResult& result : report.tests) {
    for_each_test_row(result, null_values, [&](Record row) {
      if (!null_values) {
        const auto corrected = std::ranges::find(row, "p_corrected", &Field::name);
        std::rotate(row.begin() + 3, corrected, corrected + 1);
        std::erase_if(row, [](const Field& field) {
          return field.name == "low_corrected" || field.name == "high_corrected";
        });
      }
      if (const std::optional<std::size_t> start = result.observed.start) {
        if (time.has_clock()) row.insert(row.begin(), {"date", time.date(*start)});
        row.insert(row.begin(), {"start", *start});
      }
      table.record(row);
    });
  }
  output.write("\n");
  table.write(output);
}

std::string_view null_hypothesis(SurrogateMethod method) {
  switch (method) {
    case SurrogateMethod::markov: return "each category depends only on the one before";
    case SurrogateMethod::shift: return "the series are not coupled";
    case SurrogateMethod::shuffle: return "the samples are independent";
    case SurrogateMethod::block_shuffle: return "the blocks are independent";
    case SurrogateMethod::twin: return "the surrogates are other runs of the same system";
    default: return "the signal is steady, linearly filtered noise";
  }
}

void write_verdict(Output& output, std::span<const SignificanceResult> tests) {
  const SignificanceResult& first = tests.front();
  std::vector<std::string> found;
  for (const MeasureTest& test : first.measures) {
    const auto windows = std::ranges::count_if(tests, [&](const SignificanceResult& result) {
      return result.measure(test.name).p_corrected <= first.spec.alpha;
    });
    if (windows == 0) continue;
    found.emplace_back(test.name);
    if (first.observed.start) found.back() += fmt::format(" in {} of {} windows", windows, tests.size());
  }
  if (found.empty()) found.emplace_back("nothing");
  output.write(fmt::format("\nNull hypothesis: {}\nSignificant at {} by p_corrected: {}\n",
                           null_hypothesis(first.spec.surrogates.method), first.spec.alpha,
                           fmt::join(found, ", ")));
}

void write_tests_text(Output& output, const SignificanceReport& report) {
  const SignificanceResult& first = report.tests.front();
  Heading heading;
  for (std::size_t k = 0; k < report.tests.size(); ++k) heading.add(test_subject(report, k));
  heading.write(output);
  std::string line;
  for (const Field& field : schema::record_of(first.spec)) {
    if (!field.value.is_unset()) line.append(line.empty() ? "" : ", ").append(phrase(field));
  }
  output.write(line + '\n');
  write_tests_table(output, report, false);
  write_verdict(output, report.tests);
  output.write(
      "\nmean and deviation are of the surrogates whose measure is defined. Below low or above high, p is at "
      "most alpha.\np_corrected allows for all the measures and windows that are tested.\n");
  std::set<std::string> remarks;
  std::map<std::string_view, std::set<std::string_view>> untested;
  for (const SignificanceResult& result : report.tests) {
    for (const MeasureTest& test : result.measures) {
      if (std::isnan(test.value)) {
        remarks.insert(fmt::format("{} is NaN: {}\n", test.name, test.undefined_reason));
      } else if (!test.undefined_reason.empty()) {
        untested[test.undefined_reason].insert(test.name);
      } else if (std::isnan(test.z)) {
        remarks.insert(fmt::format("z of {} is NaN: no two surrogates differ in it\n", test.name));
      }
    }
  }
  for (const auto& [reason, names] : untested)
    output.write(fmt::format("No test of {}: {}\n", fmt::join(names, ", "), reason));
  for (const std::string& remark : remarks) output.write(remark);
  if (report.null_values) write_tests_table(output, report, true);
  output.write(fmt::format("\n{}\n", timings_text(first.observed.seconds, *first.observed.placement)));
}

void write_tests_csv(Output& output, const SignificanceReport& report) {
  CsvWriter csv(output);
  for (std::size_t k = 0; k < report.tests.size(); ++k) {
    const Subject subject = test_subject(report, k);
    const Record last = schema::record_of(report.tests[k].spec) + subject.last_columns();
    for_each_test_row(report.tests[k], report.null_values, [&](const Record& values) {
      csv.row({&subject.series, &values, &last});
    });
  }
}

void write_tests_json(Output& output, const SignificanceReport& report) {
  const auto record = [&](std::size_t k) {
    return schema::record_of(report.tests[k], test_labels(report, k), report.null_values);
  };
  if (!report.request.sweep.windows) return write_json(output, record(0));
  const SignificanceResult& first = report.tests.front();
  write_json(
      output, "results", report.tests.size(), record,
      Record{{"seed", first.spec.surrogates.seed}, {"seconds", schema::record_of(first.observed.seconds)}} +
          schema::version_record());
}

}  // namespace

void SignificanceReport::write(const ReportOptions& destination) const {
  destination.write([&](Output& output) { write_tests_text(output, *this); },
                    [&](Output& output) { write_tests_json(output, *this); },
                    [&](Output& output) { write_tests_csv(output, *this); });
}

}  // namespace clrecur::cli
