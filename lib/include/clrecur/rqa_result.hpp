#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/export.h"
#include "clrecur/message.hpp"
#include "clrecur/rqa_spec.hpp"

namespace clrecur {

struct LineCount {
  std::uint64_t length = 0;
  std::uint64_t count = 0;
  bool operator==(const LineCount&) const = default;
};

/// The lengths that occur, in rising order, each with its number of lines.
using LineHistogram = std::vector<LineCount>;

/// The cells (i, i + lag). In a cross plot, a peak at a positive lag means that the first series leads.
struct DiagonalCount {
  std::int64_t lag = 0;
  std::uint64_t recurrent_cells = 0;
  std::uint64_t counted_cells = 0;
  /// NaN if no cell is counted.
  [[nodiscard]] double rate() const {
    return static_cast<double>(recurrent_cells) / static_cast<double>(counted_cells);
  }
  bool operator==(const DiagonalCount&) const = default;
};

/// The graph whose nodes are the valid vectors and whose links are the recurrences between different ones.
struct CLRECUR_API Network {
  std::uint64_t nodes = 0;
  std::vector<std::uint64_t> degree;     ///< of each vector
  std::vector<std::uint64_t> triangles;  ///< at each vector

  [[nodiscard]] double mean_degree() const;
  /// The share of a vector's pairs of neighbours that are linked; 0 with fewer than two neighbours.
  [[nodiscard]] double local_clustering(std::size_t vector) const;
  /// The mean of the nodes' local clustering.
  [[nodiscard]] double clustering() const;
  [[nodiscard]] double transitivity() const;
  bool operator==(const Network&) const = default;
};

/// The texts are static and end in a null character.
struct Measure {
  std::string_view name;         ///< the key in JSON and CSV, such as "DET"
  std::string_view description;  ///< such as "determinism"
  double value = 0;              ///< NaN if undefined
  bool is_count = false;         ///< whether the value is always a whole number
  std::string_view undefined_reason;
};

/// The cells on one side of the main diagonal.
struct Triangle {
  std::uint64_t recurrent_cells = 0;
  std::uint64_t counted_cells = 0;
  LineHistogram diagonal;
  LineHistogram vertical;
  bool operator==(const Triangle&) const = default;
};

/// What the options of these names count. The rest stays empty.
struct Shapes {
  LineHistogram horizontal;
  std::array<Triangle, 2> triangles;  ///< j > i, then j < i
  double upper_lag_sum = 0;           ///< of j - i over the first triangle's recurrent cells
  LineHistogram rectangles;           ///< with areas for lengths
  double microstate_entropy = 0;
  bool operator==(const Shapes&) const = default;
};

/// The number of places at which k cells in a row recur on a diagonal, and its fit.
struct K2Curve {
  /// For k from 1 on, as long as 100 lines are that long.
  std::vector<std::uint64_t> places;
  /// The values of k over which its logarithm is straight; 0 if there are too few.
  std::size_t from = 0;
  std::size_t to = 0;
  double k2 = 0;  ///< minus that slope; NaN without such a range
};

/// Where a measure's mean over many such series is likely to be; of an estimate, where its exact value is.
/// The ends are NaN if that is undefined.
struct Interval {
  std::string_view name;
  double low = 0;
  double high = 0;
};

/// The level of an estimate's intervals.
inline constexpr double estimate_level = 0.95;

/// A measure as random cells give it.
struct EstimatedMeasure {
  std::string_view name;
  double value = 0;  ///< NaN if they do not
  std::string_view undefined_reason;
};

/// A measure of real pairs beside that of pairs of strangers. What is undefined is NaN.
struct Baseline {
  std::string_view name;
  double value = 0;
  double mean = 0;
  double deviation = 0;       ///< of the sample
  double p = 0;               ///< two-sided
  std::size_t strangers = 0;  ///< those whose measure is defined
};

/// The counts of one analysis. The measures are computed from them, and are NaN where undefined.
/// With `spec.estimate`, the cells are those that were drawn, and `estimates` stand in for the lines.
struct CLRECUR_API RqaResult {
  /// The options as they were given, with `auto_value` settled and the defaults of `theiler` and `rate`
  /// filled in. `ties` is Ties::include unless this plot needed spreading. Changing `lmin`, `vmin` or `wmin`
  /// here changes the measures with no new analysis.
  RqaSpec spec;
  /// The distance that decided, after `rate` or `threshold_unit`. Unset for neighbours and for symbols.
  std::optional<double> threshold;
  std::optional<double> min_threshold;
  /// The distance that decided for each further series of a joint plot.
  std::vector<std::optional<double>> joint_thresholds;

  std::optional<std::size_t> start;  ///< a window's first sample, from 0
  std::size_t samples = 0;
  std::size_t vectors = 0;          ///< values of i
  std::size_t column_vectors = 0;   ///< values of j; differs from `vectors` only in a cross plot
  std::size_t invalid_vectors = 0;  ///< among `vectors`, those that hold a missing sample

  std::uint64_t recurrent_cells = 0;
  std::uint64_t counted_cells = 0;
  /// False if ties leave no plot with the rate. No cell is then counted, and every measure is undefined.
  bool has_plot = true;
  /// False in a result of rqa_rates(), and with `spec.profile_only`. There are then no lines.
  bool has_lines = true;
  LineHistogram diagonal;
  LineHistogram vertical;
  LineHistogram recurrence_times;
  std::uint64_t longest_diagonal = 0;
  /// With `spec.trend`; NaN with fewer than two diagonals.
  std::optional<double> trend;
  /// With `spec.profile`: the diagonals outside the Theiler window, by rising lag.
  std::vector<DiagonalCount> profile;
  std::optional<Network> network;
  Shapes shapes;
  /// With `spec.peak`: the diagonal of the profile with the highest rate, and of several the nearest to lag
  /// 0.
  std::optional<DiagonalCount> peak;
  /// With `spec.confidence` or `spec.estimate`: of RR, DET, L, ENTR, LAM, TT and Ventr.
  std::vector<Interval> intervals;
  /// With `spec.estimate`: the same measures, for the `lmin` and `vmin` of the call.
  std::vector<EstimatedMeasure> estimates;
  /// From rqa_strangers().
  std::vector<Baseline> strangers;

  /// The options of each further series of a joint plot.
  std::vector<RqaSpec> joint_specs;
  std::vector<Caution> cautions;

  /// Of the whole call, which may have produced several results.
  Timings seconds;
  /// Where the call ran, and why. Null in a result that was not computed by one call.
  std::shared_ptr<const Placement> placement;

  [[nodiscard]] double recurrence_rate() const;                 ///< RR
  [[nodiscard]] double determinism() const;                     ///< DET
  [[nodiscard]] double mean_diagonal() const;                   ///< L
  [[nodiscard]] double divergence() const;                      ///< DIV
  [[nodiscard]] double diagonal_entropy() const;                ///< ENTR
  [[nodiscard]] double laminarity() const;                      ///< LAM
  [[nodiscard]] double trapping_time() const;                   ///< TT
  [[nodiscard]] std::uint64_t longest_vertical() const;         ///< Vmax
  [[nodiscard]] double vertical_entropy() const;                ///< Ventr
  [[nodiscard]] double mean_recurrence_time() const;            ///< W
  [[nodiscard]] std::uint64_t longest_recurrence_time() const;  ///< Wmax
  [[nodiscard]] double recurrence_time_entropy() const;         ///< Wentr
  [[nodiscard]] K2Curve k2_curve() const;

  /// RR, DET, L, Lmax, DIV, ENTR, LAM, TT, Vmax and Ventr, and then those that the spec adds. Without
  /// `has_lines`, only RR and those of the profile. An estimate has no Lmax, DIV and Vmax.
  [[nodiscard]] std::vector<Measure> measures() const;
};

/// The measures of an analysis with this spec, whose values mean nothing.
CLRECUR_API std::vector<Measure> measures_of(const RqaSpec& spec);

/// The spec with the option set that adds this measure, if it needs one. Throws OptionError, which mentions
/// `option`, if there is no such measure.
CLRECUR_API RqaSpec with_measure(RqaSpec spec, std::string_view name, const Message& option);

}  // namespace clrecur
