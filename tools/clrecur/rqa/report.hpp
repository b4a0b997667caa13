#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "common/json_writer.hpp"
#include "common/output.hpp"
#include "common/record.hpp"
#include "rqa/study.hpp"

// The results of `clrecur rqa`, as records and in the three formats.
namespace clrecur::cli {

/// The tables that a result can have besides its measures.
struct Details {
  bool histograms = false;
  bool profile = false;
  bool per_vector = false;
};

struct Report {
  const StudyPlan& plan;
  const Study& study;
  /// Of the last job, for results that hold none.
  const Placement& placement;
  Details details;
};

/// One result, in the parts that the formats arrange in their own ways.
class ResultView {
 public:
  ResultView(const StudyPlan& plan, const Analysis& analysis, std::size_t index)
      : plan_(plan), analysis_(analysis), index_(index) {}

  [[nodiscard]] const Job& job() const { return analysis_.job; }
  [[nodiscard]] const RqaResult& result() const { return analysis_.results[index_]; }
  [[nodiscard]] std::vector<Measure> measures() const { return analysis_.measures(index_); }

  /// The file and column, a window's place, and the size.
  [[nodiscard]] Record series() const;
  /// The values that were in effect.
  [[nodiscard]] Record parameters() const;
  /// Empty unless the plot is a cross plot.
  [[nodiscard]] Record cross() const;
  [[nodiscard]] std::vector<Record> joint() const;
  /// cross() and joint() in one record, with names such as "cross_file" and "joint2_dim".
  [[nodiscard]] Record second_series() const;
  [[nodiscard]] Record measure_values() const;

  /// Each histogram that was computed, with its name.
  [[nodiscard]] std::vector<std::pair<std::string_view, const LineHistogram*>> histograms() const;

  using RowCallback = std::function<void(const Record&)>;
  void for_each_histogram_row(const RowCallback& receive) const;
  void for_each_profile_row(const RowCallback& receive) const;
  void for_each_vector_row(const RowCallback& receive) const;

 private:
  const StudyPlan& plan_;
  const Analysis& analysis_;
  std::size_t index_;
};

std::vector<ResultView> result_views(const Report& report);

/// Every field of a spec, as it was given.
Record spec_record(const RqaSpec& spec);

/// The lines that head a text report: what all results share of their series and parameters.
void write_text_heading(Output& output, const std::vector<ResultView>& views);

void write_text(Output& output, const Report& report);
/// The members that tell of a result's series, the second ones included.
void write_series_json(JsonWriter& json, const ResultView& view, Spread spread);
void write_json(Output& output, const Report& report);
/// The parameters and the second series, as columns.
Record csv_parameters(const ResultView& view);
/// A CSV file holds one table: that of the one detail that is asked for, or else the measures.
void write_csv(Output& output, const Report& report);

}  // namespace clrecur::cli
