#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clrecur::test {
namespace {

using Longs = std::vector<long double>;

long double long_log(long double probability) { return std::log(probability); }

long double long_log_sum(const Longs& terms) {
  const long double top = *std::max_element(terms.begin(), terms.end());
  long double sum = 0;
  for (const long double term : terms) sum += std::exp(term - top);
  return std::isinf(top) ? top : top + std::log(sum);
}

// Conditions on one present feature after the other.
long double long_gaussian(const hmm::Model& model, std::size_t state, Longs mean, const double* values) {
  const std::size_t size = model.features();
  const bool is_matrix = model.covars.size() > model.means.size() + model.intercepts.size();
  Longs matrix(size * size);
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    if (is_matrix) {
      matrix[k] = model.covars[state * size * size + k];
    } else if (k / size == k % size) {
      matrix[k] = model.covars[state * size + k % size];
    }
  }
  long double sum = 0;
  for (std::size_t i = 0; i < size; ++i) {
    if (std::isnan(values[i])) continue;
    const long double variance = matrix[i * size + i];
    const long double deviation = values[i] - mean[i];
    sum -= (deviation * deviation / variance + std::log(2 * std::numbers::pi_v<long double> * variance)) / 2;
    for (std::size_t j = i + 1; j < size; ++j) {
      const long double slope = matrix[j * size + i] / variance;
      mean[j] += slope * deviation;
      for (std::size_t k = i + 1; k < size; ++k) matrix[j * size + k] -= slope * matrix[i * size + k];
    }
  }
  return sum;
}

long double long_mixture(const hmm::Model& model, std::size_t state, const double* values) {
  Longs terms;
  for (std::size_t k = state * model.components(); k < (state + 1) * model.components(); ++k) {
    const double* mean = &model.means[k * model.features()];
    terms.push_back((model.weights.empty() ? 0 : long_log(model.weights[k])) +
                    long_gaussian(model, k, {mean, mean + model.features()}, values));
  }
  return long_log_sum(terms);
}

long double long_autoregression(const hmm::Model& model, std::size_t state, const double* values) {
  const std::size_t size = model.features();
  Longs mean(size);
  for (std::size_t i = 0; i < size; ++i) {
    mean[i] = model.intercepts[state * size + i];
    for (std::size_t lag = 0; lag < model.order(); ++lag) {
      const double* earlier = values - (lag + 1) * size;
      for (std::size_t j = 0; j < size; ++j)
        mean[i] += static_cast<long double>(
                       model.coefficients[((state * model.order() + lag) * size + i) * size + j]) *
                   earlier[j];
    }
  }
  return long_gaussian(model, state, mean, values);
}

long double long_counts(const hmm::Model& model, std::size_t state, const double* values) {
  long double sum = 0;
  long double total = 0;
  for (std::size_t i = 0; i < model.features(); ++i) {
    if (std::isnan(values[i])) continue;
    const long double rate =
        (model.n_trials ? model.emissionprob : model.lambdas)[state * model.features() + i];
    sum += (values[i] > 0 ? values[i] * std::log(rate) : 0) - std::lgamma(values[i] + 1.0L) -
           (model.n_trials ? 0 : rate);
    total += values[i];
  }
  return model.n_trials ? sum + std::lgamma(total + 1) : sum;
}

// `t` is the step's place in its sequence.
long double long_emission(const hmm::Model& model, const Series& series, std::size_t step, std::size_t t,
                          std::size_t state) {
  const double* values = &series.values()[step * series.channels()];
  if (!model.means.empty()) return long_mixture(model, state, values);
  if (!model.lambdas.empty()) return long_counts(model, state, values);
  if (t < model.order() || std::any_of(values - model.order() * series.channels(), values + series.channels(),
                                       [](double value) { return std::isnan(value); }))
    return 0;
  if (model.order() > 0) return long_autoregression(model, state, values);
  if (model.n_trials) return long_counts(model, state, values);
  if (model.emission() == hmm::Emission::given) return values[state];
  return long_log(model.emissionprob[state * model.symbols() + static_cast<std::size_t>(*values)]);
}

struct LongLattice {
  std::vector<Longs> emission;
  std::vector<Longs> alpha;
  std::vector<Longs> beta;
  Longs best;
};

LongLattice long_lattice(const hmm::Model& model, const Longs& moves, const Series& series, std::size_t first,
                         std::size_t length) {
  const std::size_t states = model.states();
  const std::vector<Longs> zeros(length, Longs(states));
  LongLattice lattice{zeros, zeros, zeros, Longs(states)};
  auto& [emission, alpha, beta, best] = lattice;
  Longs terms(states);
  for (std::size_t t = 0; t < length; ++t) {
    const Longs before = best;
    for (std::size_t j = 0; j < states; ++j) {
      emission[t][j] = long_emission(model, series, first + t, t, j);
      if (t == 0) {
        best[j] = alpha[0][j] = long_log(model.startprob[j]) + emission[0][j];
        continue;
      }
      for (std::size_t i = 0; i < states; ++i) terms[i] = alpha[t - 1][i] + moves[i * states + j];
      alpha[t][j] = long_log_sum(terms) + emission[t][j];
      for (std::size_t i = 0; i < states; ++i) terms[i] = before[i] + moves[i * states + j];
      best[j] = *std::max_element(terms.begin(), terms.end()) + emission[t][j];
    }
  }
  for (std::size_t t = length - 1; t > 0; --t) {
    for (std::size_t i = 0; i < states; ++i) {
      for (std::size_t j = 0; j < states; ++j) terms[j] = moves[i * states + j] + emission[t][j] + beta[t][j];
      beta[t - 1][i] = long_log_sum(terms);
    }
  }
  return lattice;
}

std::vector<double> rows_from_counts(const Longs& counts, std::vector<double> rows, std::size_t width) {
  for (std::size_t first = 0; first < rows.size(); first += width) {
    long double sum = 0;
    for (std::size_t i = 0; i < width; ++i) sum += counts[first + i];
    for (std::size_t i = 0; i < width && sum > 0; ++i)
      rows[first + i] = static_cast<double>(counts[first + i] / sum);
  }
  return rows;
}

}  // namespace

HmmAnswer reference_answer(const hmm::Model& model, const Series& series,
                           const std::vector<std::size_t>& lengths) {
  const std::size_t states = model.states();
  Longs moves(states * states);
  std::transform(model.transmat.begin(), model.transmat.end(), moves.begin(), long_log);
  HmmAnswer answer;
  Longs starts(states);
  Longs transitions(states * states);
  std::size_t first = 0;
  for (const std::size_t length : lengths) {
    const auto [emission, alpha, beta, best] = long_lattice(model, moves, series, first, length);
    const long double total = long_log_sum(alpha.back());
    const auto share = [&](long double part) { return std::isinf(total) ? 0 : std::exp(part - total); };
    answer.log_likelihoods.push_back(static_cast<double>(total));
    answer.best_log_probs.push_back(static_cast<double>(*std::max_element(best.begin(), best.end())));
    for (std::size_t t = 0; t < length; ++t) {
      for (std::size_t j = 0; j < states; ++j) {
        answer.posteriors.push_back(static_cast<double>(share(alpha[t][j] + beta[t][j])));
        if (t == 0) starts[j] += answer.posteriors.back();
        for (std::size_t i = 0; i < states && t > 0; ++i) {
          transitions[i * states + j] +=
              share(alpha[t - 1][i] + moves[i * states + j] + emission[t][j] + beta[t][j]);
        }
      }
    }
    first += length;
  }
  answer.startprob = rows_from_counts(starts, model.startprob, states);
  answer.transmat = rows_from_counts(transitions, model.transmat, states);
  return answer;
}

double reference_log_prob(const hmm::Model& model, const Series& series,
                          const std::vector<std::size_t>& lengths, const std::vector<std::uint32_t>& path) {
  long double sum = 0;
  std::size_t step = 0;
  for (const std::size_t length : lengths) {
    for (std::size_t t = 0; t < length; ++t, ++step) {
      sum += long_log(t == 0 ? model.startprob.at(path[step])
                             : model.transmat.at(path[step - 1] * model.states() + path[step]));
      sum += long_emission(model, series, step, t, path[step]);
    }
  }
  return static_cast<double>(sum);
}

}  // namespace clrecur::test
