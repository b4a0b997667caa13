#pragma once

#include <cstddef>
#include <vector>

#include "surrogates/generator.hpp"

namespace clrecur::surrogate {

/// The null hypothesis of the method `ar`, fitted to a series: an autoregression with any distribution of
/// innovations, which is seen through a rising function and then rounded. docs/surrogates.md has the method.
/// It is all tables, so that hosts and devices make equal surrogates by sums and products alone.
struct LinearModel {
  LinearModel(runtime::Stream& stream, const Original& original);

  /// The cells of a channel's table of values.
  static constexpr std::size_t cells = 4096;

  /// These two mirror linear.cl.
  struct Rotation {
    double sine;
    double cosine;
  };
  struct Output {
    double cells_per_unit;  ///< of the autoregression, whose mean lies at the middle of the table
    double origin;
    double step;  ///< unless it is 0, the table counts steps from `origin`, and its values are rounded
  };

  std::size_t stages = 0;
  std::size_t quantiles = 2;
  // Each of these has a row for each channel.
  std::vector<Rotation> rotations;  ///< `stages` of the lattice
  std::vector<double> innovations;  ///< `quantiles` at equal steps, of mean 0 and variance 1
  std::vector<double> values;       ///< at the edges of the `cells`, and the last one twice
  std::vector<Output> outputs;
};

}  // namespace clrecur::surrogate
