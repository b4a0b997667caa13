#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.hpp"
#include "clrecur/names.hpp"
#include "hmm/k_means.hpp"
#include "hmm/training.hpp"
#include "random/draws.hpp"

namespace clrecur::hmm {
namespace {

void normalise_rows(std::vector<double>& matrix, std::size_t width) {
  for (std::size_t first = 0; first < matrix.size(); first += width) {
    const std::span<double> row = std::span(matrix).subspan(first, width);
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& value : row) value /= sum;
  }
}

// Draws the fields that a start lacks.
class Starter {
 public:
  Starter(const Reals& reals, const Observations& data, const Excerpt& excerpt, const FitSpec& training,
          const Expectation& expected, std::size_t restart)
      : reals_(reals),
        data_(data),
        excerpt_(excerpt),
        training_(training),
        expected_(expected),
        restart_(restart),
        states_(expected.states),
        features_(data.channels),
        model_(training.start) {}

  Model draw() {
    if (model_.startprob.empty()) model_.startprob.assign(states_, 1 / static_cast<double>(states_));
    if (model_.transmat.empty()) model_.transmat = transitions();
    const Emission emission = expected_.emission;
    if (emission != Emission::given && model_.emission() == Emission::given && excerpt_.size() == 0)
      throw InputError("every observation is missing, so nothing can be trained");
    if (emission == Emission::categorical && model_.emissionprob.empty())
      model_.emissionprob = random_rows(expected_.symbols, emission_stream);
    if (emission == Emission::poisson && model_.lambdas.empty()) model_.lambdas = rates();
    if (emission == Emission::multinomial) draw_multinomial();
    if (emission == Emission::mixture && model_.weights.empty())
      model_.weights.assign(states_ * expected_.components, 1 / static_cast<double>(expected_.components));
    if (emission == Emission::gaussian || emission == Emission::mixture) draw_gaussians();
    if (emission == Emission::autoregressive) draw_regressions();
    return std::move(model_);
  }

 private:
  enum Stream : std::uint64_t { chain_stream, emission_stream, k_means_streams };

  [[nodiscard]] std::uint64_t stream(Stream which) const {
    return ((std::uint64_t{restart_} + 1) << 32) + which;
  }

  [[nodiscard]] double chance(std::size_t index, Stream which = emission_stream) const {
    return random::uniform_float(random::random_word(training_.seed, stream(which), index));
  }

  [[nodiscard]] std::size_t below(std::size_t bound, std::size_t index) const {
    return static_cast<std::size_t>(chance(index) * static_cast<double>(bound));
  }

  // Rows that differ enough to tell the states apart, with no probability so small that training could not
  // raise it. `extra` is added `offset` columns right of the diagonal.
  [[nodiscard]] std::vector<double> random_rows(std::size_t width, Stream which, double extra = 0,
                                                std::size_t offset = 0) const {
    std::vector<double> matrix(states_ * width);
    for (std::size_t k = 0; k < matrix.size(); ++k)
      matrix[k] = 0.05 + chance(k, which) * chance(k, which) +
                  ((k / width + offset) % width == k % width ? extra : 0);
    normalise_rows(matrix, width);
    return matrix;
  }

  // Regimes tend to last. Training seldom gets from there to a chain that alternates, so the other restarts
  // begin with a cycle, or with no taste at all.
  [[nodiscard]] std::vector<double> transitions() const {
    const double extras[] = {0.4, 0.8, 0.4, 0, 1.6, 1.6, 0.4, 0.4};
    return random_rows(states_, chain_stream, extras[restart_ % 8] * static_cast<double>(states_),
                       restart_ % 2);
  }

  // k-means finds the same centres again and again, so most restarts begin at random steps.
  [[nodiscard]] KMeansResult clusters(std::size_t count, const std::vector<double>& given = {}) const {
    const std::size_t tries = restart_ == 0 ? 4 : restart_ % 4 == 1 ? 1 : 0;
    return find_centres(reals_, data_, count, tries, training_.seed, stream(k_means_streams), given);
  }

  // A rate of 0 could never grow.
  [[nodiscard]] std::vector<double> rates() const {
    KMeansResult k_means = clusters(states_);
    for (std::size_t k = 0; k < k_means.centres.size(); ++k) {
      const double typical = std::clamp(k_means.variances[k % features_], 1e-3, 1.0);
      k_means.centres[k] = std::max(k_means.centres[k], 0.0) + typical * (0.1 + 0.4 * chance(k));
    }
    return k_means.centres;
  }

  void draw_multinomial() {
    if (model_.emissionprob.empty()) normalise_rows(model_.emissionprob = rates(), features_);
    if (!model_.n_trials)
      model_.n_trials = data_.smallest_total == data_.largest_total ? data_.largest_total : 0;
  }

  void set_covars(std::vector<double> variances) {
    for (double& variance : variances) variance = std::max(variance > 0 ? variance : 1, training_.min_covar);
    if (expected_.covariance == Covariance::spherical) {
      variances.assign(features_, std::accumulate(variances.begin(), variances.end(), 0.0) /
                                      static_cast<double>(features_));
    }
    const std::size_t size = covariance_size(expected_.covariance, features_);
    model_.covars.assign(states_ * expected_.components * size, 0);
    for (std::size_t first = 0; first < model_.covars.size(); first += size) {
      for (std::size_t i = 0; i < features_; ++i)
        model_.covars[first + (size > features_ ? i * features_ + i : i)] = variances[i];
    }
  }

  void draw_gaussians() {
    if (!model_.means.empty() && !model_.covars.empty()) return;
    const std::size_t gaussians = states_ * expected_.components;
    if (!model_.means.empty() && model_.means.size() != gaussians * features_) {
      throw InputError(fmt::format("means holds {} numbers, but {} Gaussians of {} features are asked for",
                                   model_.means.size(), gaussians, features_));
    }
    // A state's components may lie side by side, or far apart with those of other states between them.
    const bool splits_states = model_.means.empty() && expected_.components > 1 && restart_ % 2 == 0;
    const KMeansResult k_means = clusters(splits_states ? states_ : gaussians, model_.means);
    if (model_.means.empty()) {
      model_.means = splits_states              ? split(k_means)
                     : expected_.components > 1 ? grouped(k_means)
                                                : k_means.centres;
    }
    if (!model_.covars.empty()) return;
    // Wider than the spread around the centres, so that the first iteration can still move steps between
    // states, but not as wide as a far outlier makes the whole.
    std::vector<double> variances = k_means.variances;
    for (std::size_t i = 0; i < features_; ++i) {
      const double within = 4 * k_means.variances_within[i];
      variances[i] = within > 0 ? std::min(within, variances[i]) : variances[i] / 100;
    }
    set_covars(variances);
  }

  [[nodiscard]] std::vector<std::size_t> nearest_centres(const KMeansResult& k_means) const {
    std::vector<std::size_t> nearest(excerpt_.size());
    for (std::size_t step = 0; step < nearest.size(); ++step) {
      double least = base::infinity;
      for (std::size_t first = 0; first < k_means.centres.size(); first += features_) {
        double distance = 0;
        for (std::size_t i = 0; i < features_; ++i) {
          const double deviation = excerpt_.window(step)[i] - k_means.centres[first + i];
          if (!std::isnan(deviation) && k_means.variances[i] > 0)
            distance += deviation * deviation / k_means.variances[i];
        }
        if (distance < least) nearest[step] = first / features_;
        least = std::min(least, distance);
      }
    }
    return nearest;
  }

  // Each component lies between its state's centre and a step of that cluster. Those steps are spread evenly
  // along the feature in which the cluster is widest.
  [[nodiscard]] std::vector<double> split(const KMeansResult& k_means) const {
    std::vector<std::vector<std::size_t>> members(states_);
    const std::vector<std::size_t> nearest = nearest_centres(k_means);
    for (std::size_t step = 0; step < nearest.size(); ++step) members[nearest[step]].push_back(step);
    std::vector<double> means;
    for (std::size_t state = 0; state < states_; ++state) {
      const double* centre = &k_means.centres[state * features_];
      const auto deviation = [&](std::size_t step, std::size_t i) {
        const double found = excerpt_.window(step)[i] - centre[i];
        return std::isnan(found) ? 0 : found;
      };
      std::vector<std::size_t>& own = members[state];
      std::vector<double> widths(features_);
      for (std::size_t i = 0; i < features_; ++i) {
        for (const std::size_t step : own) widths[i] += deviation(step, i) * deviation(step, i);
        if (widths[i] > 0) widths[i] /= k_means.variances[i];
      }
      const auto widest =
          static_cast<std::size_t>(std::max_element(widths.begin(), widths.end()) - widths.begin());
      std::stable_sort(own.begin(), own.end(), [&](std::size_t a, std::size_t b) {
        return deviation(a, widest) < deviation(b, widest);
      });
      for (std::size_t m = 0; m < expected_.components; ++m) {
        const std::size_t rank = (2 * m + 1) * own.size() / (2 * expected_.components);
        for (std::size_t i = 0; i < features_; ++i)
          means.push_back(centre[i] + (own.empty() ? 0 : 0.75 * deviation(own[rank], i)));
      }
    }
    return means;
  }

  // Clusters that follow each other more often than by chance become the components of one state.
  [[nodiscard]] std::vector<double> grouped(const KMeansResult& k_means) const {
    const std::vector<std::size_t> nearest = nearest_centres(k_means);
    const std::size_t count = states_ * expected_.components;
    std::vector<double> sizes(count, 1);
    for (const std::size_t centre : nearest) ++sizes[centre];
    std::vector<double> means;
    std::vector<double> bonds(count);  // to the state that is being filled; negative once a cluster is taken
    for (std::size_t taken = 0; taken < count; ++taken) {
      for (double& bond : bonds) bond = taken % expected_.components == 0 ? std::min(bond, 0.0) : bond;
      const auto best =
          static_cast<std::size_t>(std::max_element(bonds.begin(), bonds.end()) - bonds.begin());
      bonds[best] = -base::infinity;
      for (std::size_t i = 0; i < features_; ++i) means.push_back(k_means.centres[best * features_ + i]);
      for (std::size_t step = 1; step < nearest.size(); ++step) {
        if (nearest[step] != best && nearest[step - 1] != best) continue;
        const std::size_t other = nearest[step] + nearest[step - 1] - best;
        bonds[other] += 1 / (sizes[best] * sizes[other]);
      }
    }
    return means;
  }

  void add_window(Tally& tally, std::size_t state, std::size_t step, double weight) const {
    const std::span<const double> values = excerpt_.window(step);
    const std::size_t width = values.size();
    tally.visits[state] += weight;
    for (std::size_t i = 0; i < width; ++i) {
      const double weighted = weight * (values[i] - data_.centres[i]);
      tally.sums[state * width + i] += weighted;
      for (std::size_t j = 0; j < width; ++j)
        tally.products[(state * width + i) * width + j] += weighted * (values[j] - data_.centres[j]);
    }
  }

  // Each state is fitted to a random stretch, and to a little of the whole so that the stretch may be short.
  void draw_regressions() {
    FitSpec lacking{.params = std::string(model_.coefficients.empty() ? "a" : "") +
                              (model_.covars.empty() ? "c" : "")};
    if (lacking.params.empty()) return;
    if (model_.intercepts.empty() != model_.coefficients.empty())
      throw InputError("the starting model needs both intercepts and coefficients, or neither");
    if (model_.covars.empty())
      set_covars(find_centres(reals_, data_, 1, 0, training_.seed, stream(k_means_streams), {}).variances);
    if (model_.coefficients.empty()) {
      model_.coefficients.resize(states_ * data_.order * features_ * features_);
      for (std::size_t k = 0; k < states_ * features_; ++k)
        model_.intercepts.push_back(data_.centres[k % features_]);
    }
    validate(model_);
    Tally tally = empty_tally(model_);
    tally.centres = data_.centres;
    const std::size_t steps = excerpt_.size();
    const std::size_t spread = std::min(steps, 256 + 2 * data_.width());
    const std::size_t length = std::min(base::divide_up(steps, 2 * states_), 32 + 4 * data_.width());
    for (std::size_t state = 0; state < states_; ++state) {
      for (std::size_t i = 0; i < spread; ++i)
        add_window(tally, state, i * steps / spread, base::ratio(data_.width(), spread));
      const std::size_t first = below(steps - length + 1, state);
      for (std::size_t step = first; step < first + length; ++step) add_window(tally, state, step, 1);
    }
    update(model_, tally, lacking,
           variance_floors(model_, distinct_values(excerpt_, features_), training_.min_covar));
  }

  const Reals& reals_;
  const Observations& data_;
  const Excerpt& excerpt_;
  const FitSpec& training_;
  const Expectation& expected_;
  std::size_t restart_;
  std::size_t states_;
  std::size_t features_;
  Model model_;
};

}  // namespace

Model initial_model(const Reals& reals, const Observations& data, const Excerpt& excerpt,
                    const FitSpec& training, const Expectation& expected, std::size_t restart) {
  Model model = Starter(reals, data, excerpt, training, expected, restart).draw();
  validate(model);
  if (model.emission() != expected.emission) {
    throw OptionError(fmt::format("{} emissions are asked for, but the start has fields of {} ones",
                                  to_name(expected.emission), to_name(model.emission())));
  }
  return model;
}

}  // namespace clrecur::hmm
