#include <algorithm>

#include "bindings.hpp"
#include "call.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/schema/studies.hpp"
#include "request.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

// The values, if the keyword holds several. An array of no axes has one.
std::optional<nb::list> as_list(nb::handle value) {
  if (!value || nb::isinstance<nb::str>(value) || PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()))
    return std::nullopt;
  const nb::object items = nb::steal(PyObject_GetIter(value.ptr()));
  if (items.is_valid()) return nb::list(items);
  PyErr_Clear();
  return std::nullopt;
}

// Takes the lists out of `options`, and returns the names of all that makes the call several analyses.
nb::tuple read_request(nb::dict options, bool cross) {
  Request request;
  const FromDict take{options};
  take("convention", request.convention);
  nb::list listed;
  schema::for_each_list(request.spec, request.sweep,
                        [&](auto& /*member*/, const schema::Option& option, auto& list) {
                          const char* name = option.name.data();
                          const std::optional<nb::list> values = as_list(take.find(name));
                          if (!values) return;
                          assign(list, *values, name);
                          if (list.empty()) throw OptionError(mention(name) + " is an empty list");
                          options[name] = nb::none();
                          listed.append(name);
                        });
  request.spec = read(schema::rqa_options, options,
                      convention_spec(request.convention.value_or(Convention::clrecur), cross));
  // Surrogates have a keyword of that name too.
  if (!request.spec.estimate) request.spec.seed = 0;
  request.sweep.windows = read(schema::window_options, options, schema::WindowOptions{}).windows();
  if (request.sweep.windows) listed.append("window");
  return nb::make_tuple(request, listed);
}

// Every key of `options` has a value.
JointSeries joint_series(const Series& series, const nb::dict& options) {
  JointSeries further{series};
  assign(further.own, options, "an option");
  if (!further.own.empty()) further.spec = read(schema::rqa_options, options, RqaSpec{});
  return further;
}

// Whether the first series, or a joint one with these options, is of categories.
bool has_labels(const Request& request, const nb::dict& options) {
  const JointSeries further = joint_series(std::span<const double>(), options);
  const RqaSpec spec = further.spec ? joint_spec(request.spec, *further.spec, further.own) : request.spec;
  return spec.match == Match::category;
}

nb::list analyse(const Context& context, const RqaInput& input, const Request& request, nb::handle progress) {
  constexpr double bytes_of_objects = 2300;
  check_results_fit(input, request.spec, request.sweep, bytes_of_objects);
  std::vector<RqaResult> results =
      computed(progress, [&] { return rqa_sweep(context, input, request.spec, request.sweep); });
  return describe_results(std::move(results), request, input);
}

// The results, and the baseline of strangers or None. `names` stand for the inputs in errors.
nb::tuple analyse_batch(const Context& context, const nb::list& inputs, const nb::list& names,
                        const Request& request, bool strangers, nb::handle progress) {
  std::vector<RqaInput> batch;
  for (const nb::handle each : inputs) batch.push_back(nb::cast<const RqaInput&>(each));
  StrangerStudy study;
  naming_series(names, progress, [&] {
    study = strangers ? rqa_strangers(context, batch, request.spec)
                      : StrangerStudy{rqa_pairs(context, batch, request.spec)};
  });
  return nb::make_tuple(describe_results(std::move(study.pairs), request, batch.front()),
                        strangers ? nb::object(from_record(schema::record_of(study.baseline))) : nb::none());
}

// The options that a measure needs besides those given.
nb::dict options_for_measure(const Request& request, nb::handle given) {
  std::string name;
  assign(name, given, "each measure");
  const schema::Record before = schema::values_of(schema::rqa_options, request.spec);
  schema::Record after =
      schema::values_of(schema::rqa_options, with_measure(request.spec, name, "a measure"));
  std::erase_if(after, [&](const schema::Field& field) { return std::ranges::count(before, field) > 0; });
  return from_record(after);
}

nb::list measure_names(const Request& request) {
  validate(request.spec, request.sweep);
  nb::list names;
  for (const Measure& measure : measures_of(request.spec)) names.append(to_python(measure.name));
  return names;
}

nb::object rates(const Context& context, const RqaInput& input, const Request& request, const nb::list& given,
                 nb::handle progress) {
  std::vector<double> thresholds;
  assign(thresholds, given, "each threshold");
  return to_array(
      computed(progress, [&] { return recurrence_rates(context, input, request.spec, thresholds); }));
}

}  // namespace

Message::Spelling with_names(const nb::list& names) {
  return [&names](const Mention& named) -> std::string {
    return named.series ? nb::str(names[*named.series]).c_str() : spell(named);
  };
}

void naming_series(const nb::list& names, nb::handle progress, const std::function<void()>& work) {
  try {
    without_gil(progress, work);
  } catch (const MemoryError&) {
    throw;
  } catch (const InputError& error) {
    set_error(PyExc_ValueError, error, with_names(names));
    throw nb::python_error();
  }
}

void bind_analyses(nb::module_& module) {
  nb::list options = describe_table(schema::rqa_options, RqaSpec{}, 0, schema::of_estimate);
  options.append(describe(std::optional<Convention>(), schema::convention_option));
  module.attr("rqa_options") = options;
  module.attr("estimate_options") = describe_table(schema::rqa_options, RqaSpec{}, schema::of_estimate);
  module.attr("window_options") = describe_table(schema::window_options, schema::WindowOptions{});
  module.attr("pair_options") = describe_table(schema::pair_options, schema::PairOptions{});
  nb::class_<Request>(module, "Request")
      .def_static("read", read_request)
      .def("has_labels", has_labels)
      .def("is_precomputed", [](const Request& request) { return is_precomputed(request.spec); })
      .def("options_for", options_for_measure)
      .def("measure_names", measure_names);
  nb::class_<RqaInput>(module, "Input")
      .def(nb::init<const Series&>(), nb::keep_alive<1, 2>())
      .def(
          "cross", [](RqaInput& input, const Series& series) { input.cross = series; },
          nb::keep_alive<1, 2>())
      .def("mark_adjusted", [](RqaInput& input) { input.notes.is_adjusted = true; })
      .def("mark_aligned",
           [](RqaInput& input) { input.notes.former_defaults.push_back(mention("align", "position")); })
      .def(
          "join",
          [](RqaInput& input, const Series& series, const nb::dict& own) {
            input.joint.push_back(joint_series(series, own));
          },
          nb::keep_alive<1, 2>());
  module.def("analyse", analyse, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("analyse_batch", analyse_batch, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("recurrence_rates", rates, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace clrecur::python
