#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "clrecur/hmm.hpp"

// Small symmetric matrices, stored whole and row by row.
namespace clrecur::hmm {

constexpr bool has_matrices(Covariance type) { return type == Covariance::full || type == Covariance::tied; }

/// The numbers that Model::covars holds for each state.
constexpr std::size_t covariance_size(Covariance type, std::size_t features) {
  return has_matrices(type) ? features * features : features;
}

constexpr bool has_covars(Emission emission) {
  return emission == Emission::gaussian || emission == Emission::mixture ||
         emission == Emission::autoregressive;
}

constexpr bool has_counts(Emission emission) {
  return emission == Emission::poisson || emission == Emission::multinomial;
}

/// A model's Gaussians are numbered by state, and within a state by component.
inline std::span<const double> covariance_of(const Model& model, std::size_t gaussian) {
  const std::size_t size = covariance_size(model.covariance_type, model.features());
  return std::span(model.covars).subspan(gaussian * size, size);
}

/// Also where the model holds only variances.
std::vector<double> covariance_matrix(const Model& model, std::size_t gaussian);

/// How many successive Gaussians have one covariance.
inline std::size_t tied_gaussians(const Model& model) {
  if (model.covariance_type != Covariance::tied) return 1;
  return model.emission() == Emission::mixture ? model.components() : model.states();
}

/// For each feature, whether it is missing.
using Pattern = std::vector<bool>;

struct Cholesky {
  std::vector<double> lower;
  /// The feature at which the matrix turns out not to be positive definite.
  std::optional<std::size_t> failure;
};

/// Of the features that are present; the rows and columns of the others are 0.
Cholesky cholesky(std::span<const double> matrix, const Pattern& missing);

/// The inverse of that factor, which turns deviations into independent ones of variance 1.
std::vector<double> whitening(std::span<const double> matrix, const Pattern& missing);

/// Raises diagonal elements until no feature's variance, given those before it, is below its floor, or
/// below `resolution` times what those explain.
void raise_to_floors(std::span<double> matrix, std::span<const double> floors, double resolution);

/// Replaces each row r of `rows` by the x with matrix * x = r. An unknown is 0 if those before it explain all
/// but `resolution` of its diagonal element.
void solve_rows(std::span<const double> matrix, std::size_t size, std::span<double> rows, double resolution);

std::vector<double> product(std::span<const double> a, std::span<const double> b, std::size_t size);
std::vector<double> transposed(std::span<const double> matrix, std::size_t size);

}  // namespace clrecur::hmm
