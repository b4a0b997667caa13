#pragma once

#include <vector>

#include "clrecur/hmm.hpp"
#include "hmm/engine.hpp"
#include "hmm/excerpt.hpp"
#include "hmm/floors.hpp"

// The steps of training: where it starts, and how each iteration changes the model.
namespace clrecur::hmm {

/// What the spec expects of the observations. Throws unless its options and the fields of its start agree.
Expectation expectation_of(const FitSpec& training, std::size_t channels);

/// The starts to train. Throws InputError if their models are too large.
std::size_t count_restarts(const FitSpec& training, const Expectation& expected, std::size_t channels);

/// The start with its empty fields filled in. Each restart has random streams of its own, so that it does not
/// depend on how many there are.
Model initial_model(const Reals& reals, const Observations& data, const Excerpt& excerpt,
                    const FitSpec& training, const Expectation& expected, std::size_t restart);

class Setup;

/// Trains all starts side by side, and returns the best, without its criteria and its method.
Fit train_restarts(Setup& setup, const FitSpec& training, const Expectation& expected);

/// Throws OptionError unless `params` is sound, and each prior is finite and fits the model.
void check_priors(const FitSpec& training, const Model& model);

inline bool trains(const FitSpec& training, char initial) {
  return training.params.find(initial) != std::string::npos;
}

/// Statistics in which a feature that is missing adds nothing.
struct Tally : Statistics {
  /// For each row, the visits at which each feature counts. Empty: all.
  std::vector<double> present;
  Precision precision;
};

/// With the sizes that suit the model, and zeros.
Tally empty_tally(const Model& model);

Tally tally_of(const Model& model, Counts counts, const Observations& data);

/// The M-step of Baum-Welch. Zeros stay zero, and what the tally says nothing about stays as it is.
void update(Model& model, const Tally& tally, const FitSpec& training, const std::vector<double>& floors);

}  // namespace clrecur::hmm
