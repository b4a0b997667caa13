#pragma once

#include "clrecur/hmm.hpp"
#include "clrecur/schema/option.hpp"

namespace clrecur::schema {

/// Of hmm::Spec, but for `workspace_bytes`.
inline constexpr auto hmm_options = [](auto& spec, auto&& option) {
  option(spec.lengths, Option{"lengths", "the lengths of the sequences (default: each input is one)"});
  option(spec.arithmetic, Option{"arithmetic", "the numbers, float64 where the device has it"});
  option(spec.strategy, Option{"strategy", "what runs in parallel"});
};

/// Of hmm::FitSpec, but for the starting model, its sizes and the priors.
inline constexpr auto training_options = [](auto& spec, auto&& option) {
  option(spec.emission, Option{"emission",
                               "what the columns are; given takes them as log-likelihoods of the states "
                               "(default: categorical for one column of whole numbers from 0 to 63)"});
  option(spec.seed, Option{"seed", "for the start of fit, and for sample"});
  option(spec.iterations, Option{"iterations", "at most this many"});
  option(spec.tolerance, Option{"tolerance", "stop when an iteration gains fewer nats; -inf never stops"});
  option(
      spec.restarts,
      Option{"restarts", "train N random starts at once, and keep the best; 0 is 8, or 1 for a given model"});
  option(spec.params, Option{"params", "train only the model's fields with these initials"});
  option(spec.min_covar, Option{"min_covar", "the least variance; 0 is far below what the values resolve"});
};

/// The numbers of an hmm::Model.
inline constexpr auto model_fields = [](auto& model, auto&& field) {
  field(model.startprob, Option{"startprob"});
  field(model.transmat, Option{"transmat"});
  field(model.emissionprob, Option{"emissionprob"});
  field(model.means, Option{"means"});
  field(model.weights, Option{"weights"});
  field(model.lambdas, Option{"lambdas"});
  field(model.intercepts, Option{"intercepts"});
  field(model.coefficients, Option{"coefficients"});
  field(model.covars, Option{"covars"});
};

/// What a model's file holds.
CLRECUR_API Record record_of(const hmm::Model& model);
/// How a result was computed, and the fields that end every record.
CLRECUR_API Record record_of(const hmm::Method& method, std::span<const Caution> cautions = {},
                             const Message::Spelling& spell = Message::plain);

/// These leave out the method, and the values of each step.
CLRECUR_API Record record_of(const hmm::Score& score);
CLRECUR_API Record record_of(const hmm::Path& path);
CLRECUR_API Record record_of(const hmm::Fit& fit);
CLRECUR_API Record record_of(const hmm::Candidate& candidate);

}  // namespace clrecur::schema
