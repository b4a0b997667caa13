#include "clrecur/schema/studies.hpp"

namespace clrecur::schema {

Record record_of(const EntropyResult& result, const RqaLabels& labels) {
  Record record = labels.series;
  if (result.start) record.push_back({"start", result.start});
  if (!labels.time.is_unset()) record.push_back({"time", labels.time});
  record.push_back({"samples", result.samples});
  if (labels.cross) record.push_back({"cross", *labels.cross});
  EntropySpec effective = result.spec;
  effective.threshold = result.threshold;
  const bool is_share = result.spec.threshold_unit != EntropyUnit::absolute;
  record.push_back(
      {"parameters", values_of(entropy_options, effective) +
                         Record{{"threshold_share", is_share ? result.spec.threshold : Value()}} +
                         window_record(labels.windows)});
  Wholes scales, matches, longer_matches;
  Reals sample, approximate;
  for (const ScaleEntropy& own : result.scales) {
    scales.push_back(static_cast<std::int64_t>(own.scale));
    sample.push_back(own.sample);
    approximate.push_back(own.approximate);
    matches.push_back(static_cast<std::int64_t>(own.matches));
    longer_matches.push_back(static_cast<std::int64_t>(own.longer_matches));
  }
  record += {{"measures", record_of(result.measures())},
             {"by_scale", Record{{"scale", scales},
                                 {"SampEn", sample},
                                 {"ApEn", approximate},
                                 {"matches", matches},
                                 {"longer_matches", longer_matches}}}};
  return std::move(record) +
         call_record(result.cautions, result.placement.get(), result.seconds, labels.spell);
}

Record subject_record(const CoupleResult& result, const RqaLabels& labels) {
  return labels.series +
         Record{
             {"samples", result.samples},
             {"parameters", values_of(couple_options, result.spec) + values_of(rqa_options, result.plot) +
                                Record{{"convention", labels.convention}} + window_record(result.windows)}};
}

Record record_of(std::span<const Difference> differences) {
  Record record;
  for (const auto& [name, first, second, value, low, high] : differences) {
    record.push_back(
        {std::string(name),
         Record{{"first", first}, {"second", second}, {"difference", value}, {"low", low}, {"high", high}}});
  }
  return record;
}

}  // namespace clrecur::schema
