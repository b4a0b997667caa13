#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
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
  std::size_t components = 1;
  std::size_t order = 0;
};

Expectation expectation_of(const Model& model);

/// The operations for one state's emission at one step, and for its moments.
std::size_t emission_work(const Expectation& expected, std::size_t channels);

/// Throws InputError if an autoregression is too large.
void check_window(std::size_t features, std::size_t order);

/// The sum of the lengths. Throws InputError if one is 0, or if they are too many steps.
std::size_t total_steps(std::span<const std::size_t> lengths);

/// Checks all that can be checked without reading a value, and returns the lengths of the sequences.
std::vector<std::size_t> checked_lengths(const Series& series, const Expectation& expected, const Spec& spec);

/// The pattern of a step that says nothing: one of multinomial counts with a gap, or one of an autoregression
/// that has a gap in it or in its past, or too short a past.
inline constexpr std::uint32_t skipped_step = UINT32_MAX;

/// Observations that have been checked, where the stream computes.
struct Observations {
  Observations(const Reals& reals, const Series& series, const Expectation& expected,
               std::vector<std::size_t> sequence_lengths);

  Emission emission;
  std::size_t steps;
  std::size_t channels;
  std::vector<std::size_t> lengths;
  std::size_t order;
  /// Of the complete steps' symbols, or of their sums of multinomial counts.
  std::size_t largest_total = 0;
  std::size_t smallest_total = 0;

  /// The ways in which features are missing, the first being that none is. They are told apart only for
  /// covariance matrices, and `pattern_of_step` is empty if there is just one and no step is skipped.
  std::vector<Pattern> patterns;
  std::vector<std::uint32_t> pattern_of_step;

  [[nodiscard]] std::uint32_t pattern(std::size_t step) const {
    return pattern_of_step.empty() ? 0 : pattern_of_step[step];
  }

  bool has_gaps = false;
  /// Of the complete steps, those of an autoregression that are not skipped.
  double counted_share = 1;

  /// The first and the end of each run of steps that are neither skipped nor wholly missing.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> telling_runs(const Reals& reals) const;

  /// The values that a step's likelihood depends on: its own, after those of the `order` steps before it.
  [[nodiscard]] std::size_t width() const { return channels * (order + 1); }
  /// For an autoregression, a typical value for each of those. Deviations from it keep their digits.
  std::vector<double> centres;

  const Series& source;
  std::span<const double> values;  ///< empty for a series in device memory

  /// These steps' values, from wherever they lie.
  [[nodiscard]] std::vector<double> read(runtime::Stream& stream, std::size_t first, std::size_t count) const;

  runtime::Buffer buffer;
  runtime::Buffer pattern_buffer;
  SeriesArguments arguments;
};

}  // namespace clrecur::hmm
