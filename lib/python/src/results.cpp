// An RqaResult of Python holds plain values, which are also what it pickles. Its record comes from the C++
// result that is made of them again.
#include <cmath>
#include <cstring>

#include "bindings.hpp"
#include "clrecur/schema/rqa.hpp"
#include "request.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

template <class Result, class Visitor>
void for_each_count(Result& result, Visitor&& visit) {
  visit("threshold", result.threshold);
  visit("min_threshold", result.min_threshold);
  visit("joint_thresholds", result.joint_thresholds);
  visit("start", result.start);
  visit("samples", result.samples);
  visit("vectors", result.vectors);
  visit("column_vectors", result.column_vectors);
  visit("invalid_vectors", result.invalid_vectors);
  visit("recurrent_cells", result.recurrent_cells);
  visit("counted_cells", result.counted_cells);
}

// Each is rows of 64-bit integers. Bytes cost far less to make than an array, and most are never looked at.
template <class Result, class Visitor>
void for_each_table(Result& result, Visitor&& visit) {
  visit("diagonal", result.diagonal);
  visit("vertical", result.vertical);
  if (result.spec.recurrence_times) visit("recurrence_times", result.recurrence_times);
  if (result.spec.horizontal) visit("horizontal", result.shapes.horizontal);
  if (result.spec.profile) visit("profile", result.profile);
  if (!result.network) return;
  visit("degree", result.network->degree);
  visit("triangles", result.network->triangles);
}

// What the record tells of the call, besides the spec.
nb::dict describe_call(const RqaResult& result, const Request& request, const RqaInput& input) {
  const std::optional<Windows>& windows = request.sweep.windows;
  schema::List joint;
  schema::List own;
  for (std::size_t k = 0; k < input.joint.size(); ++k) {
    schema::Record options;
    schema::rqa_options(result.joint_specs[k], [&](const auto& member, const schema::Option& option) {
      if (option.is(schema::per_series)) options.push_back({std::string(option.name), member});
    });
    joint.emplace_back(options);
    own.emplace_back(input.joint[k].own);
  }
  return from_record({{"convention", request.convention},
                      {"window", windows ? windows->width : schema::Value()},
                      {"step", windows ? windows->step.value_or(windows->width) : schema::Value()},
                      {"cross", input.cross.has_value()},
                      {"joint", joint},
                      {"joint_own", own}});
}

nb::dict describe_result(const RqaResult& result) {
  ToDict measures;
  ToDict reasons;
  for (const Measure& measure : result.measures()) {
    measures(measure.name.data(), from_value(schema::value_of(measure)));
    if (std::isnan(measure.value)) reasons(measure.name.data(), measure.undefined_reason);
  }
  ToDict tables;
  for_each_table(result, [&]<class Row>(const char* name, const std::vector<Row>& rows) {
    static_assert(std::has_unique_object_representations_v<Row> && sizeof(Row) % 8 == 0);
    tables(name, nb::bytes(static_cast<const void*>(rows.data()), rows.size() * sizeof(Row)));
  });
  ToDict put;
  for_each_count(result, put);
  put("measures", measures.dict);
  put("undefined", reasons.dict);
  put("_tables", tables.dict);
  if (!result.intervals.empty()) put("intervals", from_record(schema::record_of(result.intervals)));
  if (!result.strangers.empty()) put("strangers", from_record(schema::record_of(result.strangers)));
  return put.dict;
}

// Without its tables.
RqaResult restored_result(const nb::dict& attributes) {
  RqaResult result{read(schema::rqa_options, attributes["_spec"], RqaSpec{})};
  for_each_count(result, FromDict{attributes});
  for (const nb::handle own : attributes["_call"]["joint"]) {
    const auto options = nb::cast<nb::dict>(own);
    result.joint_specs.push_back(nb::len(options) == 0 ? result.spec
                                                       : read(schema::rqa_options, options, RqaSpec{}));
  }
  result.joint_thresholds.resize(result.joint_specs.size());
  return result;
}

schema::RqaLabels restored_labels(const nb::dict& call) {
  schema::RqaLabels labels{.windows = read(schema::window_options, call, schema::WindowOptions{}).windows()};
  if (nb::cast<bool>(call["cross"])) labels.cross.emplace();
  const FromDict take{call};
  take("convention", labels.convention);
  if (const nb::handle lists = take.find("joint_own")) {
    for (const nb::handle own : lists) assign(labels.joint.emplace_back().own, own, "joint_own");
  }
  return labels;
}

// The attributes that are in the record as they are, such as the measures, are to replace what it has for
// them.
nb::dict record_of_attributes(const nb::dict& attributes, bool histograms, bool arrays) {
  RqaResult result = restored_result(attributes);
  if (result.spec.network) result.network = Network{result.vectors - result.invalid_vectors};
  for_each_table(result, [&]<class Row>(const char* name, std::vector<Row>& rows) {
    const auto bytes = nb::cast<nb::bytes>(attributes["_tables"][name]);
    rows.resize(bytes.size() / sizeof(Row));
    if (!rows.empty()) std::memcpy(static_cast<void*>(rows.data()), bytes.data(), rows.size() * sizeof(Row));
  });
  return from_record(
      schema::record_of(result, restored_labels(attributes["_call"]), {histograms, arrays, arrays}), true);
}

nb::object parameters_of_attributes(const nb::dict& attributes) {
  return from_value(
      schema::subject_record(restored_result(attributes), restored_labels(attributes["_call"])).back().value);
}

}  // namespace

nb::list describe_results(std::vector<RqaResult> results, const Request& request, const RqaInput& input) {
  nb::list described;
  nb::dict shared;
  for (std::size_t i = 0; i < results.size(); ++i) {
    RqaResult& result = results[i];
    const bool is_alike =
        i > 0 && result.spec == results[i - 1].spec && result.placement == results[i - 1].placement;
    if (!is_alike) {
      shared = call_attributes(result.cautions, *result.placement, result.seconds);
      shared["_spec"] = from_record(schema::values_of(schema::rqa_options, result.spec) +
                                    schema::estimate_record(result.spec));
      shared["_call"] = describe_call(result, request, input);
    } else if (result.cautions != results[i - 1].cautions) {
      shared["cautions"] = from_value(schema::caution_list(result.cautions, spell));
    }
    nb::dict attributes = describe_result(result);
    attributes.update(shared);
    described.append(attributes);
    // The next one takes over this memory.
    for_each_table(result, []<class Rows>(const char* /*name*/, Rows& rows) { rows = Rows(); });
  }
  return described;
}

void bind_results(nb::module_& module) {
  module.def("rqa_record", record_of_attributes);
  module.def("rqa_parameters", parameters_of_attributes);
}

}  // namespace clrecur::python
