#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "clrecur/hmm.hpp"
#include "hmm/covariance.hpp"
#include "hmm/reals.hpp"

namespace clrecur::hmm {

/// As Series of cl/hmm/observations.cl.
struct SeriesArguments {
  std::uint64_t offset = 0;
  std::uint32_t steps = 0;
  std::uint32_t channels = 0;
  std::uint32_t is_float64 = 0;
  std::uint32_t emission = 0;
};

/// What a model expects of its observations.
struct Expectation {
  Emission emission = Emission::gaussian;
  std::size_t states = 0;
  std::size_t channels = 0;  ///< 0: any number
  std::size_t symbols = 0;   ///< 0: any number
  Covariance covariance = Covariance::diag;
};

Expectation expectation_of(const Model& model);

/// The sum of the lengths. Throws InputError if one is 0, or if they are too many steps.
std::size_t total_steps(std::span<const std::size_t> lengths);

/// Checks all that can be checked without reading a value, and returns the lengths of the sequences.
std::vector<std::size_t> checked_lengths(const Series& series, const Expectation& expected, const Spec& spec);

/// Observations that have been checked, where the stream computes.
struct Observations {
  Observations(const Reals& reals, const Series& series, const Expectation& expected,
               std::vector<std::size_t> sequence_lengths);

  Emission emission;
  std::size_t steps;
  std::size_t channels;
  std::vector<std::size_t> lengths;
  std::size_t largest_symbol = 0;

  /// The ways in which features are missing, the first being that none is. They are told apart only for
  /// covariance matrices, and `pattern_of_step` is empty if there is just one.
  std::vector<Pattern> patterns;
  std::vector<std::uint32_t> pattern_of_step;

  std::span<const double> values;  ///< empty for a series in device memory

  runtime::Buffer buffer;
  runtime::Buffer pattern_buffer;
  SeriesArguments arguments;
};

}  // namespace clrecur::hmm
