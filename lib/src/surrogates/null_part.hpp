#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/arithmetic.hpp"
#include "clrecur/significance.hpp"
#include "dispatch/shards/bytes.hpp"

namespace clrecur::surrogate {

/// A sum of about 106 bits. Rounded to float64, it all but never shows how its terms were grouped.
struct WideSum {
  double high = 0;
  double low = 0;
  void add(double term);
};

/// How the surrogates' values of one measure in one window lie beside the signal's.
struct Tally {
  std::uint64_t defined = 0;
  std::uint64_t at_most = 0;
  std::uint64_t at_least = 0;
  double least = base::infinity;
  double greatest = -base::infinity;
  WideSum sum;  ///< these two of the differences from the signal's value, or from 0 if that is undefined
  WideSum squares;

  void add(double value, double observed);
  void add(const Tally& other);
};

/// What the surrogates from `first` to before `first + count` showed. Its size has a bound whatever the
/// count.
struct NullPart {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  /// For each window and measure.
  std::vector<Tally> tallies;
  /// For each of these surrogates whose number is below kept_surrogates(), a value for each tally.
  std::vector<double> kept;

  /// Adds the part that begins where this one ends.
  void append(const NullPart& next);
};

/// As checkpoints and messages hold a part. Reading throws CheckpointError for other numbers of tallies.
shards::Bytes to_bytes(const NullPart& part);
NullPart part_from(std::string_view bytes, std::size_t tallies);

std::size_t kept_surrogates(std::size_t tallies);

/// The test of the measure that has the tally `place`, without the correction.
MeasureTest test_of(const Measure& observed, const NullPart& all, std::size_t place,
                    const SignificanceSpec& spec);

/// With nothing defined but what `measure` has.
MeasureTest untested(const Measure& measure, std::string_view reason = {});

/// A low peak is no sign of anything, so two sides are one for it.
inline Alternative alternative_of(const Measure& measure, const SignificanceSpec& spec) {
  return measure.name == peak_name && spec.alternative == Alternative::two_sided ? Alternative::greater
                                                                                 : spec.alternative;
}

/// How many of `count` surrogates may be at least as extreme as a significant value, plus one. 0: none can
/// be.
std::size_t significant_ranks(std::size_t count, double alpha, double sides = 1);

/// Of values in rising order.
Band band_of(std::span<const double> sorted, Alternative alternative, double alpha);

}  // namespace clrecur::surrogate
