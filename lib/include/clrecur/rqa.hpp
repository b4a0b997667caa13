#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clrecur/context.hpp"
#include "clrecur/error.hpp"
#include "clrecur/export.h"
#include "clrecur/rqa_result.hpp"
#include "clrecur/rqa_spec.hpp"
#include "clrecur/series.hpp"

namespace clrecur {

/// A further series of a joint plot, as long as the first.
struct JointSeries {
  Series series;
  /// Its embedding, metric, neighbourhood, match and normalisation; the rest is not read. Unset: as the
  /// first.
  std::optional<RqaSpec> spec;
  /// If it names options, only those of `spec` count, and the rest follow the first series as joint_spec()
  /// tells.
  std::vector<std::string> own;
};

/// What settle() leaves for the analysis of a plot, which no longer sees that options were `auto_value`.
struct ChoiceNotes {
  /// Every result of the plot gets them.
  std::vector<Caution> cautions;
  /// The options that give the choices of earlier releases, for the error about a checkpoint of theirs.
  std::vector<Message> former_defaults;
  /// Whether the series have had their trends and seasons taken out already.
  bool is_adjusted = false;
  /// The distances of a precomputed plot, whose series then hold the numbers of its rows and columns.
  std::optional<Series> matrix;
};

/// The series that make one plot. A Series, a std::vector<double> or a std::span converts to it.
struct RqaInput {
  template <std::convertible_to<Series> Samples>
  RqaInput(const Samples& samples) : series(samples) {}

  Series series;
  std::optional<Series> cross;
  std::vector<JointSeries> joint;
  ChoiceNotes notes;
};

/// The cross plot of `first` (i) against `second` (j).
inline RqaInput cross(const Series& first, const Series& second) {
  RqaInput input(first);
  input.cross = second;
  return input;
}

/// The plot of the cells that recur in both series.
inline RqaInput joint(const Series& first, const Series& second,
                      const std::optional<RqaSpec>& second_spec = std::nullopt,
                      std::vector<std::string> own = {}) {
  RqaInput input(first);
  input.joint.push_back({second, second_spec, std::move(own)});
  return input;
}

inline RqaInput paired(const Series& first, const Series& second, Pairing pairing) {
  return pairing == Pairing::cross ? cross(first, second) : joint(first, second);
}

/// A plot with no option left open.
struct SettledPlot {
  RqaInput input;  ///< each joint spec is whole or unset
  RqaSpec spec;
  std::vector<Message> choices;  ///< what was chosen for each `auto_value`, and why
};

/// Validates the options, takes trends and seasons out, chooses each `auto_value` on the whole of its series,
/// and completes the specs of joint series. Every analysis begins with this; call it yourself to learn the
/// choices before the work starts, and pass its `input` and `spec` on.
CLRECUR_API SettledPlot settle(const Context& context, const RqaInput& input, const RqaSpec& spec,
                               const Sweep& sweep = {});

/// What `detrend` and `deseason` leave of a series, in host memory. Missing samples stay in place.
CLRECUR_API Series adjusted(const Context& context, const Series& series, bool detrend,
                            std::optional<double> deseason);

/// Whether `dim`, `delay` or `theiler` is `auto_value`, so that each series gets options of its own.
inline bool has_auto(const RqaSpec& spec) {
  return spec.dim == auto_value || spec.delay == auto_value || spec.theiler == auto_value;
}

/// Analyses one recurrence plot, in memory that is linear in the samples.
CLRECUR_API RqaResult rqa(const Context& context, const RqaInput& input, const RqaSpec& spec = {});

/// Analyses each window as if it stood alone. In a cross plot the windows cover the shorter series.
CLRECUR_API std::vector<RqaResult> rqa_windows(const Context& context, const RqaInput& input,
                                               const RqaSpec& spec, const Windows& windows);

/// Analyses every combination. Results are ordered as Sweep's members are, the last one changing fastest.
CLRECUR_API std::vector<RqaResult> rqa_sweep(const Context& context, const RqaInput& input,
                                             const RqaSpec& spec, const Sweep& sweep);

/// Gets the next results in order, and may move from them.
using ResultCallback = std::function<void(std::span<RqaResult>)>;

/// As rqa_sweep(), for any number of results: it hands them over in parts as they come, and keeps none. The
/// `seconds` of each part are those of the call so far, without the time in `receive`.
CLRECUR_API void rqa_stream(const Context& context, const RqaInput& input, const RqaSpec& spec,
                            const Sweep& sweep, const ResultCallback& receive);

/// The number of results of rqa_sweep(). Throws if they are too many to hold, with `more_bytes` that the
/// caller needs for each: OptionError past the limit for one call, and else MemoryError.
CLRECUR_API std::size_t check_results_fit(const RqaInput& input, const RqaSpec& spec, const Sweep& sweep,
                                          double more_bytes = 0);

/// Analyses many series of any lengths together. An InputError names the series by its place, from 0.
CLRECUR_API std::vector<RqaResult> rqa_batch(const Context& context, std::span<const Series> batch,
                                             const RqaSpec& spec = {});

/// The same for cross plots or for joint plots, which are all of one kind and have the same options.
CLRECUR_API std::vector<RqaResult> rqa_pairs(const Context& context, std::span<const RqaInput> pairs,
                                             const RqaSpec& spec = {});

/// A result without lines for each of `thresholds`, all in one pass over the plot. The spec gives no
/// neighbourhood.
CLRECUR_API std::vector<RqaResult> rqa_rates(const Context& context, const RqaInput& input,
                                             const RqaSpec& spec, std::span<const double> thresholds);

/// RR of each result of rqa_rates().
CLRECUR_API std::vector<double> recurrence_rates(const Context& context, const RqaInput& input,
                                                 const RqaSpec& spec, std::span<const double> thresholds);

}  // namespace clrecur
