#pragma once

#include <vector>

#include "clrecur/hmm.hpp"
#include "hmm/engine.hpp"

// The steps of training: where it starts, and how each iteration changes the model.
namespace clrecur::hmm {

/// What the spec expects of the observations. Throws unless its options and the fields of its start agree.
Expectation expectation_of(const FitSpec& training, std::size_t channels);

/// The start with its empty fields filled in. Each restart has random streams of its own, so that it does not
/// depend on how many there are.
Model initial_model(const Reals& reals, const Observations& data, const FitSpec& training,
                    const Expectation& expected, std::size_t restart);

/// Throws OptionError unless each prior is finite and fits the model.
void check_priors(const Priors& priors, const Model& model);

/// For each feature, the least variance that training may give a model that starts as this one.
std::vector<double> variance_floors(const Model& start, double min_covar);

/// The M-step of Baum-Welch. Zeros stay zero, and what the counts say nothing about stays as it is.
void update(Model& model, const Counts& counts, const Observations& data, const FitSpec& training,
            const std::vector<double>& floors);

}  // namespace clrecur::hmm
