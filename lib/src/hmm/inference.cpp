#include "clrecur/hmm.hpp"
#include "hmm/setup.hpp"

namespace clrecur::hmm {

Score score(const Context& context, const Model& model, const Series& observations, const Spec& spec) {
  validate(model);
  Setup setup(context, "hmm score", observations, expectation_of(model), spec, 1);
  Score result{.per_sequence = setup.engine().score(model)};
  result.log_likelihood = wide_sum(result.per_sequence);
  result.method = setup.finish();
  return result;
}

Posteriors posteriors(const Context& context, const Model& model, const Series& observations,
                      const Spec& spec) {
  validate(model);
  Setup setup(context, "hmm posteriors", observations, expectation_of(model), spec, 2);
  Posteriors result;
  result.probabilities.resize(observations.length() * model.states());
  result.per_sequence = setup.engine().posteriors(model, result.probabilities);
  result.log_likelihood = wide_sum(result.per_sequence);
  result.method = setup.finish();
  return result;
}

Path decode(const Context& context, const Model& model, const Series& observations, const Spec& spec) {
  validate(model);
  Setup setup(context, "hmm decode", observations, expectation_of(model), spec, 1);
  Path result;
  result.states.resize(observations.length());
  result.per_sequence = setup.engine().decode(model, result.states);
  result.log_prob = wide_sum(result.per_sequence);
  result.method = setup.finish();
  return result;
}

}  // namespace clrecur::hmm
