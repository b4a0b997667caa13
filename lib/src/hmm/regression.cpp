#include "hmm/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "hmm/covariance.hpp"

namespace clrecur::hmm {
namespace {

double row_times(const Regression& regression, std::size_t feature, const double* vector) {
  const double* row = &regression.factors[feature * regression.width];
  return std::inner_product(row, row + regression.width, vector, 0.0);
}

// Where Model::coefficients has the factor on a value of the window's past.
std::size_t coefficient_place(const Regression& regression, std::size_t state, std::size_t feature,
                              std::size_t value) {
  const std::size_t features = regression.features;
  const std::size_t order = regression.width / features - 1;
  return ((state * order + order - 1 - value / features) * features + feature) * features + value % features;
}

}  // namespace

Regression::Regression(const Model& model, std::size_t state, std::span<const double> window_centres)
    : features(model.features()),
      width(window_centres.size()),
      centres(window_centres),
      factors(features * width) {
  const std::size_t past = width - features;
  for (std::size_t i = 0; i < features; ++i) {
    for (std::size_t j = 0; j < past; ++j)
      factors[i * width + j] = -model.coefficients[coefficient_place(*this, state, i, j)];
    factors[i * width + past + i] = 1;
    levels.push_back(model.intercepts[state * features + i] - row_times(*this, i, centres.data()));
  }
}

void Regression::store(Model& model, std::size_t state) const {
  for (std::size_t i = 0; i < features; ++i) {
    for (std::size_t j = 0; j < width - features; ++j)
      model.coefficients[coefficient_place(*this, state, i, j)] = 0 - factors[i * width + j];
    model.intercepts[state * features + i] = levels[i] + row_times(*this, i, centres.data());
  }
}

// It solves for the change, so that a factor which the sums leave open stays as it is.
std::vector<double> Regression::fit(double steps, std::span<const double> sums,
                                    std::span<const double> products, bool is_fixed, double resolution) {
  const std::size_t past = width - features;
  std::vector<double> scatter(products.begin(), products.end());
  for (std::size_t k = 0; k < scatter.size(); ++k) scatter[k] -= sums[k / width] * sums[k % width] / steps;
  if (!is_fixed) {
    std::vector<double> of_past(past * past);
    std::vector<double> changes(features * past);
    for (std::size_t j = 0; j < past; ++j) {
      std::copy_n(&scatter[j * width], past, &of_past[j * past]);
      of_past[j * past + j] += resolution * products[j * width + j];  // what is left may be rounding alone
      for (std::size_t i = 0; i < features; ++i)
        changes[i * past + j] = row_times(*this, i, &scatter[j * width]);
    }
    solve_rows(of_past, past, changes, resolution);
    for (std::size_t k = 0; k < changes.size(); ++k) factors[k / past * width + k % past] -= changes[k];
    for (std::size_t i = 0; i < features; ++i) levels[i] = row_times(*this, i, sums.data()) / steps;
  }
  const auto bias = [&](std::size_t i) { return row_times(*this, i, sums.data()) / steps - levels[i]; };
  std::vector<double> residuals(features * features);
  std::vector<double> with_window(width);
  for (std::size_t i = 0; i < features; ++i) {
    double rounding = 0;
    for (std::size_t j = 0; j < width; ++j) {
      with_window[j] = row_times(*this, i, &scatter[j * width]);
      rounding += resolution * factors[i * width + j] * factors[i * width + j] * products[j * width + j];
    }
    for (std::size_t j = 0; j < features; ++j)
      residuals[i * features + j] = row_times(*this, j, with_window.data()) + steps * bias(i) * bias(j);
    residuals[i * features + i] = std::max(residuals[i * features + i], rounding);
  }
  return residuals;
}

std::vector<double> Regression::resting_values() const {
  std::vector<double> summed(features * features);
  for (std::size_t k = 0; k < factors.size(); ++k) summed[k / width * features + k % features] += factors[k];
  const std::vector<double> turned = transposed(summed, features);
  std::vector<double> values = product(turned, levels, features);
  solve_rows(product(turned, summed, features), features, values, 1e-12);
  for (std::size_t i = 0; i < features; ++i) values[i] += centres[i];
  return values;
}

}  // namespace clrecur::hmm
