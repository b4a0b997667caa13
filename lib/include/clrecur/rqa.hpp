#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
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
};

/// The series that make one plot. A Series, a std::vector<double> or a std::span converts to it.
struct RqaInput {
  template <std::convertible_to<Series> Samples>
  RqaInput(const Samples& samples) : series(samples) {}

  Series series;
  std::optional<Series> cross;
  std::vector<JointSeries> joint;
};

/// The cross plot of `first` (i) against `second` (j).
inline RqaInput cross(const Series& first, const Series& second) {
  RqaInput input(first);
  input.cross = second;
  return input;
}

/// The plot of the cells that recur in both series.
inline RqaInput joint(const Series& first, const Series& second,
                      const std::optional<RqaSpec>& second_spec = std::nullopt) {
  RqaInput input(first);
  input.joint.push_back({second, second_spec});
  return input;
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

/// Analyses one recurrence plot, in memory that is linear in the samples.
CLRECUR_API RqaResult rqa(const Context& context, const RqaInput& input, const RqaSpec& spec = {});

/// Analyses each window as if it stood alone. In a cross plot the windows cover the shorter series.
CLRECUR_API std::vector<RqaResult> rqa_windows(const Context& context, const RqaInput& input,
                                               const RqaSpec& spec, const Windows& windows);

/// Analyses every combination. Results are ordered as Sweep's members are, the last one changing fastest.
CLRECUR_API std::vector<RqaResult> rqa_sweep(const Context& context, const RqaInput& input,
                                             const RqaSpec& spec, const Sweep& sweep);

/// Analyses many series of any lengths together. An InputError names the series by its place, from 0.
CLRECUR_API std::vector<RqaResult> rqa_batch(const Context& context, std::span<const Series> batch,
                                             const RqaSpec& spec = {});

/// A result without lines for each of `thresholds`, all in one pass over the plot. The spec gives no
/// neighbourhood.
CLRECUR_API std::vector<RqaResult> rqa_rates(const Context& context, const RqaInput& input,
                                             const RqaSpec& spec, std::span<const double> thresholds);

/// RR of each result of rqa_rates().
CLRECUR_API std::vector<double> recurrence_rates(const Context& context, const RqaInput& input,
                                                 const RqaSpec& spec, std::span<const double> thresholds);

}  // namespace clrecur
