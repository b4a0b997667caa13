#include "common/tables.hpp"
#include "rqa/report.hpp"

namespace clrecur::cli {

Record csv_parameters(const ResultView& view) {
  Record record = view.parameters();
  // These only say which columns there are, and where case is ignored "trend" would hide the measure TREND.
  std::erase_if(record, [](const Field& field) {
    return field.name == "trend" || field.name == "profile" || field.name == "network";
  });
  append(record, view.second_series());
  return record;
}

void write_csv(Output& output, const Report& report) {
  CsvWriter csv(output);
  for (const ResultView& view : result_views(report)) {
    const Record series = view.series();
    const Record parameters = csv_parameters(view);
    const auto write_row = [&](const Record& values) { csv.row({&series, &values, &parameters}); };
    if (report.details.histograms) {
      view.for_each_histogram_row(write_row);
    } else if (report.details.profile) {
      view.for_each_profile_row(write_row);
    } else if (report.details.per_vector) {
      view.for_each_vector_row(write_row);
    } else {
      write_row(view.measure_values());
    }
  }
}

}  // namespace clrecur::cli
