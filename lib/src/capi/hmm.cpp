#include "clrecur/c/hmm.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "capi/handles.hpp"
#include "capi/specs.hpp"
#include "clrecur/schema/hmm.hpp"
#include "hmm/covariance.hpp"
#include "hmm/limits.hpp"
#include "hmm/observations.hpp"

namespace clrecur::capi {

/// The parts of any result. Those that were not computed stay empty.
struct HmmParts {
  hmm::Posteriors scores{{unset_number}};
  std::size_t steps = 0;
  hmm::Sample path;
  hmm::Fit fit{.aic = unset_number, .bic = unset_number};
  std::string json;
  std::vector<double> bics;
  std::optional<Cautions> cautions;
  std::unique_ptr<clrecur_hmm_model> view;
};

}  // namespace clrecur::capi

struct clrecur_hmm_result {
  clrecur::capi::HmmParts parts;
};

namespace clrecur::capi {
namespace {

template <class Value>
const Value* null_if_empty(const std::vector<Value>& values) {
  return values.empty() ? nullptr : values.data();
}

hmm::Emission emission_of(const clrecur_hmm_model& given) {
  if (given.symbols != 0) return hmm::Emission::categorical;
  if (given.components != 0) return hmm::Emission::mixture;
  if (given.order != 0) return hmm::Emission::autoregressive;
  if (given.features == 0) return hmm::Emission::given;
  if (given.lambdas != nullptr) return hmm::Emission::poisson;
  return given.emissionprob != nullptr ? hmm::Emission::multinomial : hmm::Emission::gaussian;
}

// With `may_lack`, an array that is NULL stays empty.
hmm::Model hmm_model_from_c(const clrecur_hmm_model& given, bool may_lack = false) {
  const std::size_t states = given.states;
  if (states > hmm::max_states || given.symbols > hmm::max_symbols || given.features > hmm::max_features ||
      given.components > hmm::max_components) {
    throw InputError(fmt::format("a model has at most {} states, {} symbols, {} features and {} components",
                                 hmm::max_states, hmm::max_symbols, hmm::max_features, hmm::max_components));
  }
  if (given.order != 0) hmm::check_window(std::max<std::size_t>(given.features, 1), given.order);
  const auto rows = [&](const double* values, std::size_t width, std::string_view name) {
    if (values != nullptr && width == 0) {
      throw OptionError(fmt::format("{} is given, but the model's count of its columns is 0", name));
    }
    return copy_of(values, values == nullptr && may_lack ? 0 : states * width, name);
  };
  const auto type = to_enum<hmm::Covariance>(given.covariance_type, "covariance_type");
  const hmm::Emission emission = emission_of(given);
  const bool is_multinomial = emission == hmm::Emission::multinomial;
  const std::size_t gaussians = hmm::has_covars(emission) ? std::max<std::size_t>(given.components, 1) : 0;
  return {rows(given.startprob, 1, "startprob"),
          rows(given.transmat, states, "transmat"),
          rows(given.emissionprob, is_multinomial ? given.features : given.symbols, "emissionprob"),
          rows(given.means, given.order != 0 ? 0 : gaussians * given.features, "means"),
          rows(given.covars, gaussians * hmm::covariance_size(type, given.features), "covars"),
          type,
          rows(given.weights, given.components, "weights"),
          rows(given.lambdas, emission == hmm::Emission::poisson ? given.features : 0, "lambdas"),
          is_multinomial ? std::optional(given.n_trials) : std::nullopt,
          rows(given.intercepts, given.order != 0 ? given.features : 0, "intercepts"),
          rows(given.coefficients, given.order * given.features * given.features, "coefficients")};
}

clrecur_hmm_model read_hmm_view(const clrecur_hmm_model* model) {
  return read_struct(&required(model, "model"), "model");
}

hmm::Model hmm_model_from_c(const clrecur_hmm_model* model) { return hmm_model_from_c(read_hmm_view(model)); }

hmm::Spec hmm_spec_from_c(const clrecur_hmm_spec* spec) {
  if (spec == nullptr) return {};
  const clrecur_hmm_spec given = read_struct(spec, "spec");
  auto own = converted<hmm::Spec>(schema::hmm_options, given);
  own.lengths = copy_of(given.lengths, given.length_count, "lengths");
  own.workspace_bytes = given.workspace_bytes;
  return own;
}

void for_each_prior(auto& priors, auto& spec, auto visit) {
  visit(priors.startprob, spec.startprob_prior);
  visit(priors.transmat, spec.transmat_prior);
  visit(priors.emissionprob, spec.emissionprob_prior);
  visit(priors.means, spec.means_prior);
  visit(priors.means_weight, spec.means_weight);
  visit(priors.covars, spec.covars_prior);
  visit(priors.covars_steps, spec.covars_steps);
  visit(priors.weights, spec.weights_prior);
  visit(priors.lambdas, spec.lambdas_prior);
  visit(priors.lambdas_weight, spec.lambdas_weight);
}

clrecur_hmm_fit_spec default_training() {
  const hmm::FitSpec training;
  auto spec = converted<clrecur_hmm_fit_spec>(schema::training_options, training);
  for_each_prior(training.priors, spec, [](const auto& list, double& one) { one = list.front(); });
  spec.covars_weight = training.priors.covars_weight;
  return spec;
}

hmm::FitSpec training_from_c(const clrecur_hmm_model* start, const clrecur_hmm_fit_spec* spec) {
  const clrecur_hmm_model view = read_hmm_view(start);
  const clrecur_hmm_fit_spec given =
      spec == nullptr ? default_training() : read_struct(spec, "training", default_training());
  auto training = converted<hmm::FitSpec>(schema::training_options, given);
  training.start = hmm_model_from_c(view, true);
  training.states = view.states;
  training.symbols = view.symbols;
  training.components = view.components;
  training.order = view.order;
  training.candidates = copy_of(given.candidates, given.candidate_count, "candidates");
  for_each_prior(training.priors, given, [](auto& list, double one) { list = {one}; });
  training.priors.covars_weight = given.covars_weight;
  if (given.params != nullptr) training.params = given.params;
  if (!training.emission && emission_of(view) != hmm::Emission::given) training.emission = emission_of(view);
  return training;
}

// The view stays valid when the parts are moved, since it points into their vectors.
HmmParts with_model(HmmParts parts) {
  const hmm::Model& model = parts.fit.model;
  parts.json = hmm::to_json(model);
  parts.view = std::make_unique<clrecur_hmm_model>(clrecur_hmm_model{
      sizeof(clrecur_hmm_model), model.states(), model.symbols(), model.features(), model.startprob.data(),
      model.transmat.data(), null_if_empty(model.emissionprob), null_if_empty(model.means),
      null_if_empty(model.covars), static_cast<std::int32_t>(model.covariance_type),
      model.weights.size() / model.states(), model.order(), model.n_trials.value_or(0),
      null_if_empty(model.weights), null_if_empty(model.lambdas), null_if_empty(model.intercepts),
      null_if_empty(model.coefficients)});
  return parts;
}

HmmParts only_model(hmm::Model model) {
  HmmParts parts;
  parts.fit.model = std::move(model);
  return with_model(std::move(parts));
}

clrecur_hmm_values hmm_values_to_c(const HmmParts& parts) {
  const hmm::Method& method = parts.scores.method;
  return {.log_likelihood = parts.scores.log_likelihood,
          .per_sequence = null_if_empty(parts.scores.per_sequence),
          .sequence_count = parts.scores.per_sequence.size(),
          .steps = parts.steps,
          .posteriors = null_if_empty(parts.scores.probabilities),
          .states = null_if_empty(parts.path.states),
          .observations = null_if_empty(parts.path.observations),
          .model = parts.view.get(),
          .json = parts.view ? parts.json.c_str() : nullptr,
          .history = null_if_empty(parts.fit.history),
          .iterations = parts.fit.history.size(),
          .restarts = null_if_empty(parts.fit.restarts),
          .restart_count = parts.fit.restarts.size(),
          .parameters = parts.fit.parameters,
          .aic = parts.fit.aic,
          .bic = parts.fit.bic,
          .converged = parts.fit.converged ? 1 : 0,
          .arithmetic = static_cast<std::int32_t>(method.arithmetic),
          .strategy = static_cast<std::int32_t>(method.strategy),
          .in_logs = method.in_logs ? 1 : 0,
          .seconds = to_c(method.seconds),
          .cautions = parts.cautions ? parts.cautions->data() : nullptr,
          .caution_count = parts.fit.cautions.size(),
          .candidate_bics = null_if_empty(parts.bics),
          .candidate_count = parts.bics.size()};
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_hmm_fit_spec_init(clrecur_hmm_fit_spec* spec, size_t struct_size) {
  return translated([&] { init_struct(spec, struct_size, default_training()); });
}

CLRECUR_API clrecur_status clrecur_hmm_score(const clrecur_context* context, const clrecur_hmm_model* model,
                                             const clrecur_series* observations, const clrecur_hmm_spec* spec,
                                             clrecur_hmm_result** result) {
  return create(result, [&] {
    const Series series = from_c(observations);
    return HmmParts{{hmm::score(from_c(context), hmm_model_from_c(model), series, hmm_spec_from_c(spec))},
                    series.length()};
  });
}

CLRECUR_API clrecur_status clrecur_hmm_posteriors(const clrecur_context* context,
                                                  const clrecur_hmm_model* model,
                                                  const clrecur_series* observations,
                                                  const clrecur_hmm_spec* spec, clrecur_hmm_result** result) {
  return create(result, [&] {
    const Series series = from_c(observations);
    return HmmParts{hmm::posteriors(from_c(context), hmm_model_from_c(model), series, hmm_spec_from_c(spec)),
                    series.length()};
  });
}

CLRECUR_API clrecur_status clrecur_hmm_decode(const clrecur_context* context, const clrecur_hmm_model* model,
                                              const clrecur_series* observations,
                                              const clrecur_hmm_spec* spec, clrecur_hmm_result** result) {
  return create(result, [&] {
    const Series series = from_c(observations);
    hmm::Path path = hmm::decode(from_c(context), hmm_model_from_c(model), series, hmm_spec_from_c(spec));
    return HmmParts{{{path.log_prob, std::move(path.per_sequence), path.method}},
                    series.length(),
                    {{}, std::move(path.states)}};
  });
}

CLRECUR_API clrecur_status clrecur_hmm_fit(const clrecur_context* context, const clrecur_hmm_model* start,
                                           const clrecur_series* observations,
                                           const clrecur_hmm_fit_spec* training, const clrecur_hmm_spec* spec,
                                           clrecur_hmm_result** result) {
  return create(result, [&] {
    const Series series = from_c(observations);
    HmmParts parts{
        .steps = series.length(),
        .fit = hmm::fit(from_c(context), series, training_from_c(start, training), hmm_spec_from_c(spec))};
    parts.scores = {{parts.fit.log_likelihood, {}, parts.fit.method}};
    parts.cautions.emplace(parts.fit.cautions);
    for (const hmm::Candidate& candidate : parts.fit.candidates) parts.bics.push_back(candidate.bic);
    return with_model(std::move(parts));
  });
}

CLRECUR_API clrecur_status clrecur_hmm_sample(const clrecur_context* context, const clrecur_hmm_model* model,
                                              const clrecur_hmm_spec* spec, uint64_t seed,
                                              clrecur_hmm_result** result) {
  return create(result, [&] {
    HmmParts parts{.path =
                       hmm::sample(from_c(context), hmm_model_from_c(model), hmm_spec_from_c(spec), seed)};
    parts.steps = parts.path.states.size();
    return parts;
  });
}

CLRECUR_API clrecur_status clrecur_hmm_from_json(const char* text, clrecur_hmm_result** result) {
  return create(result, [&] { return only_model(hmm::from_json(&required(text, "text"))); });
}

CLRECUR_API clrecur_status clrecur_hmm_to_json(const clrecur_hmm_model* model, clrecur_hmm_result** result) {
  return create(result, [&] { return only_model(hmm_model_from_c(model)); });
}

CLRECUR_API clrecur_status clrecur_hmm_result_get(const clrecur_hmm_result* result,
                                                  clrecur_hmm_values* values) {
  return translated(
      [&] { write_struct(values, hmm_values_to_c(required(result, "result").parts), "values"); });
}

CLRECUR_API void clrecur_hmm_result_destroy(clrecur_hmm_result* result) { delete result; }

}  // extern "C"
}  // namespace clrecur::capi
