#include "clrecur/schema/hmm.hpp"

#include <cmath>

#include "hmm/covariance.hpp"

namespace clrecur::schema {
namespace {

// JSON has no infinity, so the sequences whose score is null are named too.
Record sequence_record(const std::vector<double>& scores) {
  std::vector<std::size_t> impossible;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (std::isinf(scores[i])) impossible.push_back(i);
  }
  return {{"per_sequence", scores}, {"impossible", impossible}};
}

// Lists within lists, of these lengths from the outermost on.
Value nested(std::span<const double> values, std::span<const std::size_t> lengths) {
  if (lengths.empty()) return Reals(values.begin(), values.end());
  const std::size_t each = values.size() / lengths.front();
  List rows;
  for (std::size_t i = 0; i < lengths.front(); ++i)
    rows.push_back(nested(values.subspan(i * each, each), lengths.subspan(1)));
  return rows;
}

}  // namespace

Record record_of(const hmm::Model& model) {
  const std::size_t lengths[] = {model.states(), model.features()};
  Record record{{"format_version", hmm::model_format_version}};
  if (model.features() != 0) record.push_back({"covariance_type", model.covariance_type});
  model_fields(model, [&](const Reals& values, const Option& field) {
    const bool has_matrices = &values == &model.covars && hmm::has_matrices(model.covariance_type);
    const std::size_t depth = &values == &model.startprob ? 0 : has_matrices ? 2 : 1;
    if (!values.empty()) record.push_back({std::string(field.name), nested(values, {lengths, depth})});
  });
  return record;
}

Record record_of(const hmm::Method& method) {
  return Record{
             {"arithmetic", method.arithmetic}, {"strategy", method.strategy}, {"in_logs", method.in_logs}} +
         call_record({}, &method.placement, method.seconds);
}

Record record_of(const hmm::Score& score) {
  return Record{{"log_likelihood", score.log_likelihood}} + sequence_record(score.per_sequence);
}

Record record_of(const hmm::Path& path) {
  return Record{{"log_prob", path.log_prob}} + sequence_record(path.per_sequence);
}

Record record_of(const hmm::Fit& fit) {
  return {{"log_likelihood", fit.log_likelihood},
          {"iterations", fit.history.size()},
          {"converged", fit.converged},
          {"free_parameters", fit.parameters},
          {"aic", fit.aic},
          {"bic", fit.bic},
          {"model", record_of(fit.model)},
          {"history", fit.history},
          {"restarts", fit.restarts}};
}

}  // namespace clrecur::schema

std::string clrecur::hmm::to_json(const Model& model) {
  validate(model);
  return schema::to_json_lines(schema::record_of(model));
}
