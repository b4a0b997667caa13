#include <fmt/core.h>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "capi/structs.hpp"
#include "clrecur/c/embedding.h"
#include "clrecur/schema/embedding.hpp"

struct clrecur_embedding {
  clrecur::EmbedResult result;
  clrecur::capi::Cautions cautions{result.cautions};
};

namespace clrecur::capi {
namespace {

EmbedSpec embed_spec_from_c(const clrecur_embed_spec* spec) {
  return converted<EmbedSpec>(schema::embed_options, read_spec<EmbedSpec>(schema::embed_options, spec));
}

clrecur_estimate estimate_to_c(const Estimate& estimate) {
  return {or_unset(estimate.value), estimate.reason.c_str()};
}

clrecur_embed_result embedding_to_c(const clrecur_embedding& embedding) {
  const auto& [result, cautions] = embedding;
  return {.delay = {result.delay, result.delay_reason.c_str()},
          .delay_by_mutual_information = estimate_to_c(result.delay_by_mutual_information),
          .delay_by_autocorrelation = estimate_to_c(result.delay_by_autocorrelation),
          .delay_by_zero_crossing = estimate_to_c(result.delay_by_zero_crossing),
          .mutual_information = result.mutual_information.data(),
          .autocorrelation = result.autocorrelation.data(),
          .lag_count = std::min(result.mutual_information.size(), result.autocorrelation.size()),
          .dim = {or_unset(result.dim), result.dim_reason.c_str()},
          .dim_by_correlation = estimate_to_c(result.dim_by_correlation),
          .dim_by_false_neighbours = estimate_to_c(result.dim_by_false_neighbours),
          .dim_by_cao = estimate_to_c(result.dim_by_cao),
          .correlation_dimension = or_unset(result.correlation_dimension),
          .max_dim = result.curves.size(),
          .theiler = or_unset(result.spec.theiler),
          .samples = result.samples,
          .vectors = result.vectors,
          .pairs = result.pairs,
          .radii = result.radii.data(),
          .radius_count = result.radii.size(),
          .seconds = to_c(result.seconds),
          .cautions = cautions.data(),
          .caution_count = cautions.size(),
          .suggested_dim = estimate_to_c(result.suggested_dim),
          .suggested_theiler = result.suggested_theiler};
}

clrecur_dim_curves curves_to_c(const DimCurves& curves) {
  const ScalingRegion scaling =
      curves.scaling.value_or(ScalingRegion{unset_number, unset_number, unset_number});
  return {.close_pairs = curves.close_pairs.data(),
          .correlation_sum = curves.correlation_sum.data(),
          .local_slope = curves.local_slope.data(),
          .radius_count = curves.close_pairs.size(),
          .min_radius = scaling.min_radius,
          .max_radius = scaling.max_radius,
          .correlation_dimension = scaling.correlation_dimension,
          .false_neighbours = curves.false_neighbours,
          .cao_e1 = curves.cao_e1,
          .cao_e2 = curves.cao_e2};
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_embed_spec_init(clrecur_embed_spec* spec, size_t struct_size) {
  return init_spec(schema::embed_options, spec, struct_size, EmbedSpec{});
}

CLRECUR_API clrecur_status clrecur_choose_delay(const clrecur_context* context, const clrecur_series* series,
                                                const clrecur_embed_spec* spec,
                                                clrecur_embedding** embedding) {
  return create(embedding, [&] {
    const Series samples = from_c(series);
    EmbedResult result{choose_delay(from_c(context), samples, embed_spec_from_c(spec))};
    result.samples = samples.length();
    return result;
  });
}

CLRECUR_API clrecur_status clrecur_embed(const clrecur_context* context, const clrecur_series* series,
                                         const clrecur_embed_spec* spec, clrecur_embedding** embedding) {
  return create(embedding, [&] { return embed(from_c(context), from_c(series), embed_spec_from_c(spec)); });
}

CLRECUR_API clrecur_status clrecur_embedding_get(const clrecur_embedding* embedding,
                                                 clrecur_embed_result* result) {
  return translated(
      [&] { write_struct(result, embedding_to_c(required(embedding, "embedding")), "result"); });
}

CLRECUR_API clrecur_status clrecur_embedding_curves(const clrecur_embedding* embedding, size_t dim,
                                                    clrecur_dim_curves* curves) {
  return translated([&] {
    const std::vector<DimCurves>& all = required(embedding, "embedding").result.curves;
    if (dim < 1 || dim > all.size()) {
      throw OptionError(fmt::format("dim is {}, but {} dimensions were measured, from 1", dim, all.size()));
    }
    write_struct(curves, curves_to_c(all[dim - 1]), "curves");
  });
}

CLRECUR_API void clrecur_embedding_destroy(clrecur_embedding* embedding) { delete embedding; }

}  // extern "C"
}  // namespace clrecur::capi
