#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/significance.hpp"
#include "surrogates/categories.hpp"
#include "values.hpp"

namespace clrecur::python {
namespace {

template <class Spec, class Visitor>
void for_each_surrogate_option(Spec& spec, Visitor&& visit) {
  visit("method", spec.method);
  visit("seed", spec.seed);
  visit("block", spec.block);
  visit("iterations", spec.iterations);
}

template <class Spec, class Visitor>
void for_each_test_option(Spec& spec, Visitor&& visit) {
  for_each_surrogate_option(spec.surrogates, visit);
  visit("count", spec.count);
  visit("alternative", spec.alternative);
  visit("alpha", spec.alpha);
}

Array make_surrogates(const Context& context, const Series& series, const nb::dict& options,
                      const RqaSpec* twins, nb::handle progress) {
  const FromDict take{options};
  SurrogateSpec spec;
  std::size_t count = 1;
  std::size_t first = 0;
  for_each_surrogate_option(spec, take);
  take("count", count);
  take("first", first);
  if (twins != nullptr) spec.twins = *twins;
  std::optional<Array> made;
  without_gil(progress, [&] { made = surrogates(context, series, spec, count, first); });
  return *made;
}

nb::str warning_for_categories(const nb::dict& options) {
  const FromDict take{options};
  SurrogateSpec spec;
  take("method", spec.method);
  return nb::str(surrogate::check_for_categories(spec.method).c_str());
}

nb::dict describe_tests(SignificanceResult& result) {
  ToDict measures;
  ToDict null_values;
  for (MeasureTest& test : result.measures) {
    ToDict put;
    test.is_count ? put("value", static_cast<std::uint64_t>(test.value)) : put("value", test.value);
    put("p", test.p);
    put("z", test.z);
    put("mean", test.mean);
    put("deviation", test.deviation);
    put("low", test.low);
    put("high", test.high);
    put("defined", test.defined);
    measures(test.name.data(), put.dict);
    null_values(test.name.data(), to_array(std::move(test.null_values)));
  }
  ToDict put;
  put("measures", measures.dict);
  put("null_values", null_values.dict);
  return put.dict;
}

// The options in effect, the signal's own results, and the tests of each.
nb::tuple test_significance(const Context& context, const RqaInput& input, const RqaSpec& plot,
                            const nb::dict& options, nb::handle progress) {
  const FromDict take{options};
  SignificanceSpec spec;
  for_each_test_option(spec, take);
  Windows windows;
  take("window", windows.width);
  take("step", windows.step);
  const bool windowed = options.contains("window");
  std::vector<SignificanceResult> results;
  without_gil(progress, [&] {
    results = windowed ? significance_windows(context, input, plot, windows, spec)
                       : std::vector{significance(context, input, plot, spec)};
  });

  ToDict in_effect;
  for_each_test_option(results.front().spec, in_effect);
  std::vector<RqaResult> observed;
  nb::list tests;
  for (SignificanceResult& result : results) {
    observed.push_back(std::move(result.observed));
    tests.append(describe_tests(result));
  }
  return nb::make_tuple(in_effect.dict, describe_results(std::move(observed)), tests);
}

}  // namespace

void bind_surrogates(nb::module_& module) {
  module.def("surrogates", make_surrogates, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none());
  module.def("check_for_categories", warning_for_categories);
  module.def("significance", test_significance, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace clrecur::python
