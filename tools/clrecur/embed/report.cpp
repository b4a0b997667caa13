#include "embed/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/json_writer.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

struct MethodAnswer {
  std::string_view method;
  const Estimate& estimate;
};

std::vector<MethodAnswer> delay_answers(const EmbedResult& result) {
  return {{to_name(DelayMethod::mutual_information), result.delay_by_mutual_information},
          {to_name(DelayMethod::autocorrelation), result.delay_by_autocorrelation},
          {to_name(DelayMethod::zero_crossing), result.delay_by_zero_crossing}};
}

std::vector<MethodAnswer> dim_answers(const EmbedResult& result) {
  if (result.curves.empty()) return {};
  return {{to_name(DimMethod::correlation), result.dim_by_correlation},
          {to_name(DimMethod::false_neighbours), result.dim_by_false_neighbours},
          {to_name(DimMethod::cao), result.dim_by_cao}};
}

/// What one dimension has one value of.
Record dim_values(const DimCurves& curves) {
  const std::optional<ScalingRegion>& scaling = curves.scaling;
  return {{"correlation_dimension", scaling ? scaling->correlation_dimension : Value()},
          {"min_radius", scaling ? scaling->min_radius : Value()},
          {"max_radius", scaling ? scaling->max_radius : Value()},
          {"false_neighbours", curves.false_neighbours},
          {"cao_e1", curves.cao_e1},
          {"cao_e2", curves.cao_e2}};
}

void write_answers_json(JsonWriter& json, std::string_view key, const std::vector<MethodAnswer>& answers) {
  json.begin_object(key, Spread::lines);
  for (const auto& [method, estimate] : answers) {
    json.object(method, {{"value", estimate.value}, {"reason", estimate.reason}});
  }
  json.end();
}

void write_dim_curves_json(JsonWriter& json, const EmbedResult& result) {
  json.members({{"vectors", result.vectors}, {"pairs", result.pairs}});
  json.array("radii", result.radii);
  json.begin_array("curves", Spread::lines);
  for (const DimCurves& curves : result.curves) {
    json.begin_object();
    json.member("dim", curves.dim);
    json.members(dim_values(curves));
    json.array("close_pairs", curves.close_pairs);
    json.array("correlation_sum", curves.correlation_sum);
    json.array("local_slope", curves.local_slope);
    json.end();
  }
  json.end();
}

void write_embed_json(Output& output, const EmbedReport& report) {
  const EmbedResult& result = report.result;
  const EmbedSpec& spec = result.spec;
  JsonWriter json(output);
  json.begin_object({}, Spread::lines);
  json.members({{"file", report.source.file},
                {"column", report.source.column()},
                {"samples", report.source.recording.length()},
                {"delay", result.delay},
                {"delay_reason", result.delay_reason},
                {"dim", result.dim},
                {"dim_reason", result.curves.empty() ? Value() : result.dim_reason},
                {"correlation_dimension", result.correlation_dimension}});
  write_answers_json(json, "delay_by", delay_answers(result));
  write_answers_json(json, "dim_by", dim_answers(result));
  json.object("parameters", {{"delay_method", spec.delay_method},
                             {"max_delay", spec.max_delay},
                             {"dim_method", spec.dim_method},
                             {"max_dim", spec.max_dim},
                             {"theiler", spec.theiler},
                             {"normalize", spec.normalize}});
  json.array("mutual_information", result.mutual_information);
  json.array("autocorrelation", result.autocorrelation);
  if (!result.curves.empty()) write_dim_curves_json(json, result);
  json.object("device", device_record(result.placement->device));
  json.object("placement", placement_record(*result.placement));
  json.object("seconds", timings_record(result.seconds));
  json.members(version_record());
  json.end();
}

void write_embed_csv(Output& output, const EmbedResult& result) {
  CsvWriter csv(output);
  const auto row = [&](std::string_view curve, Value lag, Value dim, Value radius, Value value) {
    const Record record{{"curve", curve},
                        {"lag", std::move(lag)},
                        {"dim", std::move(dim)},
                        {"radius", std::move(radius)},
                        {"value", std::move(value)}};
    csv.row({&record});
  };
  const auto lag_rows = [&](std::string_view curve, const std::vector<double>& values) {
    for (std::size_t lag = 0; lag < values.size(); ++lag) row(curve, lag, {}, {}, values[lag]);
  };
  lag_rows("mutual_information", result.mutual_information);
  lag_rows("autocorrelation", result.autocorrelation);
  for (const DimCurves& curves : result.curves) {
    const auto radius_rows = [&](std::string_view curve, const std::vector<double>& values) {
      for (std::size_t k = 0; k < values.size(); ++k)
        row(curve, result.delay, curves.dim, result.radii[k], values[k]);
    };
    for (const Field& field : dim_values(curves)) row(field.name, result.delay, curves.dim, {}, field.value);
    radius_rows("correlation_sum", curves.correlation_sum);
    radius_rows("local_slope", curves.local_slope);
  }
}

void write_embed_text(Output& output, const EmbedReport& report) {
  const EmbedResult& result = report.result;
  const auto or_none = [](const std::optional<std::size_t>& value) { return value ? Value(*value) : "none"; };
  output.write(fmt::format("file {}, {}, samples {}\n\n", printable(report.source.file),
                           phrase({"column", report.source.column()}), report.source.recording.length()));
  TextTable choices;
  choices.row({"delay", result.delay, result.delay_reason});
  if (!result.curves.empty()) choices.row({"dim", or_none(result.dim), result.dim_reason});
  choices.write(output);

  TextTable methods;
  for (const auto& [method, estimate] : delay_answers(result)) {
    methods.row({fmt::format("delay by {}", method), or_none(estimate.value), estimate.reason});
  }
  for (const auto& [method, estimate] : dim_answers(result)) {
    methods.row({fmt::format("dim by {}", method), or_none(estimate.value), estimate.reason});
  }
  output.write("\n");
  methods.write(output);

  TextTable dims;
  for (const DimCurves& curves : result.curves) {
    Record row{{"dim", curves.dim}};
    append(row, dim_values(curves));
    dims.record(row);
  }
  if (!result.curves.empty()) output.write("\n");
  dims.write(output);
  output.write(fmt::format("\n{}\n", timings_text(result.seconds, *result.placement)));
}

}  // namespace

void write_embed_report(const ReportOptions& destination, const EmbedReport& report) {
  Output output(destination.path);
  switch (destination.format) {
    case ReportFormat::text: write_embed_text(output, report); break;
    case ReportFormat::json: write_embed_json(output, report); break;
    case ReportFormat::csv: write_embed_csv(output, report.result); break;
  }
  output.finish();
}

}  // namespace clrecur::cli
