#include "clrecur/schema/surrogates.hpp"

#include <algorithm>

namespace clrecur::schema {

Record record_of(const SignificanceSpec& spec) {
  Record record = values_of(surrogate_options, spec.surrogates) + values_of(test_options, spec);
  for (const Option& option : idle_options(surrogate_options, spec.surrogates))
    std::ranges::find(record, option.name, &Field::name)->value = {};
  // Among the columns of CSV, the count follows the method.
  const auto count = std::ranges::find(record, "count", &Field::name);
  std::rotate(record.begin() + 1, count, count + 1);
  return record;
}

Record record_of(const MeasureTest& test) {
  return {{"value", value_of(test)},     {"p", test.p},     {"z", test.z},       {"mean", test.mean},
          {"deviation", test.deviation}, {"low", test.low}, {"high", test.high}, {"defined", test.defined}};
}

Record record_of(const SignificanceResult& result, const RqaLabels& labels, bool null_values) {
  const RqaResult& observed = result.observed;
  Record record = subject_record(observed, labels);
  std::get<Record>(record.back().value.held) += record_of(result.spec);
  Record measures;
  for (const MeasureTest& test : result.measures) {
    Record own = record_of(test);
    if (null_values) own.push_back({"null_values", test.null_values});
    measures.push_back({std::string(test.name), std::move(own)});
  }
  record += {{"measures", std::move(measures)}, {"seed", result.spec.surrogates.seed}};
  return std::move(record) +
         call_record(observed.cautions, observed.placement.get(), observed.seconds, labels.spell);
}

}  // namespace clrecur::schema
