#include <utility>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "capi/structs.hpp"

namespace clrecur::capi {
namespace {

// Histograms and profiles are handed out in place.
static_assert(sizeof(LineCount) == sizeof(clrecur_line_count) &&
              offsetof(LineCount, count) == offsetof(clrecur_line_count, count));
static_assert(sizeof(DiagonalCount) == sizeof(clrecur_diagonal_count) &&
              offsetof(DiagonalCount, recurrent_cells) == offsetof(clrecur_diagonal_count, recurrent_cells) &&
              offsetof(DiagonalCount, counted_cells) == offsetof(clrecur_diagonal_count, counted_cells));

clrecur_line_histogram histogram_to_c(const LineHistogram& histogram) {
  return {reinterpret_cast<const clrecur_line_count*>(histogram.data()), histogram.size()};
}

clrecur_rqa_result result_to_c(const RqaResult& result, const std::vector<double>& joint_thresholds,
                               const Cautions& cautions) {
  const std::optional<Network>& network = result.network;
  return {.threshold = or_unset(result.threshold),
          .min_threshold = or_unset(result.min_threshold),
          .joint_thresholds = joint_thresholds.data(),
          .joint_count = joint_thresholds.size(),
          .start = or_unset(result.start),
          .samples = result.samples,
          .vectors = result.vectors,
          .column_vectors = result.column_vectors,
          .invalid_vectors = result.invalid_vectors,
          .recurrent_cells = result.recurrent_cells,
          .counted_cells = result.counted_cells,
          .diagonal = histogram_to_c(result.diagonal),
          .vertical = histogram_to_c(result.vertical),
          .recurrence_times = histogram_to_c(result.recurrence_times),
          .profile = reinterpret_cast<const clrecur_diagonal_count*>(result.profile.data()),
          .profile_count = result.profile.size(),
          .degree = network ? network->degree.data() : nullptr,
          .triangles = network ? network->triangles.data() : nullptr,
          .nodes = network ? network->nodes : 0,
          .seconds = to_c(result.seconds),
          .measure_count = result.measures().size(),
          .cautions = cautions.data(),
          .caution_count = cautions.size(),
          .horizontal = histogram_to_c(result.shapes.horizontal)};
}

const char* static_text(std::string_view text) { return text.empty() ? "" : text.data(); }

std::vector<RqaResult> list_of_one(RqaResult result) {
  std::vector<RqaResult> list;
  list.push_back(std::move(result));
  return list;
}

}  // namespace

const RqaResult& result_at(const clrecur_results* results, std::size_t index) {
  check_index(index, required(results, "results").results.size(), "results");
  return results->results[index];
}

extern "C" {

CLRECUR_API size_t clrecur_results_count(const clrecur_results* results) {
  return results == nullptr ? 0 : results->results.size();
}

CLRECUR_API clrecur_status clrecur_results_get(const clrecur_results* results, size_t index,
                                               clrecur_rqa_result* result) {
  return translated([&] {
    const RqaResult& found = result_at(results, index);
    write_struct(result, result_to_c(found, results->joint_thresholds[index], *results->cautions[index]),
                 "result");
  });
}

CLRECUR_API clrecur_status clrecur_results_spec(const clrecur_results* results, size_t index,
                                                clrecur_rqa_spec* spec) {
  return translated([&] { write_struct(spec, to_c(result_at(results, index).spec), "spec"); });
}

CLRECUR_API clrecur_status clrecur_results_joint_spec(const clrecur_results* results, size_t index,
                                                      size_t place, clrecur_rqa_spec* spec) {
  return translated([&] {
    const std::vector<RqaSpec>& specs = result_at(results, index).joint_specs;
    check_index(place, specs.size(), "further series");
    write_struct(spec, to_c(specs[place]), "spec");
  });
}

CLRECUR_API clrecur_status clrecur_results_measure(const clrecur_results* results, size_t index,
                                                   const char* name, double* value) {
  return translated([&] {
    required(value, "value") = find_named(result_at(results, index).measures(), name, "measure").value;
  });
}

CLRECUR_API clrecur_status clrecur_results_interval(const clrecur_results* results, size_t index,
                                                    const char* name, double low_high[2]) {
  return translated([&] {
    const Interval found = find_named(result_at(results, index).intervals, name, "interval of");
    required(low_high, "low_high") = found.low;
    low_high[1] = found.high;
  });
}

CLRECUR_API clrecur_status clrecur_results_measure_at(const clrecur_results* results, size_t index,
                                                      size_t place, clrecur_measure* measure) {
  return translated([&] {
    const std::vector<Measure> measures = result_at(results, index).measures();
    check_index(place, measures.size(), "measures");
    const Measure& found = measures[place];
    write_struct(measure,
                 {.name = static_text(found.name),
                  .description = static_text(found.description),
                  .value = found.value,
                  .is_count = found.is_count,
                  .undefined_reason = static_text(found.undefined_reason)},
                 "measure");
  });
}

CLRECUR_API void clrecur_results_destroy(clrecur_results* results) { delete results; }

}  // extern "C"
}  // namespace clrecur::capi

clrecur_results::clrecur_results(std::vector<clrecur::RqaResult> all) : results(std::move(all)) {
  for (const clrecur::RqaResult& result : results) {
    const bool is_alike = !cautions.empty() && result.cautions == results[cautions.size() - 1].cautions;
    cautions.push_back(is_alike ? cautions.back()
                                : std::make_shared<const clrecur::capi::Cautions>(result.cautions));
    std::vector<double>& thresholds = joint_thresholds.emplace_back();
    for (const auto& threshold : result.joint_thresholds)
      thresholds.push_back(clrecur::capi::or_unset(threshold));
  }
}

clrecur_results::clrecur_results(clrecur::RqaResult one)
    : clrecur_results(clrecur::capi::list_of_one(std::move(one))) {}
