#include "recurrence/cautions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "recurrence/terms/histogram.hpp"
#include "series/outliers.hpp"
#include "series/summaries.hpp"

namespace clrecur::recurrence {
namespace {

constexpr std::size_t fewest_sound_vectors = 100;
constexpr std::uint64_t fewest_sound_lines = 50;
constexpr double fewest_sound_cycles = 10;
/// Of two standard deviations.
constexpr double greatest_scale_ratio = 4;

bool differ_in_scale(const series::Summary& one, const series::Summary& other) {
  const auto [less, more] = std::minmax(one.deviation, other.deviation);
  return more > greatest_scale_ratio * less;
}

bool lie_apart(const series::Summary& one, const series::Summary& other) {
  return differ_in_scale(one, other) ||
         std::abs(one.mean - other.mean) > 1.5 * (one.deviation + other.deviation);
}

bool takes_raw_distances(const RqaSpec& spec) {
  return spec.match == Match::distance && spec.metric != Metric::cosine && spec.normalize == Normalize::none;
}

bool has_raw_threshold(const RqaSpec& spec) {
  return takes_raw_distances(spec) && spec.threshold && spec.threshold_unit == ThresholdUnit::absolute;
}

std::vector<series::Summary> channel_moments(runtime::Stream& stream, const Series& samples) {
  return series::summarise(stream, series::channels_of(samples), series::Depth::moments);
}

/// Whether a cross plot compares, or a joint plot has one threshold for, values that are far from alike.
bool mixes_scales(runtime::Stream& stream, const RqaInput& input, const RqaSpec& spec) {
  if (input.notes.matrix) return false;
  if (input.cross) {
    return takes_raw_distances(spec) &&
           !std::ranges::equal(channel_moments(stream, input.series), channel_moments(stream, *input.cross),
                               std::not_fn(lie_apart));
  }
  const auto widest = [&](const Series& samples) {
    return std::ranges::max(channel_moments(stream, samples), {}, &series::Summary::deviation);
  };
  return has_raw_threshold(spec) && std::ranges::any_of(input.joint, [&](const JointSeries& further) {
           const RqaSpec own = further.spec.value_or(spec);
           return has_raw_threshold(own) && own.threshold == spec.threshold &&
                  differ_in_scale(widest(input.series), widest(further.series));
         });
}

std::size_t valid_vectors(const RqaResult& result) { return result.vectors - result.invalid_vectors; }

/// For how many samples a state stays near another: the mean vertical line, which chance makes 1 / (1 - RR).
double dwell_time(const RqaResult& result) {
  return base::ratio(result.recurrent_cells, lines_in(result.vertical)) * (1 - result.recurrence_rate());
}

/// Whether fewer than ten lines on each side of the main diagonal are half as long as the longest.
bool longest_stands_out(const RqaResult& result) {
  return lines_in(result.diagonal, (result.longest_diagonal + 1) / 2) < 20;
}

/// The histograms do not tell where a line lies. But the longest is all but sure to hug the Theiler window if
/// states dwell for much longer than the window is wide, or for somewhat longer and no other line comes near
/// it.
bool lmax_is_tangential(const RqaResult& result, double dwell) {
  if (result.longest_diagonal < result.spec.lmin) return false;
  const std::size_t theiler = std::max<std::size_t>(result.spec.theiler.value_or(1), 1);
  const double reach = base::ratio(dwell, theiler);
  const bool is_whole_diagonal = result.longest_diagonal + theiler >= result.vectors;
  if (reach < 1.4) return is_whole_diagonal && theiler == 1;
  return reach >= 3 || is_whole_diagonal || longest_stands_out(result);
}

/// Whether half of the cells that a rate asks for lie in the Theiler window or on the main diagonal.
bool rate_is_used_up(const RqaResult& result) {
  const RqaSpec& spec = result.spec;
  if (!spec.rate || !result.threshold || spec.theiler_scope == TheilerScope::all || spec.profile_only)
    return false;
  const auto main_diagonal = static_cast<double>(valid_vectors(result));
  const double asked = *spec.rate * static_cast<double>(result.counted_cells);
  const bool holds_all_cells = result.has_lines && spec.border_lines == BorderLines::keep;
  const double outside = holds_all_cells && spec.theiler != 0
                             ? static_cast<double>(points_on(result.diagonal))
                             : asked - main_diagonal;
  return outside <= asked / 2;
}

/// The messages hold no numbers of a result, so that all results can share them.
struct CountCautions {
  Caution few_vectors{"few-vectors",
                      fmt::format("with fewer than {} vectors, the measures owe much to chance: take more "
                                  "samples, a longer ",
                                  fewest_sound_vectors) +
                          mention("window") + " or a smaller " + mention("dim")};
  Caution few_lines{
      "few-lines",
      fmt::format("DET, L and ENTR rest on fewer than {} diagonal lines: raise ", fewest_sound_lines) +
          mention("rate") + " or " + mention("threshold") + ", or lower " + mention("lmin")};
  Caution rate_used_up{"rate-used-up",
                       "the main diagonal and the Theiler window use up half of the rate or more: take " +
                           mention("theiler_scope", "all") + ", or raise " + mention("rate")};
  Message hugs_diagonal =
      "Lmax is likely the line along the main diagonal, where successive states are alike, and no return of "
      "the signal: ";
  Caution tangential{"tangential", hugs_diagonal + "take " + mention("theiler", "auto") + ", or raise " +
                                       mention("theiler")};
  Caution tangential_labels{"tangential", hugs_diagonal + "raise " + mention("theiler") +
                                              " beyond the longest stay in one category"};
  Caution oversampled{"oversampled",
                      "DET is near 1 because the signal hardly moves from one sample to the next, as it "
                      "would be for smooth noise: keep only every few samples, or raise " +
                          mention("lmin")};

  void add_to(RqaResult& result, const RqaInput& input) const {
    if (!result.has_plot) return;
    const auto add_if = [&](bool holds, const Caution& caution) {
      if (holds) result.cautions.push_back(caution);
    };
    const bool is_small = std::min(valid_vectors(result), result.column_vectors) < fewest_sound_vectors;
    add_if(is_small, few_vectors);
    if (result.spec.estimate) return;
    add_if(!input.cross && input.joint.empty() && rate_is_used_up(result), rate_used_up);
    if (!result.has_lines) return;
    const std::size_t lmin = result.spec.lmin;
    const double dwell = dwell_time(result);
    add_if(!is_small && lines_in(result.diagonal, lmin) < fewest_sound_lines, few_lines);
    add_if(!input.cross && lmax_is_tangential(result, dwell),
           result.spec.match == Match::category ? tangential_labels : tangential);
    add_if(base::ratio(dwell, lmin) >= 6 && result.determinism() >= 0.99, oversampled);
  }
};

}  // namespace

bool is_about_lines(const Caution& caution) {
  return caution.kind == "few-lines" || caution.kind == "tangential" || caution.kind == "oversampled";
}

Caution unsaturated_caution(std::size_t dim) {
  return {"no-saturation",
          "nothing saturates, so " + mention("dim", std::to_string(dim)) +
              " is only the best-supported dimension: check that your conclusion holds for values of " +
              mention("dim") + " around it"};
}

std::vector<Caution> input_cautions(runtime::Stream& stream, const RqaInput& input, const RqaSpec& spec) {
  std::vector<Caution> cautions = input.notes.cautions;
  if (mixes_scales(stream, input, spec)) {
    cautions.push_back({"unlike-scales",
                        "the series are on very different scales, so that one threshold cannot suit both: "
                        "take " +
                            mention("normalize", "zscore")});
  }
  const bool takes_scale =
      spec.normalize != Normalize::none || (spec.threshold && spec.threshold_unit != ThresholdUnit::absolute);
  if (takes_scale && spec.match == Match::distance && !input.notes.matrix) {
    std::optional<Caution> outliers = series::outlier_caution(input.series);
    if (!outliers && input.cross) outliers = series::outlier_caution(*input.cross);
    for (const JointSeries& further : input.joint)
      outliers = outliers ? outliers : series::outlier_caution(further.series);
    if (outliers && std::ranges::count(cautions, outliers->kind, &Caution::kind) == 0)
      cautions.push_back(*outliers);
  }
  if (spec.deseason > 1 &&
      static_cast<double>(input.series.length()) < fewest_sound_cycles * *spec.deseason) {
    cautions.push_back(
        {"few-cycles",
         mention("deseason") +
             fmt::format(
                 " has fewer than {} cycles, so their mean is noisy, and taking it out can itself "
                 "leave a pattern with that period: do not read a return at this lag as the signal's own",
                 fewest_sound_cycles)});
  }
  return cautions;
}

void add_cautions(std::span<RqaResult> results, const RqaInput& input, std::span<const Caution> shared) {
  static const CountCautions of_counts;
  for (RqaResult& result : results) {
    result.cautions.insert(result.cautions.begin(), shared.begin(), shared.end());
    of_counts.add_to(result, input);
  }
}

}  // namespace clrecur::recurrence
