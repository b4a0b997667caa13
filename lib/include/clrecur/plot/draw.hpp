#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clrecur/export.h"
#include "clrecur/plot/figure.hpp"
#include "clrecur/recurrence_plot.hpp"
#include "clrecur/rqa_result.hpp"

namespace clrecur {
struct CoupleResult;
struct DelayResult;
struct EmbedResult;
struct EntropyResult;
struct SignificanceResult;
}  // namespace clrecur

namespace clrecur::plot {

/// The options of a recurrence or distance plot, which has i along x and j upward.
struct MatrixOptions {
  /// The whole series, also where the picture shows a region.
  Signal signal;
  /// The series along j, if it is another: the second one of a cross or joint plot.
  std::optional<Signal> cross;
  /// Ends the colour scale at the value that only 1% of the pixels above 0 exceed, with a colour bar. By
  /// default it ends at the largest distance or at a share of 1, but an averaged plot that would then be pale
  /// is darkened, with a key in place of the bar.
  bool contrast = false;
  /// Ends the colour scale at this share or distance, with a colour bar, so that figures can be compared.
  std::optional<double> scale_max;
};

/// The pixels along a side of the plot area: the most to ask of RecurrencePlot::picture().
CLRECUR_API std::size_t recurrence_plot_pixels(const Figure& figure, const MatrixOptions& options = {});

/// Each pixel of `picture` becomes a block of whole pixels, all of one size, so nothing is resampled. A
/// picture with more pixels than the plot area is an OptionError.
CLRECUR_API void draw_recurrence_plot(const Figure& figure, const Picture& picture,
                                      const MatrixOptions& options = {});

/// As recurrence_plot_pixels(), for RecurrencePlot::distance_picture().
CLRECUR_API std::size_t distance_plot_pixels(const Figure& figure, const MatrixOptions& options = {});
CLRECUR_API void draw_distance_plot(const Figure& figure, const Picture& picture,
                                    const MatrixOptions& options = {});

struct WindowOptions {
  Signal signal;
  /// At most 12 names, as in RqaResult::measures(), in any case. Empty: RR, DET, L, ENTR, LAM and TT,
  /// with "threshold" in place of RR where a rate has fixed that.
  std::vector<std::string> measures;
  /// For results of several series, the name of each result's own.
  std::vector<std::string> series;
};

/// A panel for each measure under the signal, with each result at the middle of its window. Results whose
/// parameters differ get a curve each, at most 8.
CLRECUR_API void draw_windows(const Figure& figure, std::span<const RqaResult> results,
                              const WindowOptions& options = {});

struct StateOptions {
  Signal signal;
  /// State k is that of the `window` samples from k * `step` on.
  std::size_t window = 1;
  std::size_t step = 1;
};

/// A path of states, such as a hidden Markov model's, as coloured bars under the signal.
CLRECUR_API void draw_states(const Figure& figure, std::span<const std::uint32_t> states,
                             const StateOptions& options = {});

struct SweepOptions {
  /// dim, delay, threshold, rate, neighbours, lmin or vmin. Empty: the one that takes the most values.
  std::string parameter;
  // As in WindowOptions.
  std::vector<std::string> measures;
  std::vector<std::string> series;
};

/// A panel for each measure against a parameter. Results whose other parameters differ get a curve each, at
/// most 8.
CLRECUR_API void draw_sweep(const Figure& figure, std::span<const RqaResult> results,
                            const SweepOptions& options = {});

/// The lengths of diagonal and vertical lines, and recurrence times where the spec asks for them.
CLRECUR_API void draw_histograms(const Figure& figure, const RqaResult& result);

/// The recurrence rate of each diagonal, which needs RqaSpec::profile. A sampling rate puts lags in seconds.
CLRECUR_API void draw_profile(const Figure& figure, const RqaResult& result,
                              std::optional<double> sampling_rate = std::nullopt);

/// The profiles of the windows of one series as a heat map of time against lag, under the signal.
CLRECUR_API void draw_profiles(const Figure& figure, std::span<const RqaResult> results,
                               const Signal& signal = {}, std::optional<double> sampling_rate = std::nullopt);

/// A heat map of channel against channel, or for windows of pair against time. `channels` gives the names and
/// the time axis.
CLRECUR_API void draw_coupling(const Figure& figure, const CoupleResult& result, const Signal& channels = {});

/// The entropies of windows under the signal, or else those of each result against the scale. It takes no
/// `measures`.
CLRECUR_API void draw_entropy(const Figure& figure, std::span<const EntropyResult> results,
                              const WindowOptions& options = {});

/// For each measure, the histogram of the surrogates' values, with the signal's own, p and z. `measures` is
/// as in WindowOptions. A test of lags shows the lag profile in its bands instead.
CLRECUR_API void draw_significance(const Figure& figure, const SignificanceResult& result,
                                   const std::vector<std::string>& measures = {});

/// As draw_windows(), with the surrogates' simultaneous band behind each measure.
CLRECUR_API void draw_significance_windows(const Figure& figure, std::span<const SignificanceResult> results,
                                           const WindowOptions& options = {});

/// Mutual information and autocorrelation, with the chosen delay.
CLRECUR_API void draw_delay(const Figure& figure, const DelayResult& result);

/// The curves of draw_delay(), then those that were computed of correlation sums, correlation dimension,
/// false neighbours and Cao's E1 and E2, with the chosen dimension.
CLRECUR_API void draw_embedding(const Figure& figure, const EmbedResult& result);

}  // namespace clrecur::plot
