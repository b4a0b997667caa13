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

/// What a step of the observations is:
/// - `categorical`: one symbol, counted from 0;
/// - `gaussian`, `mixture`: features, from a state's Gaussian or from one of its several;
/// - `autoregressive`: features, which are a state's linear function of the steps before, plus Gaussian
/// noise;
/// - `poisson`, `multinomial`: counts, which are independent or share a total;
/// - `given`: the caller's own log-likelihood for each state.
enum class Emission { categorical, gaussian, given, mixture, poisson, multinomial, autoregressive };

/// `spherical` is `diag` with one variance for all features. `tied` is `full` with one matrix for all states,
/// or in a mixture for all components of a state.
enum class Covariance { diag, full, spherical, tied };

/// `automatic` is float64 where the device has it, and else scaled32. The host always computes in float64.
enum class Arithmetic { automatic, scaled32, log32, float64 };

/// What runs in parallel: the states of each step, whole sequences, or stretches of time.
enum class Strategy { automatic, states, sequences, time };

CLRECUR_API std::span<const std::string_view> value_names(Emission);
CLRECUR_API std::span<const std::string_view> value_names(Covariance);
CLRECUR_API std::span<const std::string_view> value_names(Arithmetic);
CLRECUR_API std::span<const std::string_view> value_names(Strategy);

/// The fields have hmmlearn's names, and those that are set tell the emission. With only the first two,
/// emissions are `given`.
struct CLRECUR_API Model {
  std::vector<double> startprob;
  std::vector<double> transmat;      ///< from the state of the row to that of the column
  std::vector<double> emissionprob;  ///< states by symbols, or by features if there is `n_trials`
  std::vector<double> means;         ///< states by components by features
  /// For each component of each state, its variances if `diag` or `spherical`, and else its matrix.
  std::vector<double> covars;
  Covariance covariance_type = Covariance::diag;
  std::vector<double> weights;  ///< of a mixture: states by components
  std::vector<double> lambdas;  ///< Poisson's means: states by features
  /// Makes `emissionprob` multinomial. It is the total of a step's counts, or 0 if steps differ in that.
  std::optional<std::size_t> n_trials;
  std::vector<double> intercepts;  ///< of an autoregression: states by features
  /// States by lags from 1 on, by the feature that is predicted, by the earlier feature.
  std::vector<double> coefficients;

  [[nodiscard]] std::size_t states() const { return startprob.size(); }
  [[nodiscard]] Emission emission() const;
  /// These are 0 for an emission that has none.
  [[nodiscard]] std::size_t symbols() const;
  [[nodiscard]] std::size_t features() const;
  [[nodiscard]] std::size_t order() const;
  /// 1 unless it is a mixture.
  [[nodiscard]] std::size_t components() const;
};

/// Every function that takes a model calls this first.
CLRECUR_API void validate(const Model& model);

/// The newest that is read. Categorical, Gaussian and given emissions are written as version 1.
inline constexpr int model_format_version = 2;

/// Versioned JSON that gives back the very same numbers.
CLRECUR_API std::string to_json(const Model& model);
/// Also reads a model without a version, and one under the key "model".
CLRECUR_API Model from_json(std::string_view text);
/// The names of the features, if the text is a report of the command's training.
CLRECUR_API std::vector<std::string> columns_in_json(std::string_view text);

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
  /// Of the complete steps, those that an autoregression has counted. The information criteria divide the
  /// log-likelihood by it, so that they compare different orders.
  double counted_share = 1;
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
  /// Is added to the steps by which a variance is divided: one number, or one for each of `means`.
  std::vector<double> covars_steps{0};
  std::vector<double> weights{1};
  std::vector<double> lambdas{0};
  std::vector<double> lambdas_weight{0};
};

struct FitSpec {
  /// Where training starts. Fields that are left empty are drawn from the seed and the observations.
  Model start;
  std::size_t states = 0;            ///< 0: as in `start`
  std::optional<Emission> emission;  ///< unset: as in `start`, which is `gaussian` if it holds no number
  std::size_t symbols = 0;           ///< 0: as in `start`, or else up to the largest that is observed
  std::size_t components = 0;        ///< of a mixture, which it implies. 0: as in `start`, or else 2
  std::size_t order = 0;             ///< of an autoregression, which it implies. 0: as in `start`, or else 2
  /// Instead of `states`: a model is trained for each of these numbers, and that of the lowest BIC is kept.
  std::vector<std::size_t> candidates;
  std::uint64_t seed = 0;
  /// This many starts are trained side by side, and the most likely result is kept. 0: 8 where the emissions
  /// are drawn, of which those that fall behind end early, and else 1.
  std::size_t restarts = 0;

  std::size_t iterations = 1000;
  /// Training stops after an iteration that began with a log-likelihood less than this above the one before.
  double tolerance = 1e-2;
  /// The initials of the fields that are trained. `a` stands for `intercepts` and `coefficients`.
  std::string params = "stemcwla";
  /// No trained variance falls below this. 0: for each feature, a floor far below what its values resolve.
  double min_covar = 0;
  Priors priors;

  /// Whether the trained model is scored, which takes one more forward pass. If not, and there is no choice
  /// to make, the log-likelihoods and criteria of the result are NaN.
  bool score_result = true;
  /// Called after each iteration with the best log-likelihood that it began with. Returning false ends the
  /// training.
  std::function<bool(double log_likelihood)> on_iteration;
};

/// What training has reached with one number of states.
struct Candidate {
  std::size_t states = 0;
  double log_likelihood = 0;
  std::size_t parameters = 0;
  double aic = 0;
  double bic = 0;
  bool converged = false;
  double collapse_gain = 0;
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
  /// The free parameters of `model`.
  std::size_t parameters = 0;
  double aic = 0;
  double bic = 0;
  /// The part of the log-likelihood that is owed to variances which have shrunk onto one value or very few
  /// steps. It does not count in the choice among restarts and candidates.
  double collapse_gain = 0;
  /// One for each of the spec's.
  std::vector<Candidate> candidates;
  /// The least variance that each feature was allowed.
  std::vector<double> floors;
  std::vector<Caution> cautions;
  Method method;
};

/// The Baum-Welch algorithm. Throws InputError if a sequence is impossible under the starting model.
CLRECUR_API Fit fit(const Context& context, const Series& observations, const FitSpec& training,
                    const Spec& spec = {});

/// What the observations are expected to hold under a model. Rows are states, or the components of each.
struct Statistics {
  double log_likelihood = 0;
  std::vector<double> starts;       ///< the sequences that begin in each state
  std::vector<double> transitions;  ///< the moves from each state to each
  std::vector<double> visits;       ///< the steps of each row
  /// For each row, how often it emits each symbol, or the sum of each feature's deviations: from the row's
  /// mean, or from 0 for counts. An autoregression sums the features of a step and of those before it, the
  /// earliest first, as deviations from `centres`.
  std::vector<double> sums;
  /// The same of their products: squares where the model has variances and no lags, and else a matrix.
  std::vector<double> products;
  std::vector<double> centres;
  Method method;
};

/// The two halves of an iteration of Baum-Welch, for a caller that does something of its own between them.
/// `maximise` heeds `params` and `priors`, and keeps variances above `floors`, which a Fit holds.
CLRECUR_API Statistics expect(const Context& context, const Model& model, const Series& observations,
                              const Spec& spec = {});
CLRECUR_API Model maximise(Model model, const Statistics& statistics, const FitSpec& training,
                           const std::vector<double>& floors);

/// The log-likelihood of each step in each state, which `given` emissions take. The host computes it.
CLRECUR_API std::vector<double> log_likelihoods(const Model& model, const Series& observations,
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
