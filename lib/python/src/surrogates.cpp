#include "clrecur/schema/surrogates.hpp"

#include "bindings.hpp"
#include "call.hpp"
#include "request.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

SurrogateSpec read_surrogate_spec(const nb::dict& options) {
  const SurrogateSpec spec = read(schema::surrogate_options, options, SurrogateSpec{});
  schema::check_needs(schema::surrogate_options, spec,
                      [&](std::string_view name) { return FromDict{options}.find(name.data()).is_valid(); });
  return spec;
}

// The surrogates, and the cautions about them.
nb::tuple make_surrogates(const Context& context, const Series& series, const Request& plot,
                          const nb::dict& options, nb::handle progress) {
  const SurrogateSpec spec = with_plot(read_surrogate_spec(options), plot.spec);
  const auto range = read(schema::range_options, options, schema::SurrogateRange{});
  const std::vector<Caution> cautions = cautions_for(spec.method, plot.spec.match);
  const Array made =
      computed(progress, [&] { return surrogates(context, series, spec, range.count, range.first); });
  return nb::make_tuple(made, from_value(schema::caution_list(cautions, spell)));
}

nb::tuple describe_tests(SignificanceResult& result) {
  ToDict measures;
  ToDict null_values;
  for (MeasureTest& test : result.measures) {
    measures(test.name.data(), from_record(schema::record_of(test, result)));
    null_values(test.name.data(), to_array(std::move(test.null_values)));
  }
  return nb::make_tuple(measures.dict, null_values.dict, from_record(schema::profile_record(result), true));
}

// The options in effect, the signal's own results, and the tests of each.
nb::tuple test_significance(const Context& context, const RqaInput& input, const Request& plot,
                            const nb::dict& options, nb::handle progress) {
  const SignificanceSpec spec =
      read(schema::test_options, options, SignificanceSpec{read_surrogate_spec(options)});
  const std::optional<Windows>& windows = plot.sweep.windows;
  std::vector<SignificanceResult> results = computed(progress, [&] {
    return windows ? significance_windows(context, input, plot.spec, *windows, spec)
                   : std::vector{significance(context, input, plot.spec, spec)};
  });

  std::vector<RqaResult> observed;
  nb::list tests;
  for (SignificanceResult& result : results) {
    tests.append(describe_tests(result));
    observed.push_back(std::move(result.observed));
  }
  return nb::make_tuple(from_record(schema::record_of(results.front().spec)),
                        describe_results(std::move(observed), plot, input), tests);
}

}  // namespace

void bind_surrogates(nb::module_& module) {
  module.attr("surrogate_options") = describe_table(schema::surrogate_options, SurrogateSpec{});
  module.attr("range_options") = describe_table(schema::range_options, schema::SurrogateRange{});
  module.attr("test_options") = describe_table(schema::test_options, SignificanceSpec{});
  module.def("surrogates", make_surrogates, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("significance", test_significance, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace clrecur::python
