#include "rqa/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>

#include "common/subject.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {

class RqaReport::Format {
 public:
  virtual ~Format() = default;
  virtual void add(const RqaResult& result, Record record) = 0;
  virtual void finish(const Study& /*study*/) {}
};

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

/// The ends of the intervals, and the means of strangers.
Record further_columns(const RqaResult& result) {
  Record columns;
  for (const auto& [name, low, high] : result.intervals)
    columns += {{fmt::format("{}_low", name), low}, {fmt::format("{}_high", name), high}};
  for (const Baseline& own : result.strangers)
    columns.push_back({fmt::format("{}_strangers", own.name), own.mean});
  return columns;
}

std::vector<std::string_view> table_names(schema::RqaTables wanted) {
  std::vector<std::string_view> names{"measures"};
  if (wanted.histograms) names.emplace_back("histograms");
  if (wanted.profile) names.emplace_back("profile");
  if (wanted.per_vector) names.emplace_back("per_vector");
  return names;
}

class JsonObject final : public RqaReport::Format {
 public:
  explicit JsonObject(Output& output) : output_(output) {}

  void add(const RqaResult& /*result*/, Record record) override { record_ = std::move(record); }
  void finish(const Study& /*study*/) override { write_json(output_, record_); }

 private:
  Output& output_;
  Record record_;
};

class JsonResults final : public RqaReport::Format {
 public:
  explicit JsonResults(Output& output) : writer_(output, "results") {}

  void add(const RqaResult& /*result*/, Record record) override { writer_.item(std::move(record)); }

  void finish(const Study& study) override {
    Record rest;
    if (!study.baseline.empty()) rest.push_back({"baseline", schema::record_of(study.baseline)});
    writer_.finish(rest + Record{study.failures.field(), {"seconds", schema::record_of(study.seconds)}} +
                   schema::version_record());
  }

 private:
  JsonListWriter writer_;
};

class CsvRows final : public RqaReport::Format {
 public:
  CsvRows(Output& output, std::string_view table) : writer_(output), table_(table) {}

  void add(const RqaResult& result, Record record) override {
    const Subject subject(record);
    const Record last = (table_ == "measures" ? further_columns(result) : Record{}) + subject.last_columns();
    for_each_row(record, table_, [&](const Record& values) {
      writer_.row({&subject.series, &values, &last});
    });
  }

 private:
  CsvWriter writer_;
  std::string_view table_;
};

/// It writes only at the end, when the columns and their widths are known.
class TextTables final : public RqaReport::Format {
 public:
  TextTables(Output& output, std::vector<std::string_view> names)
      : output_(output), names_(std::move(names)), tables_(names_.size()) {}

  void add(const RqaResult& result, Record record) override {
    const Record key = heading_.add(Subject(record), [&](std::size_t place, const Field& field) {
      for (TextTable& table : tables_) table.insert(place, field);
      interval_table_.insert(place, field);
    });
    for (std::size_t k = 0; k < names_.size(); ++k)
      for_each_row(record, names_[k], [&](const Record& values) { tables_[k].record(key + values); });
    measures_ = result.measures();
    intervals_ = result.intervals;
    if (result.spec.estimate) drawn_cells_ = drawn_cells_.value_or(0) + result.counted_cells;
    for (const auto& [name, low, high] : intervals_)
      interval_table_.record(key + Record{{"measure", name}, {"low", low}, {"high", high}});
    for (const Measure& measure : measures_) {
      if (std::isnan(measure.value)) undefined_.emplace(measure.name, measure.undefined_reason);
    }
  }

  void finish(const Study& study) override {
    if (study.results == 0) return;
    heading_.write(output_);
    if (drawn_cells_) {
      output_.write(fmt::format("These are estimates from {} random cells, with {:g}% intervals.\n\n",
                                *drawn_cells_, 100 * estimate_level));
    }
    if (study.results == 1) {
      write_measure_list();
    } else {
      tables_.front().write(output_);
      if (!intervals_.empty()) output_.write("\n");
      interval_table_.write(output_);
      if (!undefined_.empty()) output_.write("\n");
      for (const auto& [name, reason] : undefined_)
        output_.write(fmt::format("{} is NaN: {}\n", name, reason));
    }
    for (const TextTable& table : std::span(tables_).subspan(1)) {
      output_.write("\n");
      table.write(output_);
    }
    if (!study.baseline.empty()) write_baseline(study.baseline);
    output_.write(fmt::format("\n{}\n", timings_text(study.seconds, *study.placement)));
  }

 private:
  void write_measure_list() {
    TextTable table;
    for (const Measure& measure : measures_) {
      std::string remark(measure.description);
      if (std::isnan(measure.value)) remark += fmt::format("; undefined: {}", measure.undefined_reason);
      std::vector<Value> cells{measure.name, schema::value_of(measure), remark};
      const auto interval = std::ranges::find(intervals_, measure.name, &Interval::name);
      const bool has_ends = interval != intervals_.end() && !std::isnan(interval->low);
      const int digits = drawn_cells_ ? 6 : 4;
      if (!intervals_.empty()) {
        cells.insert(
            cells.begin() + 2,
            has_ends ? fmt::format("[{:.{}g}, {:.{}g}]", interval->low, digits, interval->high, digits) : "");
      }
      table.row(cells);
    }
    table.write(output_);
  }

  void write_baseline(std::span<const Baseline> baseline) {
    TextTable table;
    for (const Baseline& own : baseline) {
      table.record({{"measure", own.name},
                    {"pairs", own.value},
                    {"strangers", own.mean},
                    {"deviation", own.deviation},
                    {"p", own.p}});
    }
    output_.write(fmt::format("\nThe means of the real pairs, and of {} pairs of strangers:\n",
                              std::ranges::max(baseline, {}, &Baseline::strangers).strangers));
    table.write(output_);
  }

  Output& output_;
  std::vector<std::string_view> names_;
  std::vector<TextTable> tables_;
  Heading heading_;
  std::optional<std::uint64_t> drawn_cells_;  // of estimates
  // Of the last result.
  std::vector<Measure> measures_;
  std::vector<Interval> intervals_;
  TextTable interval_table_;
  std::set<std::pair<std::string_view, std::string_view>> undefined_;
};

}  // namespace

RqaReport::RqaReport(const ReportOptions& destination, const StudyPlan& plan, schema::RqaTables tables,
                     Console& console)
    : plan_(plan),
      tables_(tables),
      console_(console),
      is_file_(destination.path != standard_stream),
      output_(destination.path) {
  if (destination.format == ReportFormat::text) {
    format_ = std::make_unique<TextTables>(output_, table_names(tables));
  } else if (destination.format == ReportFormat::csv) {
    format_ = std::make_unique<CsvRows>(output_, table_names(tables).back());
  } else if (plan.has_one_result()) {
    format_ = std::make_unique<JsonObject>(output_);
  } else {
    format_ = std::make_unique<JsonResults>(output_);
  }
}

RqaReport::~RqaReport() = default;

void RqaReport::add(const PlotSources& sources, std::span<const RqaResult> results) {
  if (output_.is_unread()) return;
  if (!is_file_ || output_.is_terminal()) console_.erase_progress();
  for (const RqaResult& result : results)
    format_->add(result, schema::record_of(result, sources.labels(plan_.request, result, console_), tables_));
  output_.flush();
}

void RqaReport::finish(const Study& study) {
  // An earlier run's file is worth more than an empty one.
  if (study.results == 0 && is_file_) return;
  format_->finish(study);
  output_.finish();
}

}  // namespace clrecur::cli
