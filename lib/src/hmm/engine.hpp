#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "clrecur/hmm.hpp"
#include "hmm/observations.hpp"
#include "hmm/reals.hpp"

namespace clrecur::hmm {

struct Precision {
  /// A count below this is the arithmetic's noise.
  double noise = 1e-200;
  /// A difference of sums that is smaller than they are by this factor is noise too.
  double resolution = 1e-13;
};

/// What the observations are expected to hold under one model: the E-step of Baum-Welch.
struct Counts {
  std::vector<double> log_likelihoods;  ///< of each sequence
  std::vector<double> starts;
  std::vector<double> transitions;
  /// By kind, term and state, as moments_of lists them.
  std::vector<double> moments;
  Precision precision;
};

/// The passes over one set of observations. Each returns the log-probability of every sequence. The models
/// of an engine have one shape, and are no more at once than at its first call.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual std::vector<double> score(const Model& model) = 0;
  virtual std::vector<double> posteriors(const Model& model, std::span<double> probabilities) = 0;
  virtual std::vector<double> decode(const Model& model, std::span<std::uint32_t> path) = 0;
  virtual std::vector<Counts> count(std::span<const Model> models) = 0;

  /// Of the last pass, without placement and timings.
  [[nodiscard]] virtual Method method() const = 0;
};

std::unique_ptr<Engine> host_engine(runtime::Stream& stream, const Observations& data, const Spec& spec);
std::unique_ptr<Engine> device_engine(const Reals& reals, const Observations& data, const Spec& spec);

/// A sum whose error does not grow with the number of terms.
class WideSum {
 public:
  void add(double term) {
    const double sum = rounded_ + term;
    const double taken = sum - rounded_;
    lost_ = std::isfinite(sum) ? lost_ + ((rounded_ - (sum - taken)) + (term - taken)) : 0;
    rounded_ = sum;
  }

  [[nodiscard]] double value() const { return rounded_ + lost_; }

 private:
  double rounded_ = 0;
  double lost_ = 0;
};

inline double wide_sum(std::span<const double> terms) {
  WideSum sum;
  for (const double term : terms) sum.add(term);
  return sum.value();
}

}  // namespace clrecur::hmm
