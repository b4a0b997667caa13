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

Record record_of(const MeasureTest& test, const SignificanceResult& result) {
  Record record{{"value", value_of(test)},
                {"p", test.p},
                {"z", test.z},
                {"mean", test.mean},
                {"deviation", test.deviation},
                {"low", test.low},
                {"high", test.high},
                {"defined", test.defined},
                {"p_corrected", test.p_corrected},
                {"low_corrected", test.low_corrected},
                {"high_corrected", test.high_corrected}};
  // Each row of a table has the same columns.
  if (result.measures.back().name == peak_name) record.push_back({"lag", test.lag});
  return record;
}

Record profile_record(const SignificanceResult& result) {
  if (!result.profile_band) return {};
  const Record whole = record_of(result.observed, {}, {.profile = true});
  const std::size_t lags = result.observed.profile.size();
  return *find(whole, "profile")->as<Record>() +
         Record{{"low", Reals(lags, result.profile_band->low)},
                {"high", Reals(lags, result.profile_band->high)},
                {"high_corrected", Reals(lags, result.measures.back().high_corrected)}};
}

Record record_of(const SignificanceResult& result, const RqaLabels& labels, bool null_values) {
  const RqaResult& observed = result.observed;
  Record record = subject_record(observed, labels);
  std::get<Record>(record.back().value.held) += record_of(result.spec);
  Record measures;
  for (const MeasureTest& test : result.measures) {
    Record own = record_of(test, result);
    if (null_values) own.push_back({"null_values", test.null_values});
    measures.push_back({std::string(test.name), std::move(own)});
  }
  record += {{"measures", std::move(measures)}, {"seed", result.spec.surrogates.seed}};
  if (result.profile_band) record.push_back({"profile", profile_record(result)});
  return std::move(record) +
         call_record(observed.cautions, observed.placement.get(), observed.seconds, labels.spell);
}

}  // namespace clrecur::schema
