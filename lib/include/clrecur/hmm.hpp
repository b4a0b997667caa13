#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/error.hpp"
#include "clrecur/export.h"
#include "clrecur/series.hpp"

// Hidden Markov models; docs/hmm.md defines everything. Logarithms are natural, matrices are stored row by
// row, and NaN is a missing observation. A bad model or observation throws InputError, which names the place.
namespace clrecur::hmm {

/// What a step of the observations is: one symbol counted from 0, a vector of features, or the caller's own
/// log-likelihood for each state.
enum class Emission { categorical, gaussian, given };

/// `spherical` is `diag` with one variance for all features; `tied` is `full` with one matrix for all states.
enum class Covariance { diag, full, spherical, tied };

/// `automatic` is float64 where the device has it, and else scaled32. The host always computes in float64.
enum class Arithmetic { automatic, scaled32, log32, float64 };

/// What runs in parallel: the states of each step, whole sequences, or stretches of time.
enum class Strategy { automatic, states, sequences, time };

CLRECUR_API std::span<const std::string_view> value_names(Emission);
CLRECUR_API std::span<const std::string_view> value_names(Covariance);
CLRECUR_API std::span<const std::string_view> value_names(Arithmetic);
CLRECUR_API std::span<const std::string_view> value_names(Strategy);

/// The fields have hmmlearn's names. With neither `emissionprob` nor `means`, emissions are `given`.
struct Model {
  std::vector<double> startprob;
  std::vector<double> transmat;      ///< from the state of the row to that of the column
  std::vector<double> emissionprob;  ///< states by symbols
  std::vector<double> means;         ///< states by features
  /// For each state, its variances if `diag` or `spherical`, and its matrix if `full` or `tied`.
  std::vector<double> covars;
  Covariance covariance_type = Covariance::diag;

  [[nodiscard]] std::size_t states() const { return startprob.size(); }
  [[nodiscard]] std::size_t symbols() const { return startprob.empty() ? 0 : emissionprob.size() / states(); }
  [[nodiscard]] std::size_t features() const { return startprob.empty() ? 0 : means.size() / states(); }
  [[nodiscard]] Emission emission() const {
    if (!emissionprob.empty()) return Emission::categorical;
    return means.empty() ? Emission::given : Emission::gaussian;
  }
};

/// Every function that takes a model calls this first.
CLRECUR_API void validate(const Model& model);

inline constexpr int model_format_version = 1;

/// Versioned JSON that gives back the very same numbers.
CLRECUR_API std::string to_json(const Model& model);
/// Also reads a model without a version, and one under the key "model".
CLRECUR_API Model from_json(std::string_view text);

struct Spec {
  /// The observations are sequences of these lengths, one after the other. Empty: they are one sequence.
  std::vector<std::size_t> lengths;
  Arithmetic arithmetic = Arithmetic::automatic;
  Strategy strategy = Strategy::automatic;
  /// About how much working memory to use, besides the observations and the result. 0: as suits the device.
  std::size_t workspace_bytes = 0;
};

/// How a result was computed.
struct Method {
  Arithmetic arithmetic = Arithmetic::float64;
  Strategy strategy = Strategy::sequences;
  /// Whether it took logarithms, to which scaled arithmetic turns where it would lose a path that matters.
  bool in_logs = false;
  Placement placement;
  Timings seconds;
};

struct Score {
  /// Minus infinity if a sequence is impossible.
  double log_likelihood = 0;
  std::vector<double> per_sequence;
  Method method;
};

struct Posteriors : Score {
  /// Steps by states. The rows of an impossible sequence are 0.
  std::vector<double> probabilities;
};

struct Path {
  /// Of the path and the observations together. Where it is minus infinity, the states mean nothing.
  double log_prob = 0;
  std::vector<double> per_sequence;
  std::vector<std::uint32_t> states;
  Method method;
};

/// The forward algorithm.
CLRECUR_API Score score(const Context& context, const Model& model, const Series& observations,
                        const Spec& spec = {});

/// The forward-backward algorithm.
CLRECUR_API Posteriors posteriors(const Context& context, const Model& model, const Series& observations,
                                  const Spec& spec = {});

/// The most likely path, by Viterbi's algorithm.
CLRECUR_API Path decode(const Context& context, const Model& model, const Series& observations,
                        const Spec& spec = {});

/// hmmlearn's priors, which by default have no effect. A list holds one number, or one for each of the
/// model's.
struct Priors {
  std::vector<double> startprob{1};
  std::vector<double> transmat{1};
  std::vector<double> emissionprob{1};
  std::vector<double> means{0};
  std::vector<double> means_weight{0};
  std::vector<double> covars{0};
  double covars_weight = 1;
};

struct FitSpec {
  /// Where training starts. Fields that are left empty are drawn from the seed and the observations.
  Model start;
  std::size_t states = 0;            ///< 0: as in `start`
  std::optional<Emission> emission;  ///< unset: as in `start`, which is `gaussian` if it holds no number
  std::size_t symbols = 0;           ///< 0: as in `start`, or else up to the largest that is observed
  std::uint64_t seed = 0;
  /// This many starts are trained side by side, and the most likely result is kept.
  std::size_t restarts = 1;

  std::size_t iterations = 100;
  /// Training stops after an iteration that began with a log-likelihood less than this above the one before.
  double tolerance = 1e-2;
  /// The initials of the fields that are trained.
  std::string params = "stemc";
  /// No trained variance falls below this. 0: a millionth of its feature's largest variance at the start.
  double min_covar = 0;
  Priors priors;

  /// Whether the trained model is scored, which takes one more forward pass. If not, and there is one start,
  /// the log-likelihoods and criteria of the result are NaN.
  bool score_result = true;
  /// Called after each iteration with the best log-likelihood that it began with. Returning false ends the
  /// training.
  std::function<bool(double log_likelihood)> on_iteration;
};

struct Fit {
  Model model;
  double log_likelihood = 0;  ///< of `model`
  /// The log-likelihood at the beginning of each iteration.
  std::vector<double> history;
  /// Whether the tolerance ended the training.
  bool converged = false;
  /// The log-likelihood that each start has reached.
  std::vector<double> restarts;
  /// The free parameters of `model`, counted as in hmmlearn.
  std::size_t parameters = 0;
  double aic = 0;
  double bic = 0;
  Method method;
};

/// The Baum-Welch algorithm. Throws InputError if a sequence is impossible under the starting model.
CLRECUR_API Fit fit(const Context& context, const Series& observations, const FitSpec& training,
                    const Spec& spec = {});

struct Sample {
  /// Steps by features, or one symbol a step. Empty if emissions are `given`.
  std::vector<double> observations;
  std::vector<std::uint32_t> states;
};

/// Draws sequences of `spec.lengths`. Every device and strategy gives the same for the same seed.
CLRECUR_API Sample sample(const Context& context, const Model& model, const Spec& spec,
                          std::uint64_t seed = 0);

}  // namespace clrecur::hmm
