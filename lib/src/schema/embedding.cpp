#include "clrecur/schema/embedding.hpp"

namespace clrecur::schema {
namespace {

template <class Method>
Field answer(Method method, const Estimate& estimate) {
  return {std::string(to_name(method)), Record{{"value", estimate.value}, {"reason", estimate.reason}}};
}

Record curves_record(const DimCurves& curves) {
  const std::optional<ScalingRegion>& scaling = curves.scaling;
  return {{"dim", curves.dim},
          {"correlation_dimension", scaling ? scaling->correlation_dimension : Value()},
          {"min_radius", scaling ? scaling->min_radius : Value()},
          {"max_radius", scaling ? scaling->max_radius : Value()},
          {"false_neighbours", curves.false_neighbours},
          {"cao_e1", curves.cao_e1},
          {"cao_e2", curves.cao_e2},
          {"close_pairs", curves.close_pairs},
          {"correlation_sum", curves.correlation_sum},
          {"local_slope", curves.local_slope}};
}

}  // namespace

Record record_of(const EmbedResult& result, const Message::Spelling& spell) {
  const bool has_dim = !result.curves.empty();
  const Record delay_by{answer(DelayMethod::mutual_information, result.delay_by_mutual_information),
                        answer(DelayMethod::autocorrelation, result.delay_by_autocorrelation),
                        answer(DelayMethod::zero_crossing, result.delay_by_zero_crossing)};
  const Record dim_by{answer(DimMethod::correlation, result.dim_by_correlation),
                      answer(DimMethod::false_neighbours, result.dim_by_false_neighbours),
                      answer(DimMethod::cao, result.dim_by_cao)};
  Record record{{"samples", result.samples},
                {"delay", result.delay},
                {"delay_reason", result.delay_reason},
                {"dim", result.dim},
                {"dim_reason", has_dim ? result.dim_reason : Value()},
                {"suggested_dim", result.suggested_dim.value},
                {"suggested_dim_reason", has_dim ? result.suggested_dim.reason : Value()},
                {"suggested_theiler", result.suggested_theiler},
                {"correlation_dimension", result.correlation_dimension},
                {"delay_by", delay_by},
                {"dim_by", has_dim ? dim_by : Record{}},
                {"parameters", values_of(embed_options, result.spec)},
                {"mutual_information", result.mutual_information},
                {"autocorrelation", result.autocorrelation}};
  if (has_dim) {
    List curves;
    for (const DimCurves& each : result.curves) curves.emplace_back(curves_record(each));
    record +=
        {{"vectors", result.vectors}, {"pairs", result.pairs}, {"radii", result.radii}, {"curves", curves}};
  }
  return std::move(record) + call_record(result.cautions, result.placement.get(), result.seconds, spell);
}

}  // namespace clrecur::schema
