#include "clrecur/c/surrogates.h"

#include <utility>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "capi/structs.hpp"
#include "clrecur/schema/surrogates.hpp"

struct clrecur_tests {
  clrecur_tests(std::vector<clrecur::SignificanceResult> all)
      : results(std::move(all)), observed(take_observed(results)) {}

  static std::vector<clrecur::RqaResult> take_observed(std::vector<clrecur::SignificanceResult>& all) {
    std::vector<clrecur::RqaResult> taken;
    taken.reserve(all.size());
    for (clrecur::SignificanceResult& result : all) taken.push_back(std::move(result.observed));
    return taken;
  }

  std::vector<clrecur::SignificanceResult> results;
  clrecur_results observed;
};

namespace clrecur::capi {
namespace {

SurrogateSpec surrogate_spec_from_c(const clrecur_surrogate_spec* theirs) {
  const auto given = read_spec<SurrogateSpec>(schema::surrogate_options, theirs);
  auto spec = converted<SurrogateSpec>(schema::surrogate_options, given);
  if (given.twins != nullptr) spec.twins = from_c(given.twins);
  return spec;
}

std::vector<SignificanceResult> run_tests(const Context& context, const RqaInput& input, const RqaSpec& plot,
                                          const clrecur_significance_spec* theirs) {
  const auto given = read_spec<SignificanceSpec>(schema::test_options, theirs);
  auto spec = converted<SignificanceSpec>(schema::test_options, given);
  spec.surrogates = surrogate_spec_from_c(given.surrogates);
  const std::optional<Windows> windows = windows_from_c(given.window, given.step);
  if (!windows) return {significance(context, input, plot, spec)};
  return significance_windows(context, input, plot, *windows, spec);
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_surrogate_spec_init(clrecur_surrogate_spec* spec, size_t struct_size) {
  return init_spec(schema::surrogate_options, spec, struct_size, SurrogateSpec{});
}

CLRECUR_API clrecur_status clrecur_significance_spec_init(clrecur_significance_spec* spec,
                                                          size_t struct_size) {
  return init_spec(schema::test_options, spec, struct_size, SignificanceSpec{});
}

CLRECUR_API clrecur_status clrecur_surrogates(const clrecur_context* context, const clrecur_series* series,
                                              const clrecur_surrogate_spec* spec, size_t count, size_t first,
                                              double* values) {
  return translated([&] {
    required(values, "values");
    const Array made = surrogates(from_c(context), from_c(series), surrogate_spec_from_c(spec), count, first);
    made.read(values, made.size() * sizeof(double));
  });
}

CLRECUR_API clrecur_status clrecur_significance(const clrecur_context* context,
                                                const clrecur_rqa_input* input, const clrecur_rqa_spec* plot,
                                                const clrecur_significance_spec* spec,
                                                clrecur_tests** tests) {
  return create(tests, [&] { return run_tests(from_c(context), from_c(input), from_c(plot), spec); });
}

CLRECUR_API const clrecur_results* clrecur_tests_observed(const clrecur_tests* tests) {
  return tests != nullptr ? &tests->observed : nullptr;
}

CLRECUR_API clrecur_status clrecur_tests_get(const clrecur_tests* tests, size_t index, const char* name,
                                             clrecur_measure_test* test) {
  return translated([&] {
    const std::vector<SignificanceResult>& results = required(tests, "tests").results;
    check_index(index, results.size(), "results");
    const MeasureTest& own = results[index].measure(&required(name, "name"));
    const Band band = results[index].profile_band.value_or(Band{unset_number, unset_number});
    write_struct(test,
                 {.value = own.value,
                  .p = own.p,
                  .z = own.z,
                  .defined = own.defined,
                  .mean = own.mean,
                  .deviation = own.deviation,
                  .low = own.low,
                  .high = own.high,
                  .null_values = own.null_values.data(),
                  .null_count = own.null_values.size(),
                  .seed = results[index].spec.surrogates.seed,
                  .p_corrected = own.p_corrected,
                  .low_corrected = own.low_corrected,
                  .high_corrected = own.high_corrected,
                  .lag = own.lag.value_or(0),
                  .profile_low = band.low,
                  .profile_high = band.high},
                 "test");
  });
}

CLRECUR_API void clrecur_tests_destroy(clrecur_tests* tests) { delete tests; }

}  // extern "C"
}  // namespace clrecur::capi
