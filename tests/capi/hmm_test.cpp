#include "clrecur/hmm.hpp"

#include <cmath>

#include "job.hpp"

namespace clrecur::test {
namespace {

struct HmmJob {
  hmm::Model model{{0.6, 0.4}, {0.9, 0.1, 0.2, 0.8}, {}, {0, 3}, {1, 2}};
  clrecur_hmm_model view{
      sizeof view,        2, 0, 1, model.startprob.data(), model.transmat.data(), nullptr, model.means.data(),
      model.covars.data()};
  std::vector<std::size_t> lengths{70, 30};
  clrecur_hmm_spec spec{sizeof spec, lengths.data(), lengths.size()};
  std::vector<double> observations = hmm::sample(host(), model, {lengths}, 3).observations;
  clrecur_series series = c_series(observations);
  std::shared_ptr<clrecur_hmm_result> result;

  template <class Make, class... Arguments>
  clrecur_hmm_values values_of(Make make, Arguments... arguments) {
    result = made(clrecur_hmm_result_destroy, make, arguments...);
    clrecur_hmm_values values{sizeof values};
    REQUIRE(clrecur_hmm_result_get(result.get(), &values) == CLRECUR_OK);
    return values;
  }
};

}  // namespace

TEST_CASE_FIXTURE(HmmJob, "hidden Markov models in C equal those in C++") {
  const hmm::Posteriors expected = hmm::posteriors(host(), model, observations, {lengths});
  clrecur_hmm_values values = values_of(clrecur_hmm_score, c_host(), &view, &series, &spec);
  CHECK(values.log_likelihood == expected.log_likelihood);
  CHECK(std::vector(values.per_sequence, values.per_sequence + values.sequence_count) ==
        expected.per_sequence);
  CHECK(values.posteriors == nullptr);

  values = values_of(clrecur_hmm_posteriors, c_host(), &view, &series, &spec);
  CHECK(std::vector(values.posteriors, values.posteriors + 2 * values.steps) == expected.probabilities);

  values = values_of(clrecur_hmm_decode, c_host(), &view, &series, nullptr);
  CHECK(std::vector(values.states, values.states + values.steps) ==
        hmm::decode(host(), model, observations).states);

  values = values_of(clrecur_hmm_sample, c_host(), &view, &spec, 3);
  CHECK(std::vector(values.observations, values.observations + values.steps) == observations);

  const std::string json = values_of(clrecur_hmm_to_json, &view).json;
  CHECK(json == hmm::to_json(model));
  CHECK(values_of(clrecur_hmm_from_json, json.c_str()).model->means[1] == 3);
}

TEST_CASE_FIXTURE(HmmJob, "a model that C has trained can be passed back") {
  const clrecur_hmm_model start{sizeof start, 2};
  clrecur_hmm_fit_spec training;
  REQUIRE(clrecur_hmm_fit_spec_init(&training, sizeof training) == CLRECUR_OK);
  training.restarts = 2;
  training.transmat_prior = 3;
  const hmm::Fit expected =
      hmm::fit(host(), observations, {.states = 2, .restarts = 2, .priors = {.transmat = {3}}}, {lengths});
  const clrecur_hmm_values fit = values_of(clrecur_hmm_fit, c_host(), &start, &series, &training, &spec);
  CHECK(std::vector(fit.history, fit.history + fit.iterations) == expected.history);
  CHECK(fit.bic == expected.bic);
  CHECK(values_of(clrecur_hmm_score, c_host(), fit.model, &series, &spec).log_likelihood ==
        expected.log_likelihood);
}

TEST_CASE_FIXTURE(HmmJob, "C trains each emission, chooses the number of states and passes cautions on") {
  std::vector<double> counts = observations;
  for (double& value : counts) value = std::round(std::abs(value));
  series = c_series(counts);
  series.length /= series.channels = 2;
  const std::size_t candidates[] = {1, 2};
  for (const hmm::Emission emission : {hmm::Emission::mixture, hmm::Emission::poisson,
                                       hmm::Emission::multinomial, hmm::Emission::autoregressive}) {
    const clrecur_hmm_model start{sizeof start};
    clrecur_hmm_fit_spec training;
    REQUIRE(clrecur_hmm_fit_spec_init(&training, sizeof training) == CLRECUR_OK);
    training.emission = static_cast<std::int32_t>(emission);
    training.iterations = 1;
    training.candidates = candidates;
    training.candidate_count = 2;
    const hmm::Fit expected =
        hmm::fit(host(), {counts, 2}, {.emission = emission, .candidates = {1, 2}, .iterations = 1});
    const clrecur_hmm_values fit = values_of(clrecur_hmm_fit, c_host(), &start, &series, &training, nullptr);
    REQUIRE(fit.candidate_count == 2);
    CHECK(fit.candidate_bics[1] == expected.candidates[1].bic);
    REQUIRE(fit.caution_count > 0);
    CHECK(fit.cautions[0].kind == expected.cautions.at(0).kind);
    CHECK(values_of(clrecur_hmm_to_json, fit.model).json == hmm::to_json(expected.model));
  }
}

TEST_CASE_FIXTURE(HmmJob, "a bad model in C gives a status and its place") {
  clrecur_hmm_result* none = nullptr;
  model.transmat[3] = 0.5;
  CHECK(clrecur_hmm_score(c_host(), &view, &series, &spec, &none) != CLRECUR_OK);
  CHECK(last_error_has("transmat[1] must sum to 1"));
  view.means = nullptr;
  CHECK(clrecur_hmm_score(c_host(), &view, &series, &spec, &none) != CLRECUR_OK);
  CHECK(last_error_has("means"));
  CHECK(clrecur_hmm_decode(c_host(), nullptr, &series, &spec, &none) != CLRECUR_OK);
  CHECK(none == nullptr);
}

}  // namespace clrecur::test
