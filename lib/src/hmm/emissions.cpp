#include "hmm/emissions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/arithmetic.hpp"
#include "hmm/regression.hpp"

namespace clrecur::hmm {
namespace {

double log_normaliser(double inverse_deviation) {
  return std::log(inverse_deviation) - 0.5 * std::log(2 * std::numbers::pi);
}

// The logarithm of Poisson's probability of a count whose mean is that count, by Stirling's series.
double log_peak(double count) {
  if (count < 16) {
    double power = 1;
    for (int k = 1; k <= count; ++k) power *= count / k;
    return std::log(power) - count;
  }
  const double q = 1 / (count * count);
  return -std::log(2 * std::numbers::pi * count) / 2 -
         (1 - q * (1.0 / 30 - q * (1.0 / 105 - q / 140))) / (12 * count);
}

constexpr std::size_t rows_of_pattern(std::size_t features) { return 1 + features * (features + 1) / 2; }

void append_gaussian(std::vector<double>& column, const Model& model, const Observations& data,
                     std::size_t gaussian) {
  const std::size_t features = model.features();
  const double log_weight = model.weights.empty() ? 0 : std::log(model.weights[gaussian]);
  for (std::size_t i = 0; i < features; ++i)
    column.insert(column.end(), {model.means[gaussian * features + i], 0.0});
  if (!has_matrices(model.covariance_type)) {
    column.push_back(log_weight);
    for (const double variance : covariance_of(model, gaussian)) {
      const double inverse = 1 / std::sqrt(variance);
      column.insert(column.end(), {inverse, log_normaliser(inverse)});
    }
    return;
  }
  for (const Pattern& missing : data.patterns) {
    const std::vector<double> matrix = whitening(covariance_of(model, gaussian), missing);
    const std::size_t constant = column.size();
    column.push_back(log_weight);
    for (std::size_t i = 0; i < features; ++i) {
      for (std::size_t j = 0; j <= i; ++j) column.push_back(matrix[i * features + j]);
      if (!missing[i]) column[constant] += log_normaliser(column.back());
    }
  }
}

void append_regression(std::vector<double>& column, const Model& model, const Observations& data,
                       std::size_t state) {
  const Regression regression(model, state, data.centres);
  const std::size_t features = regression.features;
  const std::vector<double> white = whitening(covariance_matrix(model, state), Pattern(features));
  const std::vector<double> factors = product(white, regression.factors, features);
  const std::vector<double> levels = product(white, regression.levels, features);
  for (const double centre : data.centres) column.insert(column.end(), {centre, 0.0});
  column.push_back(0);
  for (std::size_t i = 0; i < features; ++i) {
    column[2 * regression.width] += log_normaliser(white[i * features + i]);
    column.push_back(-levels[i]);
    for (std::size_t j = 0; j < regression.width; ++j) column.push_back(factors[i * regression.width + j]);
  }
}

void append_rates(std::vector<double>& column, const Model& model, std::size_t state) {
  const std::size_t features = model.features();
  const auto rates =
      std::span(model.n_trials ? model.emissionprob : model.lambdas).subspan(state * features, features);
  const double sum = model.n_trials ? std::accumulate(rates.begin(), rates.end(), 0.0) : 1;
  column.resize(2 * features + 1);
  for (const double rate : rates) column.insert(column.end(), {rate / sum, std::log(rate / sum)});
}

// One state's numbers, in the order of the table's rows.
std::vector<double> table_column(const Model& model, const Observations& data, std::size_t state) {
  std::vector<double> column;
  if (data.emission == Emission::categorical) {
    const std::size_t symbols = model.symbols();
    for (std::size_t symbol = 0; symbol < symbols; ++symbol)
      column.push_back(std::log(model.emissionprob[state * symbols + symbol]));
    column.push_back(0);
  } else if (data.emission == Emission::autoregressive) {
    append_regression(column, model, data, state);
  } else if (has_counts(data.emission)) {
    append_rates(column, model, state);
  } else {
    for (std::size_t m = 0; m < model.components(); ++m)
      append_gaussian(column, model, data, state * model.components() + m);
  }
  return column;
}

double or_impossible(double log_density) { return std::isnan(log_density) ? -base::infinity : log_density; }

}  // namespace

std::vector<double> density_table(const Model& model, const Observations& data, std::size_t stride) {
  if (data.emission == Emission::given) return {};
  const bool is_categorical = data.emission == Emission::categorical;
  std::vector<double> table;
  for (std::size_t state = 0; state < model.states(); ++state) {
    const std::vector<double> column = table_column(model, data, state);
    table.resize(column.size() * stride, is_categorical ? -base::infinity : 0);
    for (std::size_t row = 0; row < column.size(); ++row) table[row * stride + state] = column[row];
  }
  for (std::size_t first = 0; first < table.size() && !is_categorical;
       first += table.size() / model.components()) {
    for (std::size_t pattern = 0; pattern < data.patterns.size(); ++pattern) {
      const std::size_t constants = 2 * data.width() + pattern * rows_of_pattern(data.channels);
      std::fill_n(&table[first + constants * stride] + model.states(), stride - model.states(),
                  -base::infinity);
    }
  }
  return table;
}

double log_poisson(double count, double mean) {
  return count == 0 ? -mean : count * (std::log(mean / count) - (mean / count - 1)) + log_peak(count);
}

Moments moments_of(const Model& model, const Observations& data) {
  if (data.emission == Emission::given) return {};
  if (data.emission == Emission::categorical) return {model.symbols() + 1, {Term{}}};
  const bool has_pairs = has_matrices(model.covariance_type) || data.order > 0;
  Moments moments{data.patterns.size()};
  for (std::uint32_t component = 0; component < model.components(); ++component) {
    if (data.emission == Emission::mixture || data.has_gaps)
      moments.terms.push_back({0, Term::any_channel, 0, component});
    for (std::uint32_t channel = 0; channel < data.width(); ++channel) {
      if (channel < data.channels) moments.terms.push_back({0, channel, 0, component});
      moments.terms.push_back({1, channel, 0, component});
      for (std::uint32_t other = has_pairs ? 0 : channel; other <= channel && has_covars(data.emission);
           ++other)
        moments.terms.push_back({2, channel, other, component});
    }
  }
  return moments;
}

HostEmissions::HostEmissions(const Model& model, const Observations& data)
    : data_(data),
      states_(model.states()),
      components_(model.components()),
      symbols_(model.symbols()),
      is_full_(has_matrices(model.covariance_type)),
      table_(density_table(model, data, states_)),
      part_(table_.size() / components_) {}

double HostEmissions::gaussian(std::span<const double> values, const double* column,
                               std::size_t pattern) const {
  const std::size_t features = values.size();
  std::size_t row = 2 * features + pattern * rows_of_pattern(features);
  double sum = column[row++ * states_];
  for (std::size_t i = 0; i < features; ++i) {
    double whitened = 0;
    for (std::size_t j = is_full_ ? 0 : i; j <= i; ++j, ++row) {
      if (!std::isnan(values[j])) whitened += column[row * states_] * (values[j] - column[2 * j * states_]);
    }
    sum -= 0.5 * whitened * whitened;
    if (is_full_) continue;
    if (!std::isnan(values[i])) sum += column[row * states_];
    ++row;
  }
  return or_impossible(sum);
}

double HostEmissions::regression(std::span<const double> values, const double* column) const {
  std::size_t row = 2 * values.size();
  double sum = column[row++ * states_];
  for (std::size_t i = 0; i < data_.channels; ++i) {
    double whitened = column[row++ * states_];
    for (std::size_t j = 0; j < values.size(); ++j)
      whitened += column[row++ * states_] * (values[j] - data_.centres[j]);
    sum -= 0.5 * whitened * whitened;
  }
  return or_impossible(sum);
}

void HostEmissions::mixture(std::span<const double> values, std::size_t pattern, std::span<double> row,
                            std::span<double> shares) const {
  for (std::size_t state = 0; state < states_; ++state) {
    const auto share = [&](std::size_t m) -> double& { return shares[m * states_ + state]; };
    double top = -std::numeric_limits<double>::max();
    for (std::size_t m = 0; m < components_; ++m)
      top = std::max(top, share(m) = gaussian(values, &table_[m * part_ + state], pattern));
    double sum = 0;
    for (std::size_t m = 0; m < components_; ++m) sum += share(m) = std::exp(share(m) - top);
    for (std::size_t m = 0; m < components_; ++m) share(m) /= std::max(sum, 1.0);
    row[state] = top + std::log(sum);
  }
}

// Multinomial counts are Poisson's with means in proportion to their total, given that total.
void HostEmissions::counts(std::span<const double> values, std::span<double> row) const {
  const bool has_total = data_.emission == Emission::multinomial;
  const double factor = has_total ? std::accumulate(values.begin(), values.end(), 0.0) : 1;
  std::fill(row.begin(), row.end(), has_total ? -log_peak(factor) : 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double count = values[i];
    if (std::isnan(count)) continue;
    const double* rates = &table_[(2 * values.size() + 1 + 2 * i) * states_];
    for (std::size_t state = 0; state < states_; ++state) row[state] += count - factor * rates[state];
    if (count == 0) continue;
    const double peak = log_peak(count);
    const double log_count = std::log(count / factor);
    for (std::size_t state = 0; state < states_; ++state)
      row[state] += count * (rates[states_ + state] - log_count) + peak;
  }
}

void HostEmissions::log_densities(std::size_t step, std::span<double> row, std::span<double> shares) const {
  const std::uint32_t pattern = data_.pattern(step);
  if (pattern == skipped_step) return std::fill(row.begin(), row.end(), 0);
  const std::span<const double> values = window(step);
  if (data_.emission == Emission::categorical) {
    const std::size_t symbol = std::isnan(values[0]) ? symbols_ : static_cast<std::size_t>(values[0]);
    std::copy_n(&table_[symbol * states_], states_, row.begin());
  } else if (data_.emission == Emission::gaussian) {
    for (std::size_t state = 0; state < states_; ++state)
      row[state] = gaussian(values, &table_[state], pattern);
  } else if (data_.emission == Emission::autoregressive) {
    for (std::size_t state = 0; state < states_; ++state) row[state] = regression(values, &table_[state]);
  } else if (data_.emission == Emission::mixture) {
    mixture(values, pattern, row, shares);
  } else if (has_counts(data_.emission)) {
    counts(values, row);
  } else if (std::any_of(values.begin(), values.end(), [](double value) { return std::isnan(value); })) {
    std::fill(row.begin(), row.end(), 0);
  } else {
    std::copy(values.begin(), values.end(), row.begin());
  }
}

void HostEmissions::add_moments(const Moments& moments, std::size_t step, std::span<const double> posterior,
                                std::span<const double> shares, std::span<double> sums) const {
  std::size_t kind = data_.pattern(step);
  if (kind == skipped_step) return;
  const std::span<const double> values = window(step);
  if (data_.emission == Emission::categorical && !std::isnan(values[0]))
    kind = static_cast<std::size_t>(values[0]);
  std::size_t place = kind * moments.terms.size() * states_;
  for (const auto& [degree, channel, other, component] : moments.terms) {
    double* sum = &sums[std::exchange(place, place + states_)];
    if (channel != Term::any_channel &&
        (std::isnan(values[channel]) || (degree > 1 && std::isnan(values[other]))))
      continue;
    const double* means = &table_[component * part_];
    for (std::size_t state = 0; state < states_; ++state) {
      double addend =
          shares.empty() ? posterior[state] : posterior[state] * shares[component * states_ + state];
      if (degree > 0) addend *= values[channel] - means[2 * states_ * channel + state];
      if (degree > 1) addend *= values[other] - means[2 * states_ * other + state];
      sum[state] += addend;
    }
  }
}

}  // namespace clrecur::hmm
