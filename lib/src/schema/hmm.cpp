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

// A field's lengths, but for the innermost.
std::vector<std::size_t> outer_lengths(const hmm::Model& model, const Reals& field) {
  if (&field == &model.startprob) return {};
  std::vector<std::size_t> lengths{model.states()};
  if (!model.weights.empty() && (&field == &model.means || &field == &model.covars))
    lengths.push_back(model.components());
  if (&field == &model.coefficients) lengths.push_back(model.order());
  if (&field == &model.coefficients || (&field == &model.covars && hmm::has_matrices(model.covariance_type)))
    lengths.push_back(model.features());
  return lengths;
}

}  // namespace

Record record_of(const hmm::Model& model) {
  // A reader of version 1 would take the later emissions for others.
  Record record{{"format_version", model.emission() <= hmm::Emission::given ? 1 : hmm::model_format_version}};
  if (!model.covars.empty()) record.push_back({"covariance_type", model.covariance_type});
  if (model.n_trials) record.push_back({"n_trials", *model.n_trials});
  model_fields(model, [&](const Reals& values, const Option& field) {
    if (!values.empty())
      record.push_back({std::string(field.name), nested(values, outer_lengths(model, values))});
  });
  return record;
}

Record record_of(const hmm::Method& method, std::span<const Caution> cautions,
                 const Message::Spelling& spell) {
  return Record{{"arithmetic", method.arithmetic},
                {"strategy", method.strategy},
                {"in_logs", method.in_logs},
                {"counted_share", method.counted_share}} +
         call_record(cautions, &method.placement, method.seconds, spell);
}

Record record_of(const hmm::Score& score) {
  return Record{{"log_likelihood", score.log_likelihood}} + sequence_record(score.per_sequence);
}

Record record_of(const hmm::Path& path) {
  return Record{{"log_prob", path.log_prob}} + sequence_record(path.per_sequence);
}

Record record_of(const hmm::Candidate& candidate) {
  return {{"states", candidate.states},
          {"log_likelihood", candidate.log_likelihood},
          {"converged", candidate.converged},
          {"free_parameters", candidate.parameters},
          {"aic", candidate.aic},
          {"bic", candidate.bic},
          {"collapse_gain", candidate.collapse_gain}};
}

Record record_of(const hmm::Fit& fit) {
  List candidates;
  for (const hmm::Candidate& candidate : fit.candidates) candidates.emplace_back(record_of(candidate));
  return Record{{"log_likelihood", fit.log_likelihood},
                {"iterations", fit.history.size()},
                {"converged", fit.converged},
                {"free_parameters", fit.parameters},
                {"aic", fit.aic},
                {"bic", fit.bic},
                {"collapse_gain", fit.collapse_gain},
                {"model", record_of(fit.model)},
                {"history", fit.history},
                {"restarts", fit.restarts}} +
         (candidates.empty() ? Record{} : Record{{"candidates", candidates}});
}

}  // namespace clrecur::schema

std::string clrecur::hmm::to_json(const Model& model) {
  validate(model);
  return schema::to_json_lines(schema::record_of(model));
}
