#include "rqa/report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "common/subject.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

using RowCallback = std::function<void(const Record&)>;

/// The rows of a table of the record: of "measures", "histograms", "profile" or "per_vector".
void for_each_row(const Record& record, std::string_view name, const RowCallback& receive) {
  const Record& table = part(record, name);
  if (name == "measures") return receive(table);
  if (name == "histograms") {
    for (const auto& [kind, histogram] : table) {
      for (const auto& [length, count] : *histogram.as<Record>())
        receive({{"histogram", kind}, {"length", std::stoull(length)}, {"count", count}});
    }
    return;
  }
  for (std::size_t k = 0; k < table.front().value.as<schema::Wholes>()->size(); ++k) {
    Record row = name == "per_vector" ? Record{{"vector", k}} : Record{};
    for (const auto& [column, values] : table) {
      const schema::Reals* reals = values.as<schema::Reals>();
      row.push_back(
          {column, reals != nullptr ? Value((*reals)[k]) : Value((*values.as<schema::Wholes>())[k])});
    }
    receive(row);
  }
}

/// The results of all series in a row. Their records are made one at a time.
class RqaWriter {
 public:
  RqaWriter(const StudyPlan& plan, const Study& study, schema::RqaTables wanted, const Console& console)
      : plan_(plan), study_(study), wanted_(wanted), console_(console) {
    for (const SeriesResults& series : study.analyses) {
      for (const RqaResult& result : series.results) entries_.push_back({&series.sources, &result});
    }
    if (wanted.histograms) tables_.emplace_back("histograms");
    if (wanted.profile) tables_.emplace_back("profile");
    if (wanted.per_vector) tables_.emplace_back("per_vector");
  }

  void json(Output& output) const {
    if (plan_.has_one_result()) return write_json(output, record(0, wanted_));
    const List errors = list_of(study_.failures, [](const Failure& failure) {
      return Record{{"file", failure.file}, {"column", failure.column}, {"error", failure.message}};
    });
    write_json(
        output, "results", entries_.size(), [&](std::size_t k) { return record(k, wanted_); },
        Record{{"errors", errors}, {"seconds", schema::record_of(study_.seconds)}} +
            schema::version_record());
  }

  void csv(Output& output) const {
    CsvWriter writer(output);
    for (std::size_t k = 0; k < entries_.size(); ++k) {
      const Record whole = record(k, wanted_);
      const Subject subject(whole);
      const Record last = subject.last_columns();
      for_each_row(whole, tables_.empty() ? "measures" : tables_.front(), [&](const Record& values) {
        writer.row({&subject.series, &values, &last});
      });
    }
  }

  void text(Output& output) const {
    if (entries_.empty()) return;
    const Heading heading(entries_.size(), [&](std::size_t k) { return Subject(record(k, {})); });
    heading.write(output);
    if (entries_.size() == 1) {
      write_measure_list(output);
    } else {
      write_table(output, heading, "measures");
      write_undefined(output);
    }
    for (const std::string_view name : tables_) {
      output.write("\n");
      write_table(output, heading, name);
    }
    output.write(fmt::format("\n{}\n", timings_text(study_.seconds, *entries_.back().result->placement)));
  }

 private:
  struct Entry {
    const PlotSources* sources;
    const RqaResult* result;
  };

  [[nodiscard]] Record record(std::size_t k, schema::RqaTables tables) const {
    const auto [sources, result] = entries_[k];
    return schema::record_of(*result, sources->labels(plan_.request, *result, console_), tables);
  }

  void write_measure_list(Output& output) const {
    TextTable table;
    for (const Measure& measure : entries_.front().result->measures()) {
      std::string remark(measure.description);
      if (std::isnan(measure.value)) remark += fmt::format("; undefined: {}", measure.undefined_reason);
      table.row({measure.name, schema::value_of(measure), remark});
    }
    table.write(output);
  }

  void write_table(Output& output, const Heading& heading, std::string_view name) const {
    TextTable table;
    for (std::size_t k = 0; k < entries_.size(); ++k) {
      const Record whole = record(k, wanted_);
      const Record key = heading.key(Subject(whole));
      for_each_row(whole, name, [&](const Record& values) { table.record(key + values); });
    }
    table.write(output);
  }

  void write_undefined(Output& output) const {
    std::set<std::pair<std::string_view, std::string_view>> undefined;
    for (const Entry& entry : entries_) {
      for (const Measure& measure : entry.result->measures()) {
        if (std::isnan(measure.value)) undefined.emplace(measure.name, measure.undefined_reason);
      }
    }
    if (!undefined.empty()) output.write("\n");
    for (const auto& [name, reason] : undefined) output.write(fmt::format("{} is NaN: {}\n", name, reason));
  }

  const StudyPlan& plan_;
  const Study& study_;
  schema::RqaTables wanted_;
  const Console& console_;
  std::vector<Entry> entries_;
  std::vector<std::string_view> tables_;
};

}  // namespace

void write_rqa_report(const ReportOptions& destination, const StudyPlan& plan, const Study& study,
                      schema::RqaTables tables, const Console& console) {
  // An earlier run's file is worth more than an empty one.
  if (study.analyses.empty() && destination.path != standard_stream) return;
  const RqaWriter writer(plan, study, tables, console);
  destination.write([&](Output& output) { writer.text(output); },
                    [&](Output& output) { writer.json(output); },
                    [&](Output& output) { writer.csv(output); });
}

}  // namespace clrecur::cli
