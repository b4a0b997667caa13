#include "common/json_writer.hpp"
#include "common/run_options.hpp"
#include "rqa/report.hpp"

namespace clrecur::cli {
namespace {

void write_histograms_json(JsonWriter& json, const ResultView& view, Spread spread) {
  json.begin_object("histograms", spread);
  for (const auto& [name, histogram] : view.histograms()) {
    json.begin_object(name);
    for (const LineCount& lines : *histogram) json.member(std::to_string(lines.length), lines.count);
    json.end();
  }
  json.end();
}

void write_profile_json(JsonWriter& json, const std::vector<DiagonalCount>& profile, Spread spread) {
  const auto column = [&](std::string_view name, auto member) {
    json.begin_array(name);
    for (const DiagonalCount& diagonal : profile) json.member({}, std::invoke(member, diagonal));
    json.end();
  };
  json.begin_object("profile", spread);
  column("lag", &DiagonalCount::lag);
  column("RR", &DiagonalCount::rate);
  column("recurrent_cells", &DiagonalCount::recurrent_cells);
  column("counted_cells", &DiagonalCount::counted_cells);
  json.end();
}

void write_network_json(JsonWriter& json, const Network& network, Spread spread) {
  json.begin_object("per_vector", spread);
  json.array("degree", network.degree);
  json.begin_array("clustering");
  for (std::size_t i = 0; i < network.degree.size(); ++i) json.member({}, network.local_clustering(i));
  json.end();
  json.end();
}

void write_result_json(JsonWriter& json, const Report& report, const ResultView& view, Spread spread) {
  json.begin_object({}, spread);
  write_series_json(json, view, spread);
  json.object("parameters", view.parameters(), spread);
  const Placement& placement = view.result().placement ? *view.result().placement : report.placement;
  json.object("device", device_record(placement.device));
  json.object("placement", placement_record(placement));
  json.object("measures", view.measure_values(), spread);
  if (report.details.histograms) write_histograms_json(json, view, spread);
  if (report.details.profile) write_profile_json(json, view.result().profile, spread);
  if (report.details.per_vector) write_network_json(json, *view.result().network, spread);
  json.object("seconds", timings_record(view.result().seconds));
  json.members(version_record());
  json.end();
}

}  // namespace

void write_series_json(JsonWriter& json, const ResultView& view, Spread spread) {
  json.members(view.series());
  if (view.job().cross) json.object("cross", view.cross());
  if (!view.job().joint.empty()) {
    json.begin_array("joint", spread);
    for (const Record& further : view.joint()) json.object({}, further);
    json.end();
  }
}

void write_json(Output& output, const Report& report) {
  JsonWriter json(output);
  const std::vector<ResultView> views = result_views(report);
  if (report.plan.has_one_result()) return write_result_json(json, report, views.front(), Spread::lines);

  json.begin_object({}, Spread::lines);
  json.begin_array("results", Spread::lines);
  for (const ResultView& view : views) write_result_json(json, report, view, Spread::one_line);
  json.end();
  json.begin_array("errors", Spread::lines);
  for (const Failure& failure : report.study.failures) {
    json.object({}, {{"file", failure.file}, {"column", failure.column}, {"error", failure.message}});
  }
  json.end();
  json.object("seconds", timings_record(report.study.seconds));
  json.members(version_record());
  json.end();
}

}  // namespace clrecur::cli
