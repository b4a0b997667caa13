#pragma once

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "clrecur/rqa_result.hpp"
#include "clrecur/schema/embedding.hpp"
#include "clrecur/schema/option.hpp"

namespace clrecur::schema {

/// Of each spec that has `detrend` and `deseason`.
inline constexpr auto adjusting_options = [](auto& spec, auto&& option) {
  option(spec.detrend, Option{"detrend", "take a straight line out of each channel of the whole series"});
  option(spec.deseason, Option{.name = "deseason",
                               .help = "take out the mean cycle of this period in samples",
                               .traits = in_samples,
                               .implied = "1y"});
};

/// Checkpoints and the columns of CSV depend on the order, so a new option goes last.
inline constexpr auto rqa_options = [](auto& spec, auto&& option) {
  option(spec.dim, Option{"dim", "embedding dimension", per_series | may_be_auto, &Sweep::dim});
  option(spec.delay,
         Option{"delay", "embedding delay in samples", per_series | may_be_auto | in_samples, &Sweep::delay});
  option(spec.metric, Option{"metric", "the distance between vectors", per_series});
  option(spec.threshold,
         Option{"threshold", "vectors recur when they are closer than this", per_series, &Sweep::threshold});
  option(spec.rate, Option{"rate", "find the threshold that gives this recurrence rate (default: 0.05)",
                           per_series, &Sweep::rate});
  option(spec.neighbours,
         Option{"neighbours", "each vector recurs with its N nearest neighbours", per_series});
  option(
      spec.min_threshold,
      Option{"min_threshold", "vectors closer than this do not recur, which makes a corridor", per_series});
  option(spec.threshold_unit,
         Option{"threshold_unit",
                "thresholds can be shares of the standard deviation, or of the mean or largest distance",
                per_series});
  option(spec.inclusive, Option{"inclusive", "a distance equal to the threshold recurs too", per_series});
  option(spec.match, Option{"match", "what makes vectors recur; a category may be a word", per_series});
  option(
      spec.normalize,
      Option{.name = "normalize", .help = "rescale each channel", .traits = per_series, .implied = "zscore"});
  option(spec.theiler, Option{"theiler",
                              "leave out cells with |i - j| < N, or auto (default: auto if dim or delay is; "
                              "else 1, or 0 in a cross plot)",
                              may_be_auto | in_samples});
  option(spec.theiler_scope, Option{"theiler_scope", "what those cells are left out of"});
  option(spec.lmin, Option{"lmin", "the shortest diagonal line", of_measures | in_samples, &Sweep::lmin});
  option(spec.vmin, Option{"vmin", "the shortest vertical line", of_measures | in_samples, &Sweep::vmin});
  option(spec.border_lines, Option{"border_lines", "diagonal lines that the border cuts", of_measures});
  option(spec.main_diagonal_in_lmax,
         Option{"main_diagonal_in_lmax", "without a Theiler window, the main diagonal can be Lmax",
                of_measures});
  option(spec.recurrence_times, Option{"recurrence_times", "add W, Wmax and Wentr", of_measures});
  option(spec.recurrence_time, Option{"recurrence_time", "how a recurrence time is measured", of_measures});
  option(spec.wmin, Option{"wmin", "the shortest recurrence time", of_measures | in_samples});
  option(spec.border_gaps,
         Option{"border_gaps", "recurrence times may end at the border or at a missing vector", of_measures});
  option(spec.trend, Option{"trend", "add TREND", of_measures | adds_measures});
  option(spec.profile,
         Option{"profile", "add the recurrence rate of each diagonal", of_measures | adds_measures});
  option(spec.max_lag,
         Option{"max_lag", "the farthest diagonal of TREND, the profile and its peak (default: all)",
                of_measures | in_samples});
  option(spec.network, Option{"network", "add the recurrence network's degree, clustering and transitivity",
                              of_measures | adds_measures});
  option(spec.precision, Option{"precision", "decide as float64 does, or in float32"});
  option(spec.rounding, Option{"rounding", "imitate a tool that works in float32"});
  search_options(spec, option, of_search | unreported);
  option(spec.ties, Option{"ties", "equal distances that would put RR over a tenth off the rate"});
  option(
      spec.threshold_cells,
      Option{"threshold_cells", "the cells that give a rate's threshold, or the mean or largest distance"});
  option(spec.default_neighbourhood,
         Option{"default_neighbourhood",
                "if none is given: a rate of 0.05, or the root of dim standard deviations"});
  option(spec.strict_rate,
         Option{"strict_rate", "where ties are not spread, the distance that a rate finds does not recur"});
  option(spec.euclidean_neighbours,
         Option{"euclidean_neighbours", "neighbours are Euclidean, whatever the metric"});
  option(spec.sample_deviation, Option{"sample_deviation", "standard deviations divide by n - 1"});
  option(spec.common_range, Option{"common_range", "minmax takes one range for all channels"});
  adjusting_options(spec, option);
  option(spec.lags, Option{.name = "lags",
                           .help = "in place of dim and delay, the lags of a vector: 0,3,7 for all channels, "
                                   "or 0,3/0,5 for each",
                           .traits = per_series,
                           .value_name = "LISTS"});
  constexpr unsigned adds = of_measures | adds_measures;
  option(spec.line_counts, Option{"line_counts", "add NRLINE and rENTR", adds});
  option(spec.k2, Option{"k2", "add the correlation entropy K2, and the lengths that it is fitted to", adds});
  option(spec.horizontal, Option{"horizontal", "add LAMh, TTh, Hmax and Hentr, of horizontal lines", adds});
  option(spec.triangles,
         Option{"triangles", "add the measures above and below the main diagonal, and CORM", adds});
  option(spec.rectangles, Option{"rectangles", "add catH, the entropy of the areas of categories", adds});
  option(
      spec.microstates,
      Option{"microstates", "add Mentr, the entropy of the blocks of 2, 3 or 4 cells a side", of_measures});
  option(spec.peak, Option{"peak", "add RRpeak and peak_lag, the profile's highest rate and its lag", adds});
  option(spec.profile_only,
         Option{"profile_only", "count only the profile's diagonals, of which the rate is then a share",
                of_measures});
  option(spec.confidence, Option{"confidence", "add intervals at this level, such as 0.95", of_measures});
  option(spec.estimate,
         Option{.name = "estimate",
                .help = "estimate the measures from random cells, with 95% intervals within this share of "
                        "them, such as 0.01",
                .traits = of_estimate | unreported,
                .value_name = "TOLERANCE"});
  option(spec.seed, Option{"seed", "chooses the cells of an estimate", of_estimate | unreported});
};

/// Calls `visit(member, option, list)` for each option that can be swept.
template <class Spec, class Lists, class Visit>
void for_each_list(Spec& spec, Lists& sweep, Visit visit) {
  rqa_options(spec, [&]<class Member>(Member& member, const Option& option) {
    using Plain = std::remove_const_t<Member>;
    if constexpr (std::is_same_v<Plain, std::size_t>) {
      if (const auto* list = std::get_if<1>(&option.list)) visit(member, option, sweep.**list);
    } else if constexpr (std::is_same_v<Plain, std::optional<double>>) {
      if (const auto* list = std::get_if<2>(&option.list)) visit(member, option, sweep.**list);
    }
  });
}

inline constexpr Option convention_option{"convention",
                                          "start from another tool's defaults, which other options override"};

/// Windows as they are given.
struct CLRECUR_API WindowOptions {
  std::optional<std::size_t> window;
  std::optional<std::size_t> step;

  /// Throws OptionError for a step without a window.
  [[nodiscard]] std::optional<Windows> windows() const;
};

inline constexpr auto window_options = [](auto& spec, auto&& option) {
  option(spec.window, Option{"window", "analyse sliding windows of N samples", in_samples});
  option(spec.step, Option{"step", "samples from one window to the next (default: the window)", in_samples});
};

/// "estimate" and "seed", or nothing if the analysis is exact.
CLRECUR_API Record estimate_record(const RqaSpec& spec);

/// "window" and "step".
CLRECUR_API Record window_record(const std::optional<Windows>& windows);

/// What the record of an analysis tells, and its result does not know.
struct RqaLabels {
  struct Joint {
    Record series;
    std::vector<std::string> own;  ///< as in JointSeries
  };

  Record series;  ///< such as its file
  Value time;     ///< of a window's first sample
  std::optional<Record> cross;
  std::vector<Joint> joint;
  std::optional<Convention> convention;
  std::optional<Windows> windows;
  Message::Spelling spell = Message::plain;
};

/// The tables that a record can have besides the measures.
struct RqaTables {
  bool histograms = false;
  bool profile = false;
  bool per_vector = false;
};

/// A whole number if the measure is a count.
CLRECUR_API Value value_of(const Measure& measure);

/// Each measure's value by its name.
CLRECUR_API Record record_of(std::span<const Measure> measures);
/// For each measure, the list of its two ends.
CLRECUR_API Record record_of(std::span<const Interval> intervals);
/// For each measure, a record of "value", "mean", "deviation", "p" and "strangers".
CLRECUR_API Record record_of(std::span<const Baseline> baselines);

/// The fields up to "parameters", which tell what was analysed.
CLRECUR_API Record subject_record(const RqaResult& result, const RqaLabels& labels);

CLRECUR_API Record record_of(const RqaResult& result, const RqaLabels& labels = {}, RqaTables tables = {});

}  // namespace clrecur::schema
