#include <algorithm>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "capi/structs.hpp"

namespace clrecur::capi {
namespace {

Sweep sweep_from_c(const clrecur_sweep* theirs) {
  const clrecur_sweep given = read_struct(theirs, "sweep");
  return {.dim = copy_of(given.dim, given.dim_count, "dim"),
          .delay = copy_of(given.delay, given.delay_count, "delay"),
          .threshold = copy_of(given.threshold, given.threshold_count, "threshold"),
          .rate = copy_of(given.rate, given.rate_count, "rate"),
          .lmin = copy_of(given.lmin, given.lmin_count, "lmin"),
          .vmin = copy_of(given.vmin, given.vmin_count, "vmin"),
          .windows = windows_from_c(given.window, given.step)};
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_rqa(const clrecur_context* context, const clrecur_rqa_input* input,
                                       const clrecur_rqa_spec* spec, clrecur_results** results) {
  return create(results, [&] { return rqa(from_c(context), from_c(input), from_c(spec)); });
}

CLRECUR_API clrecur_status clrecur_rqa_windows(const clrecur_context* context, const clrecur_rqa_input* input,
                                               const clrecur_rqa_spec* spec, size_t width, size_t step,
                                               clrecur_results** results) {
  return create(results, [&] {
    return rqa_windows(from_c(context), from_c(input), from_c(spec),
                       windows_from_c(width, step).value_or(Windows{}));
  });
}

CLRECUR_API clrecur_status clrecur_rqa_sweep(const clrecur_context* context, const clrecur_rqa_input* input,
                                             const clrecur_rqa_spec* spec, const clrecur_sweep* sweep,
                                             clrecur_results** results) {
  return create(results,
                [&] { return rqa_sweep(from_c(context), from_c(input), from_c(spec), sweep_from_c(sweep)); });
}

CLRECUR_API clrecur_status clrecur_rqa_batch(const clrecur_context* context, const clrecur_series* batch,
                                             size_t count, const clrecur_rqa_spec* spec,
                                             clrecur_results** results) {
  return create(results,
                [&] { return rqa_batch(from_c(context), all_from_c(batch, count, "batch"), from_c(spec)); });
}

CLRECUR_API clrecur_status clrecur_rqa_pairs(const clrecur_context* context, const clrecur_rqa_input* pairs,
                                             size_t count, const clrecur_rqa_spec* spec,
                                             clrecur_results** results) {
  return create(results,
                [&] { return rqa_pairs(from_c(context), all_from_c(pairs, count, "pairs"), from_c(spec)); });
}

CLRECUR_API clrecur_status clrecur_recurrence_rates(const clrecur_context* context,
                                                    const clrecur_rqa_input* input,
                                                    const clrecur_rqa_spec* spec, const double* thresholds,
                                                    size_t count, double* rates) {
  return translated([&] {
    const std::span output = array_of(rates, count, "rates");
    const std::vector<double> found = recurrence_rates(from_c(context), from_c(input), from_c(spec),
                                                       array_of(thresholds, count, "thresholds"));
    std::copy(found.begin(), found.end(), output.begin());
  });
}

}  // extern "C"
}  // namespace clrecur::capi
