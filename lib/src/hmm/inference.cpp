#include "clrecur/hmm.hpp"
#include "hmm/emissions.hpp"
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

std::vector<double> log_likelihoods(const Model& model, const Series& observations, const Spec& spec) {
  validate(model);
  if (observations.device_samples())
    throw OptionError("log_likelihoods needs observations in the host's memory");
  const Spec on_host{spec.lengths};
  Setup setup(Context("host"), "hmm score", observations, expectation_of(model), on_host, 1);
  const HostEmissions emissions(model, setup.data());
  const std::size_t states = model.states();
  std::vector<double> logs(observations.length() * states);
  std::vector<double> shares(emissions.share_count());
  for (std::size_t step = 0; step < observations.length(); ++step)
    emissions.log_densities(step, std::span(logs).subspan(step * states, states), shares);
  return logs;
}

}  // namespace clrecur::hmm
