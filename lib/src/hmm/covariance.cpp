#include "hmm/covariance.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::hmm {
namespace {

// Fills the factor's row left of the diagonal, and returns the variance that those features explain.
double factor_row(std::span<const double> matrix, std::vector<double>& lower, std::size_t size,
                  std::size_t row) {
  double explained = 0;
  for (std::size_t column = 0; column < row; ++column) {
    if (lower[column * size + column] == 0) continue;
    double rest = matrix[row * size + column];
    for (std::size_t k = 0; k < column; ++k) rest -= lower[row * size + k] * lower[column * size + k];
    const double entry = rest / lower[column * size + column];
    lower[row * size + column] = entry;
    explained += entry * entry;
  }
  return explained;
}

}  // namespace

std::vector<double> covariance_matrix(const Model& model, std::size_t gaussian) {
  const std::span<const double> own = covariance_of(model, gaussian);
  if (has_matrices(model.covariance_type)) return {own.begin(), own.end()};
  std::vector<double> matrix(own.size() * own.size());
  for (std::size_t i = 0; i < own.size(); ++i) matrix[i * own.size() + i] = own[i];
  return matrix;
}

Cholesky cholesky(std::span<const double> matrix, const Pattern& missing) {
  const std::size_t size = missing.size();
  Cholesky result{std::vector<double>(size * size)};
  for (std::size_t row = 0; row < size && !result.failure; ++row) {
    if (missing[row]) continue;
    const double rest = matrix[row * size + row] - factor_row(matrix, result.lower, size, row);
    if (rest > 0) {
      result.lower[row * size + row] = std::sqrt(rest);
    } else {
      result.failure = row;
    }
  }
  return result;
}

std::vector<double> whitening(std::span<const double> matrix, const Pattern& missing) {
  const std::size_t size = missing.size();
  const std::vector<double> lower = cholesky(matrix, missing).lower;
  std::vector<double> inverse(size * size);
  for (std::size_t row = 0; row < size; ++row) {
    if (missing[row]) continue;
    for (std::size_t column = 0; column <= row; ++column) {
      double rest = column == row ? 1 : 0;
      for (std::size_t k = column; k < row; ++k) rest -= lower[row * size + k] * inverse[k * size + column];
      inverse[row * size + column] = rest / lower[row * size + row];
    }
  }
  return inverse;
}

void raise_to_floors(std::span<double> matrix, std::span<const double> floors, double resolution) {
  const std::size_t size = floors.size();
  std::vector<double> lower(size * size);
  for (std::size_t row = 0; row < size; ++row) {
    const double explained = factor_row(matrix, lower, size, row);
    double& variance = matrix[row * size + row];
    variance = std::max(variance, explained + std::max(floors[row], explained * resolution));
    lower[row * size + row] = std::sqrt(variance - explained);
  }
}

void solve_rows(std::span<const double> matrix, std::size_t size, std::span<double> rows, double resolution) {
  std::vector<double> lower(size * size);
  for (std::size_t i = 0; i < size; ++i) {
    const double rest = matrix[i * size + i] - factor_row(matrix, lower, size, i);
    if (rest > resolution * std::abs(matrix[i * size + i])) lower[i * size + i] = std::sqrt(rest);
  }
  for (std::size_t first = 0; first < rows.size(); first += size) {
    double* x = &rows[first];
    const auto divide = [&](std::size_t i) {
      x[i] = lower[i * size + i] > 0 ? x[i] / lower[i * size + i] : 0;
    };
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t k = 0; k < i; ++k) x[i] -= lower[i * size + k] * x[k];
      divide(i);
    }
    for (std::size_t i = size; i-- > 0;) {
      for (std::size_t k = i + 1; k < size; ++k) x[i] -= lower[k * size + i] * x[k];
      divide(i);
    }
  }
}

std::vector<double> product(std::span<const double> a, std::span<const double> b, std::size_t size) {
  const std::size_t columns = b.size() / size;
  std::vector<double> result(b.size());
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t k = 0; k < size; ++k) {
      for (std::size_t j = 0; j < columns; ++j)
        result[i * columns + j] += a[i * size + k] * b[k * columns + j];
    }
  }
  return result;
}

std::vector<double> transposed(std::span<const double> matrix, std::size_t size) {
  std::vector<double> result(matrix.size());
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) result[j * size + i] = matrix[i * size + j];
  }
  return result;
}

}  // namespace clrecur::hmm
