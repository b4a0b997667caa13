#include "embed/report.hpp"

#include <fmt/core.h>

#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

/// A record for each dimension; none where only the delay was looked for.
std::vector<Record> dim_curves(const Record& record) {
  std::vector<Record> curves;
  if (schema::find(record, "curves") == nullptr) return curves;
  for (const Value& each : part<List>(record, "curves")) curves.push_back(*each.as<Record>());
  return curves;
}

void write_embed_csv(Output& output, const Record& record) {
  using schema::Reals;
  CsvWriter csv(output);
  const auto row = [&](std::string_view curve, const Value& lag, const Value& dim, const Value& radius,
                       const Value& value) {
    csv.row({{"curve", curve}, {"lag", lag}, {"dim", dim}, {"radius", radius}, {"value", value}});
  };
  for (const char* curve : {"mutual_information", "autocorrelation"}) {
    const auto& values = part<Reals>(record, curve);
    for (std::size_t lag = 0; lag < values.size(); ++lag) row(curve, lag, {}, {}, values[lag]);
  }
  const Value& delay = *schema::find(record, "delay");
  for (const Record& curves : dim_curves(record)) {
    const Value& dim = *schema::find(curves, "dim");
    for (const auto& [name, value] : plain_fields(curves)) {
      if (name != "dim") row(name, delay, dim, {}, value);
    }
    for (const char* curve : {"correlation_sum", "local_slope"}) {
      const auto& values = part<Reals>(curves, curve);
      for (std::size_t k = 0; k < values.size(); ++k)
        row(curve, delay, dim, part<Reals>(record, "radii")[k], values[k]);
    }
  }
}

void write_embed_text(Output& output, const Record& record, const std::string& timings) {
  const auto or_none = [](const Value* value) { return value->is_unset() ? "none" : *value; };
  output.write(fmt::format("{}, {}, {}\n\n", phrase(record[0]), phrase(record[1]), phrase(record[2])));
  TextTable choices;
  TextTable methods;
  for (const std::string name : {"delay", "dim"}) {
    const Value& reason = *schema::find(record, name + "_reason");
    if (!reason.is_unset()) choices.row({name, or_none(schema::find(record, name)), reason});
    for (const auto& [method, answer] : part(record, name + "_by")) {
      const Record& estimate = *answer.as<Record>();
      methods.row({fmt::format("{} by {}", name, method), or_none(schema::find(estimate, "value")),
                   *schema::find(estimate, "reason")});
    }
  }
  choices.write(output);
  output.write("\n");
  methods.write(output);

  TextTable dims;
  const std::vector<Record> curves = dim_curves(record);
  for (const Record& each : curves) dims.record(plain_fields(each));
  if (!curves.empty()) output.write("\n");
  dims.write(output);
  output.write(fmt::format("\n{}\n", timings));
}

}  // namespace

void write_embed_report(const ReportOptions& destination, const Record& record, const std::string& timings) {
  destination.write([&](Output& output) { write_embed_text(output, record, timings); },
                    [&](Output& output) { write_json(output, record); },
                    [&](Output& output) { write_embed_csv(output, record); });
}

}  // namespace clrecur::cli
