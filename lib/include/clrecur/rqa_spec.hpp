#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrecur/export.h"

namespace clrecur {

/// `cosine` is 1 less the cosine of the angle between two vectors. With `precomputed`, the series is a matrix
/// of distances: a sample for each i, and a channel for each j.
enum class Metric { euclidean, maximum, manhattan, cosine, precomputed };

/// What `threshold` and `min_threshold` are multiples of. `std` is the population standard deviation of all
/// values of the series; `mean` and `max` are of the distances in the counted cells off the main diagonal.
enum class ThresholdUnit { absolute, std, mean, max };

/// What makes two vectors recur: a small distance, equal values, or the same order of their values. With
/// `precomputed`, the series is a recurrence matrix of 0 and 1.
enum class Match { distance, category, order_pattern, precomputed };

/// The plot that two series make.
enum class Pairing { cross, joint };

/// Rescales each channel of each series: to mean 0 and population standard deviation 1, or onto [0, 1].
enum class Normalize { none, zscore, minmax };

/// What the Theiler window is left out of: diagonal lines; all lines and both sides of RR; or all lines and
/// the recurrent cells of RR, which then divides by every cell.
enum class TheilerScope { diagonals, all, lines };

/// `exact` is the matrix that IEEE float64 gives. `single` decides in float32 on centred data.
enum class Precision { exact, single };

/// Imitates tools that work in float32: rounds the samples, or the threshold and all arithmetic as well.
enum class Rounding { none, input, all };

/// What becomes of diagonal lines that touch the plot's border, whose true length is unknown: they are kept,
/// discarded, discarded but for the longest, or all given the longest one's length.
enum class BorderLines { keep, discard, keep_longest, extend };

/// A recurrence time is the gap between two runs of recurrent cells, that plus 1, or that plus half of each
/// run.
enum class RecurrenceTime { gap, gap_plus_one, centre };

/// Where many cells share the distance at which a rate is reached: the samples get noise within their
/// quantisation step, if RR would be over a tenth off; or all those cells recur.
enum class Ties { spread, include };

/// The cells whose distances give a rate's threshold, and the mean and largest distance: those that RR
/// counts, or the Theiler window's too.
enum class ThresholdCells { counted, all };

/// The neighbourhood if none is given: `default_rate`, or a threshold of sqrt(dim) standard deviations.
enum class DefaultNeighbourhood { rate, root_dim };

/// The delay is the first minimum of mutual information, or its knee if that comes long before; the first lag
/// at which the autocorrelation has fallen to 1/e, or to zero; or that minimum however far out it lies.
enum class DelayMethod { mutual_information, autocorrelation, zero_crossing, first_minimum };

/// The dimension is where the correlation dimension stops changing, where false nearest neighbours vanish, or
/// where Cao's E1 levels off.
enum class DimMethod { correlation, false_neighbours, cao };

/// As `dim`, `delay` or `theiler`, it has that chosen from the series. No count can be this large.
inline constexpr std::size_t auto_value = SIZE_MAX / 3;

/// The options of a recurrence analysis. docs/recurrence.md defines each.
struct RqaSpec {
  std::size_t dim = 1;
  std::size_t delay = 1;
  Metric metric = Metric::euclidean;

  // The neighbourhood: at most one of these three. With none, it is `default_neighbourhood`.
  std::optional<double> threshold;
  std::optional<double> rate;
  std::optional<std::size_t> neighbours;

  /// Makes a corridor with `threshold`: distances below this one do not recur.
  std::optional<double> min_threshold;
  ThresholdUnit threshold_unit = ThresholdUnit::absolute;
  bool inclusive = false;
  Match match = Match::distance;
  Normalize normalize = Normalize::none;

  /// Unset: `auto_value` if `dim` or `delay` is; or else 1, or 0 in a cross plot.
  std::optional<std::size_t> theiler;
  TheilerScope theiler_scope = TheilerScope::diagonals;
  std::size_t lmin = 2;
  std::size_t vmin = 2;
  BorderLines border_lines = BorderLines::keep;
  /// Whether a symmetric plot's main diagonal, where the Theiler window is 0, can be the longest line.
  bool main_diagonal_in_lmax = true;

  /// Adds W, Wmax and Wentr.
  bool recurrence_times = false;
  RecurrenceTime recurrence_time = RecurrenceTime::gap;
  std::size_t wmin = 1;
  /// Also counts gaps that reach the plot's border or a missing vector.
  bool border_gaps = false;

  /// Adds TREND.
  bool trend = false;
  /// Adds the recurrence rate of each diagonal.
  bool profile = false;
  /// The farthest diagonal of TREND and the profile. Unset: the plot's corner.
  std::optional<std::size_t> max_lag;
  /// Adds the measures of the recurrence network.
  bool network = false;

  Precision precision = Precision::exact;
  Rounding rounding = Rounding::none;

  // The search for an `auto_value` delay or dim, as in EmbedSpec.
  DelayMethod delay_method = DelayMethod::mutual_information;
  std::optional<std::size_t> max_delay;
  DimMethod dim_method = DimMethod::correlation;
  std::size_t max_dim = 10;

  Ties ties = Ties::spread;

  // Ways of other tools.
  ThresholdCells threshold_cells = ThresholdCells::counted;
  DefaultNeighbourhood default_neighbourhood = DefaultNeighbourhood::rate;
  /// With Ties::include, a distance equal to the threshold that a rate finds does not recur.
  bool strict_rate = false;
  /// `neighbours` are the nearest by the Euclidean metric, whatever `metric` is.
  bool euclidean_neighbours = false;
  /// Normalize::zscore and ThresholdUnit::std divide the squares by n - 1.
  bool sample_deviation = false;
  /// Normalize::minmax takes one range for all channels of a series.
  bool common_range = false;

  /// Takes a straight line out of each channel, and the mean cycle of this period in samples. Both are fitted
  /// to the whole series before anything else, also where it is analysed in windows.
  bool detrend = false;
  std::optional<double> deseason;
  /// In place of `dim` and `delay`, the lags of a vector: "0,3,7" for all channels, or "0,3/0,5" for each.
  std::optional<std::string> lags;

  /// Adds NRLINE and rENTR.
  bool line_counts = false;
  /// Adds K2, with K2from and K2to.
  bool k2 = false;
  /// Adds LAMh, TTh, Hmax and Hentr.
  bool horizontal = false;
  /// Adds the measures of the cells with j > i, and of those with j < i, and CORM.
  bool triangles = false;
  /// Adds catH.
  bool rectangles = false;
  /// Adds Mentr, the entropy of the plot's blocks of so many cells a side.
  std::optional<std::size_t> microstates;
  /// Adds RRpeak and peak_lag.
  bool peak = false;
  /// Counts only the profile's diagonals, and no lines. RR and `rate` are then shares of their cells.
  bool profile_only = false;
  /// Adds intervals at this level, such as 0.95.
  std::optional<double> confidence;

  /// Estimates the measures from random cells, until their 95% intervals lie within this share of them.
  std::optional<double> estimate;
  /// Chooses the cells of an estimate.
  std::uint64_t seed = 0;

  bool operator==(const RqaSpec&) const = default;
};

inline constexpr double default_rate = 0.05;

/// Whether the series is a matrix of distances or of recurrences.
inline bool is_precomputed(const RqaSpec& spec) {
  return spec.metric == Metric::precomputed || spec.match == Match::precomputed;
}

/// Sliding windows, in samples. A last window that is not whole is left out.
struct Windows {
  std::size_t width = 0;
  /// Unset: the width.
  std::optional<std::size_t> step;
};

/// Lists of values that replace the spec's. An empty list leaves the spec's value.
struct Sweep {
  std::vector<std::size_t> dim;
  std::vector<std::size_t> delay;
  std::vector<double> threshold;
  std::vector<double> rate;
  std::vector<std::size_t> lmin;
  std::vector<std::size_t> vmin;
  std::optional<Windows> windows;
};

/// Throws OptionError if an option is out of range or contradicts another. Every analysis calls this first.
CLRECUR_API void validate(const RqaSpec& spec);
/// The same with each value of the lists.
CLRECUR_API void validate(const RqaSpec& spec, const Sweep& sweep);

/// The options of a further series of a joint plot: those that `own` names, such as "dim", from `given`, and
/// the rest from `first`. With its own threshold, rate, neighbours or match it takes none of these from
/// `first`, nor min_threshold. Its own threshold is in the first's threshold_unit unless it names that too.
/// Throws OptionError if the result is not valid, or would have to follow one of the sweep's lists.
CLRECUR_API RqaSpec joint_spec(const RqaSpec& first, const RqaSpec& given, std::span<const std::string> own,
                               const Sweep& sweep = {});

enum class Convention { clrecur, pyrqa, pyunicorn, accrqa, recurrenceanalysis_jl, crp_toolbox, crqa, kubios };

/// The default options of another tool. Set the embedding and the neighbourhood on the result.
/// `cross` tells whether the options are for a cross plot.
CLRECUR_API RqaSpec convention_spec(Convention convention, bool cross = false);

}  // namespace clrecur
