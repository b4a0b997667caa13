#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/error.hpp"
#include "clrecur/export.h"
#include "clrecur/names.hpp"
#include "clrecur/rqa_spec.hpp"
#include "clrecur/series.hpp"

namespace clrecur {

/// The options of the search for delay and dimension. docs/embedding.md defines each.
struct EmbedSpec {
  /// Unset or `auto_value`: chosen by `delay_method`.
  std::optional<std::size_t> delay;
  DelayMethod delay_method = DelayMethod::mutual_information;
  /// The last lag of the delay curves. Unset: as far as the signal's time scale asks.
  std::optional<std::size_t> max_delay;

  std::size_t max_dim = 10;
  DimMethod dim_method = DimMethod::correlation;
  /// Whether the methods that do not decide the dimension are computed too.
  bool all_methods = true;
  /// Vectors with |i - j| < theiler are never compared. Unset: from the signal's time scale.
  std::optional<std::size_t> theiler;
  Normalize normalize = Normalize::none;
};

/// Throws OptionError if an option is out of range. Both searches call this first.
CLRECUR_API void validate(const EmbedSpec& spec);

/// The search that settles an `auto_value` dim or delay of an analysis.
CLRECUR_API EmbedSpec search_spec(const RqaSpec& spec);

/// One method's answer.
struct Estimate {
  /// Unset if the method finds none, or was not computed.
  std::optional<std::size_t> value;
  /// A phrase in lower case that says why the value is this one, or why there is none.
  std::string reason;
};

/// The curves are indexed by lag, from 0, and are means over the channels; NaN where a lag has no pairs.
struct DelayResult {
  /// The spec's, or else that of its method. Where the method finds none, `delay_reason` names what stood in.
  std::size_t delay = 1;
  std::string delay_reason;

  Estimate delay_by_mutual_information;
  Estimate delay_by_autocorrelation;
  Estimate delay_by_zero_crossing;

  /// The Theiler window that `auto_value` gives an analysis, unless its plot is too small for that.
  std::size_t suggested_theiler = 1;

  std::vector<double> mutual_information;  ///< in nats
  std::vector<double> autocorrelation;

  std::vector<Caution> cautions;
  Timings seconds;
  /// Where the call ran, and why.
  std::shared_ptr<const Placement> placement;
};

/// The radii over which log C(r) is a straight line in log r, and its slope.
struct ScalingRegion {
  double min_radius = 0;
  double max_radius = 0;
  double correlation_dimension = 0;
};

/// What was measured in one embedding dimension. What is undefined or was not computed is NaN or empty.
struct DimCurves {
  std::size_t dim = 0;

  /// For each of EmbedResult::radii, the pairs of vectors that are closer than it in the maximum metric.
  std::vector<std::uint64_t> close_pairs;
  /// C(r): `close_pairs` as a share of EmbedResult::pairs.
  std::vector<double> correlation_sum;
  /// The slope of log C(r) against log r around each radius.
  std::vector<double> local_slope;
  /// Unset if the slope is nowhere steady.
  std::optional<ScalingRegion> scaling;

  /// The share of nearest neighbours that one more dimension shows to be false, from 0 to 1.
  double false_neighbours = 0;
  double cao_e1 = 0;
  double cao_e2 = 0;
};

struct EmbedResult : DelayResult {
  /// That of the spec's method. Unset if nothing saturates, as for noise.
  std::optional<std::size_t> dim;
  std::string dim_reason;
  /// What `auto_value` gives an analysis: `dim`, or else the best-supported dimension. embed() always sets
  /// it.
  Estimate suggested_dim;
  /// The value at which the correlation dimension saturates, if it does.
  std::optional<double> correlation_dimension;

  Estimate dim_by_correlation;
  Estimate dim_by_false_neighbours;
  Estimate dim_by_cao;

  /// The options as they were given, with `max_delay` and `theiler` filled in, and `max_dim` lowered if the
  /// series is too short for it.
  EmbedSpec spec;
  std::size_t samples = 0;
  /// Every dimension uses the same vectors: those that hold no missing sample in the highest.
  std::size_t vectors = 0;
  /// Pairs of vectors outside the Theiler window, each counted once.
  std::uint64_t pairs = 0;

  /// Rising, in the units of the series after `normalize`.
  std::vector<double> radii;
  /// For the dimensions from 1 to `spec.max_dim`.
  std::vector<DimCurves> curves;
};

/// The delay alone, in time that is linear in the samples. Throws InputError if the series is constant, too
/// short or holds an infinity.
CLRECUR_API DelayResult choose_delay(const Context& context, const Series& series,
                                     const EmbedSpec& spec = {});

/// The delay, then the dimension, which takes time that is quadratic in the samples and linear memory.
/// Every device gives the same result.
CLRECUR_API EmbedResult embed(const Context& context, const Series& series, const EmbedSpec& spec = {});

}  // namespace clrecur
