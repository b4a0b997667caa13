// The host twin. Vectors are logarithms that are normalised at each step, so that nothing underflows.
// Training first tries scaled probabilities, which are several times as fast, with the guard of
// cl/hmm/walk.cl.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "base/arithmetic.hpp"
#include "hmm/emissions.hpp"
#include "hmm/engine.hpp"
#include "hmm/log_space.hpp"
#include "hmm/plan.hpp"
#include "runtime/threads.hpp"

namespace clrecur::hmm {
namespace {

using Row = std::vector<double>;
using Report = std::function<void(double share)>;

constexpr std::size_t host_workspace_bytes = std::size_t{64} << 20;

// As FLOOR, TRUSTED and NEGLIGIBLE of cl/hmm/walk.cl.
constexpr double scaled_floor = 0x1p-900;
constexpr double trusted_beta = 0x1p840;
constexpr double negligible_posterior = 0x1p-800;

// What the forward pass knows at one step. `before` is empty at the first step of a sequence.
struct Step {
  std::size_t index;
  bool is_last;
  std::span<const double> before;
  std::span<const double> alpha;
  std::span<const double> emission;
  std::span<const double> shares;
};

// One model's forward pass. It keeps a block of steps, and the vector before each block as a checkpoint.
class HostWalk {
 public:
  HostWalk(Report report, const Observations& data, const Spec& spec, const Model& model, Algebra algebra)
      : report_(std::move(report)),
        data_(data),
        model_(model),
        algebra_(algebra),
        states_(model.states()),
        densities_(model, data),
        start_(logs_of(model.startprob)),
        transitions_(model.transmat, states_) {
    const std::size_t bytes = spec.workspace_bytes != 0 ? spec.workspace_bytes : host_workspace_bytes;
    block_ = std::min(
        std::max<std::size_t>(bytes / ((2 * states_ + densities_.share_count()) * sizeof(double)), 16),
        *std::max_element(data.lengths.begin(), data.lengths.end()));
    alphas_.resize((block_ + 1) * states_);
    emissions_.resize(block_ * states_);
    shares_.resize(block_ * densities_.share_count());
  }

  [[nodiscard]] const LogMatrix& transitions() const { return transitions_; }
  [[nodiscard]] const HostEmissions& densities() const { return densities_; }

  // Calls `visit`, if there is one, for the steps of each sequence from its last to its first.
  std::vector<double> run(const std::function<void(const Step&)>& visit = {}) {
    std::vector<double> scores;
    std::size_t first = 0;
    for (const std::size_t length : data_.lengths) {
      WideSum score;
      Row checkpoints(states_);
      for (std::size_t done = 0; done < length; done += block_) {
        const std::size_t count = std::min(block_, length - done);
        score.add(fill_block(first + done, count, done == 0, std::span(checkpoints).last(states_)));
        checkpoints.insert(checkpoints.end(), alpha(count).begin(), alpha(count).end());
      }
      scores.push_back(score.value());
      if (visit) walk_back(first, length, checkpoints, visit);
      first += length;
    }
    return scores;
  }

 private:
  std::span<double> alpha(std::size_t row) { return std::span(alphas_).subspan(row * states_, states_); }
  std::span<double> emission(std::size_t row) {
    return std::span(emissions_).subspan(row * states_, states_);
  }
  std::span<double> shares(std::size_t row) {
    return std::span(shares_).subspan(row * densities_.share_count(), densities_.share_count());
  }

  void report(std::size_t step) {
    if (work_ += states_ * (states_ + data_.width()); work_ < 100000) return;
    work_ = 0;
    reached_ = std::max(reached_, step);
    report_(base::ratio(reached_, data_.steps));
  }

  // These two return the total by which they have divided the step's alpha.
  double advance_logs(std::size_t t, bool is_start) {
    const std::span<double> next = alpha(t + 1);
    if (is_start) {
      std::copy(start_.begin(), start_.end(), next.begin());
    } else {
      transitions_.multiply(alpha(t), next, algebra_ == Algebra::best);
    }
    for (std::size_t j = 0; j < states_; ++j) next[j] += emission(t)[j];
    return normalise_logs(next, algebra_ == Algebra::best);
  }

  double advance_scaled(std::size_t t, bool is_start) {
    const double* before = alpha(t).data();
    double* next = alpha(t + 1).data();
    double* emitted = emission(t).data();
    for (std::size_t j = 0; j < states_; ++j) next[j] = is_start ? model_.startprob[j] : 0;
    for (std::size_t i = 0; i < states_ && !is_start; ++i) {
      for (std::size_t j = 0; j < states_; ++j) next[j] += before[i] * model_.transmat[i * states_ + j];
    }
    double total = 0;
    for (std::size_t j = 0; j < states_; ++j) {
      emitted[j] = emitted[j] > -700 ? std::exp(emitted[j]) : 0;
      total += next[j] = next[j] * emitted[j] + scaled_floor;
    }
    const double factor = 1 / total;
    for (std::size_t j = 0; j < states_; ++j) next[j] *= factor;
    return total;
  }

  double fill_block(std::size_t first, std::size_t count, bool is_start, std::span<const double> entry) {
    std::copy(entry.begin(), entry.end(), alphas_.begin());
    WideSum score;
    double totals = 1;  // those whose logarithm is not yet in the score
    for (std::size_t t = 0; t < count; ++t) {
      report(first + t);
      densities_.log_densities(first + t, emission(t), shares(t));
      score.add(normalise_logs(emission(t), true));
      if (algebra_ != Algebra::scaled) {
        score.add(advance_logs(t, is_start && t == 0));
      } else {
        totals *= advance_scaled(t, is_start && t == 0);
        if (totals < 0x1p-100) score.add(std::log(std::exchange(totals, 1)));
      }
    }
    score.add(std::log(totals));
    return score.value();
  }

  void walk_back(std::size_t first, std::size_t length, std::span<const double> checkpoints,
                 const std::function<void(const Step&)>& visit) {
    for (std::size_t block = base::divide_up(length, block_); block-- > 0;) {
      const std::size_t done = block * block_;
      const std::size_t count = std::min(block_, length - done);
      if (done + count < length) {
        fill_block(first + done, count, done == 0, checkpoints.subspan(block * states_, states_));
      }
      for (std::size_t t = count; t-- > 0;) {
        report(first + done + t);
        visit({first + done + t, done + t + 1 == length, done + t == 0 ? std::span<double>() : alpha(t),
               alpha(t + 1), emission(t), shares(t)});
      }
    }
  }

  Report report_;
  const Observations& data_;
  const Model& model_;
  Algebra algebra_;
  std::size_t states_;
  HostEmissions densities_;
  Row start_;
  LogMatrix transitions_;
  std::size_t block_ = 0;
  Row alphas_;
  Row emissions_;
  Row shares_;
  std::size_t work_ = 0;
  std::size_t reached_ = 0;
};

// The backward recursion, which takes a sequence's steps from the last to the first.
class Smoother {
 public:
  explicit Smoother(const Model& model)
      : model_(model),
        reversed_(transposed(model.transmat, model.states()), model.states()),
        beta_(model.states()),
        arrival_(model.states()),
        scratch_(model.states()) {}

  void step(const Step& step, std::span<double> posterior) {
    if (step.is_last) std::fill(beta_.begin(), beta_.end(), 0);
    for (std::size_t j = 0; j < beta_.size(); ++j) {
      posterior[j] = step.alpha[j] + beta_[j];
      arrival_[j] = step.emission[j] + beta_[j];
    }
    normalise_logs(posterior);
    for (double& value : posterior) value = std::exp(value);
    normalise_logs(arrival_, true);
    reversed_.multiply(arrival_, beta_);
  }

  // Adds the posteriors of the transitions into the step that has just been taken.
  void add_transitions(const Step& step, Row& counts) {
    const std::size_t states = beta_.size();
    for (std::size_t i = 0; i < states; ++i) scratch_[i] = step.before[i] + beta_[i];
    const double total = log_sum(scratch_);
    if (total == log_zero) return;
    const bool is_safe = total > std::log(safe_probability);
    for (std::size_t j = 0; j < states; ++j) scratch_[j] = std::exp(arrival_[j] - total);
    for (std::size_t i = 0; i < states; ++i) {
      const double departure = std::exp(step.before[i]);
      for (std::size_t j = 0; j < states; ++j) {
        counts[i * states + j] +=
            is_safe ? departure * scratch_[j] * model_.transmat[i * states + j]
                    : std::exp(std::min(step.before[i] + arrival_[j] + reversed_.log(j, i) - total, 0.0));
      }
    }
  }

 private:
  const Model& model_;
  LogMatrix reversed_;
  Row beta_;
  Row arrival_;
  Row scratch_;
};

// The same in scaled probabilities.
class ScaledSmoother {
 public:
  explicit ScaledSmoother(const Model& model)
      : model_(model),
        reversed_(transposed(model.transmat, model.states())),
        beta_(model.states()),
        arrival_(model.states()) {}

  void step(const Step& step, std::span<double> posterior, Row& transitions) {
    const std::size_t states = beta_.size();
    if (step.is_last) std::fill(beta_.begin(), beta_.end(), 1);
    double largest = 0;
    for (std::size_t j = 0; j < states; ++j) {
      posterior[j] = step.alpha[j] * beta_[j];
      if (posterior[j] < negligible_posterior) posterior[j] = 0;
      arrival_[j] = step.emission[j] * beta_[j];
      largest = std::max(largest, std::exchange(beta_[j], 0));
    }
    for (std::size_t j = 0; j < states; ++j) {
      for (std::size_t i = 0; i < states; ++i) beta_[i] += arrival_[j] * reversed_[j * states + i];
    }
    const double total =
        step.before.empty()
            ? std::inner_product(arrival_.begin(), arrival_.end(), model_.startprob.begin(), 0.0)
            : std::inner_product(beta_.begin(), beta_.end(), step.before.begin(), 0.0);
    has_doubts_ |= !(largest <= trusted_beta * total && total > 0);
    const double factor = 1 / total;
    for (std::size_t i = 0; i < step.before.size(); ++i) {
      beta_[i] *= factor;
      const double departure = step.before[i] * factor;
      for (std::size_t j = 0; j < states; ++j)
        transitions[i * states + j] += departure * arrival_[j] * model_.transmat[i * states + j];
    }
  }

  [[nodiscard]] bool has_doubts() const { return has_doubts_; }

 private:
  const Model& model_;
  Row reversed_;
  Row beta_;
  Row arrival_;
  bool has_doubts_ = false;
};

class HostEngine final : public Engine {
 public:
  HostEngine(runtime::Stream& stream, const Observations& data, const Spec& spec)
      : stream_(stream), data_(data), spec_(spec) {}

  std::vector<double> score(const Model& model) override { return walk(model).run(); }

  std::vector<double> posteriors(const Model& model, std::span<double> probabilities) override {
    Smoother smoother(model);
    return walk(model).run([&](const Step& step) {
      smoother.step(step, probabilities.subspan(step.index * model.states(), model.states()));
    });
  }

  // Ties go as in hmmlearn: to the lowest last state, and the highest predecessor.
  std::vector<double> decode(const Model& model, std::span<std::uint32_t> path) override {
    HostWalk best_paths = walk(model, Algebra::best);
    return best_paths.run([&](const Step& step) {
      double best = log_zero;
      path[step.index] = 0;
      for (std::uint32_t i = 0; i < model.states(); ++i) {
        const double candidate =
            step.alpha[i] + (step.is_last ? 0 : best_paths.transitions().log(i, path[step.index + 1]));
        if (step.is_last ? candidate > best : candidate >= best) {
          best = candidate;
          path[step.index] = i;
        }
      }
    });
  }

  std::vector<Counts> count(std::span<const Model> models) override {
    const Expectation shape = expectation_of(models.front());
    const std::size_t each = shape.states * (6 * shape.states + 3 * emission_work(shape, data_.channels));
    std::vector<Counts> all(models.size());
    std::vector<char> took_logs(models.size());
    runtime::run_ranges(stream_, "steps", models.size(),
                        static_cast<double>(each) * static_cast<double>(models.size() * data_.steps),
                        [&](const runtime::UnitRange& range) {
                          for (std::size_t i = range.first; i < range.end; ++i) {
                            const Report report = [&](double share) {
                              range.report(base::ratio(static_cast<double>(i - range.first) + share,
                                                       range.end - range.first));
                            };
                            std::optional<Counts> scaled = count_one(report, models[i], Algebra::scaled);
                            took_logs[i] = scaled ? 0 : 1;
                            all[i] =
                                *(scaled ? std::move(scaled) : count_one(report, models[i], Algebra::logs));
                          }
                        });
    in_logs_ = std::count(took_logs.begin(), took_logs.end(), 1) > 0;
    return all;
  }

  [[nodiscard]] Method method() const override {
    return {Arithmetic::float64, Strategy::sequences, in_logs_};
  }

 private:
  HostWalk walk(const Model& model, Algebra algebra = Algebra::logs) {
    in_logs_ = true;
    return {[this](double share) { stream_.progress("steps", share); }, data_, spec_, model, algebra};
  }

  // Nothing if scaling may have lost a path that matters.
  [[nodiscard]] std::optional<Counts> count_one(const Report& report, const Model& model,
                                                Algebra algebra) const {
    const std::size_t states = model.states();
    const Moments moments = moments_of(model, data_);
    Counts counts{{}, Row(states), Row(states * states), Row(moments.kinds * moments.terms.size() * states)};
    HostWalk forward(report, data_, spec_, model, algebra);
    Smoother in_logs(model);
    ScaledSmoother scaled(model);
    Row posterior(states);
    counts.log_likelihoods = forward.run([&](const Step& step) {
      if (algebra == Algebra::scaled) {
        scaled.step(step, posterior, counts.transitions);
      } else {
        in_logs.step(step, posterior);
        if (!step.before.empty()) in_logs.add_transitions(step, counts.transitions);
      }
      forward.densities().add_moments(moments, step.index, posterior, step.shares, counts.moments);
      for (std::size_t j = 0; j < states && step.before.empty(); ++j) counts.starts[j] += posterior[j];
    });
    if (scaled.has_doubts()) return std::nullopt;
    return counts;
  }

  runtime::Stream& stream_;
  const Observations& data_;
  const Spec& spec_;
  bool in_logs_ = true;
};

}  // namespace

std::unique_ptr<Engine> host_engine(runtime::Stream& stream, const Observations& data, const Spec& spec) {
  return std::make_unique<HostEngine>(stream, data, spec);
}

}  // namespace clrecur::hmm
