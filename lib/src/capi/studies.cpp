#include "clrecur/c/studies.h"

#include <algorithm>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "clrecur/images.hpp"
#include "clrecur/schema/studies.hpp"
#include "recurrence/own_series.hpp"

struct clrecur_coupling {
  clrecur::CoupleResult result;
  clrecur::capi::Cautions cautions{result.cautions};
};

struct clrecur_entropies {
  clrecur_entropies(std::vector<clrecur::EntropyResult> all) : results(std::move(all)) {
    for (const clrecur::EntropyResult& result : results) cautions.emplace_back(result.cautions);
  }

  std::vector<clrecur::EntropyResult> results;
  std::vector<clrecur::capi::Cautions> cautions;
};

namespace clrecur::capi {

extern "C" {

CLRECUR_API clrecur_status clrecur_adjusted(const clrecur_context* context, const clrecur_series* series,
                                            int32_t detrend, double deseason, double* values) {
  return translated([&] {
    const Series left = adjusted(from_c(context), recurrence::in_host_memory(from_c(context), from_c(series)),
                                 detrend != 0, std::isnan(deseason) ? std::nullopt : std::optional(deseason));
    std::ranges::copy(left.values(), array_of(values, left.values().size(), "values").begin());
  });
}

CLRECUR_API clrecur_status clrecur_rqa_strangers(const clrecur_context* context,
                                                 const clrecur_rqa_input* pairs, size_t count,
                                                 const clrecur_rqa_spec* spec, clrecur_results** results) {
  return create(results, [&] {
    StrangerStudy study = rqa_strangers(from_c(context), all_from_c(pairs, count, "pairs"), from_c(spec));
    clrecur_results made(std::move(study.pairs));
    made.baseline = std::move(study.baseline);
    return made;
  });
}

CLRECUR_API clrecur_status clrecur_results_baseline(const clrecur_results* results, size_t index,
                                                    const char* name, clrecur_baseline* baseline) {
  return translated([&] {
    const Baseline found = find_named(
        index == CLRECUR_UNSET ? required(results, "results").baseline : result_at(results, index).strangers,
        name, "baseline of");
    write_struct(baseline, {0, found.value, found.mean, found.deviation, found.p, found.strangers},
                 "baseline");
  });
}

CLRECUR_API clrecur_status clrecur_results_difference(const clrecur_results* first, size_t first_index,
                                                      const clrecur_results* second, size_t second_index,
                                                      const char* name, double value_low_high[3]) {
  return translated([&] {
    const Difference found = find_named(
        differences(result_at(first, first_index), result_at(second, second_index)), name, "interval of");
    required(value_low_high, "value_low_high") = found.value;
    value_low_high[1] = found.low;
    value_low_high[2] = found.high;
  });
}

CLRECUR_API clrecur_status clrecur_couple(const clrecur_context* context, const clrecur_series* series,
                                          const clrecur_rqa_spec* plot, const char* measure, int32_t pairing,
                                          size_t width, size_t step, clrecur_coupling** coupling) {
  return create(coupling, [&] {
    CoupleSpec spec{.pairing = to_enum<Pairing>(pairing, "pairing")};
    if (measure != nullptr) spec.measure = measure;
    return couple(from_c(context), from_c(series), from_c(plot), spec, windows_from_c(width, step));
  });
}

CLRECUR_API clrecur_status clrecur_coupling_get(const clrecur_coupling* coupling,
                                                clrecur_couple_result* result) {
  return translated([&] {
    const auto& [found, cautions] = required(coupling, "coupling");
    write_struct(result,
                 {0, found.matrices(), found.channels, found.values.data(), to_c(found.seconds),
                  cautions.data(), cautions.size()},
                 "result");
  });
}

CLRECUR_API void clrecur_coupling_destroy(clrecur_coupling* coupling) { delete coupling; }

CLRECUR_API clrecur_status clrecur_entropy_spec_init(clrecur_entropy_spec* spec, size_t struct_size) {
  return init_spec(schema::entropy_options, spec, struct_size, EntropySpec{});
}

CLRECUR_API clrecur_status clrecur_entropy(const clrecur_context* context, const clrecur_rqa_input* input,
                                           const clrecur_entropy_spec* spec, size_t width, size_t step,
                                           clrecur_entropies** entropies) {
  return create(entropies, [&] {
    const auto own = converted<EntropySpec>(schema::entropy_options,
                                            read_spec<EntropySpec>(schema::entropy_options, spec));
    const std::optional<Windows> windows = windows_from_c(width, step);
    return windows ? entropy_windows(from_c(context), from_c(input), own, *windows)
                   : std::vector{entropy(from_c(context), from_c(input), own)};
  });
}

CLRECUR_API size_t clrecur_entropies_count(const clrecur_entropies* entropies) {
  return entropies == nullptr ? 0 : entropies->results.size();
}

CLRECUR_API clrecur_status clrecur_entropies_get(const clrecur_entropies* entropies, size_t index,
                                                 size_t scale, clrecur_entropy_result* result) {
  return translated([&] {
    check_index(index, required(entropies, "entropies").results.size(), "results");
    const EntropyResult& found = entropies->results[index];
    const Cautions& cautions = entropies->cautions[index];
    if (scale < 1 || scale > found.scales.size())
      throw OptionError("scale must be from 1 to " + std::to_string(found.scales.size()));
    const ScaleEntropy& own = found.scales[scale - 1];
    write_struct(result,
                 {0, own.sample, own.approximate, own.matches, own.longer_matches, found.threshold,
                  or_unset(found.start), to_c(found.seconds), cautions.data(), cautions.size()},
                 "result");
  });
}

CLRECUR_API void clrecur_entropies_destroy(clrecur_entropies* entropies) { delete entropies; }

CLRECUR_API clrecur_status clrecur_image_side(const clrecur_series* batch, size_t count,
                                              const clrecur_rqa_spec* spec, size_t* side) {
  return translated(
      [&] { required(side, "side") = image_side(all_from_c(batch, count, "batch"), from_c(spec)); });
}

CLRECUR_API clrecur_status clrecur_recurrence_images(const clrecur_context* context,
                                                     const clrecur_series* batch, size_t count,
                                                     const clrecur_rqa_spec* spec, int32_t distances,
                                                     double* images, size_t size) {
  return translated([&] {
    recurrence_images(from_c(context), all_from_c(batch, count, "batch"), from_c(spec),
                      distances != 0 ? ImageKind::distances : ImageKind::recurrences,
                      array_of(images, size, "images"));
  });
}

}  // extern "C"
}  // namespace clrecur::capi
