// Lines share their vectors, and are not independent; long blocks of the series nearly are. So the series is
// cut into blocks, and the analysis is repeated on halves of them in a balanced design. docs/measures.md has
// the reasoning.

#include "recurrence/intervals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "recurrence/analysis.hpp"

namespace clrecur::recurrence {
namespace {

constexpr std::size_t interval_blocks = 16;
constexpr std::size_t splits = interval_blocks - 1;
constexpr std::size_t least_block_vectors = 10;

/// A measure, with a scale on which its error hardly depends on its value. That of a mean length is made for
/// geometric lengths, and an entropy counts as the logarithm of such a mean.
struct Scaled {
  std::string_view name;
  double (RqaResult::*value)() const;
  enum { share, length, entropy } kind;
  std::size_t RqaSpec::*shortest = nullptr;

  [[nodiscard]] double of(const RqaResult& result) const {
    const double x = result.has_plot ? (result.*value)() : base::not_a_number;
    if (kind == share) return std::log(x / (1 - x));
    return std::asinh(
        std::sqrt(kind == length ? x - static_cast<double>(result.spec.*shortest) : std::expm1(x)));
  }
  [[nodiscard]] double back(double y, const RqaSpec& spec) const {
    if (kind == share) return 1 / (1 + std::exp(-y));
    const double excess = std::pow(std::sinh(std::max(y, 0.0)), 2);
    return kind == length ? excess + static_cast<double>(spec.*shortest) : std::log1p(excess);
  }
};

constexpr Scaled with_intervals[] = {{"RR", &RqaResult::recurrence_rate, Scaled::share},
                                     {"DET", &RqaResult::determinism, Scaled::share},
                                     {"L", &RqaResult::mean_diagonal, Scaled::length, &RqaSpec::lmin},
                                     {"ENTR", &RqaResult::diagonal_entropy, Scaled::entropy},
                                     {"LAM", &RqaResult::laminarity, Scaled::share},
                                     {"TT", &RqaResult::trapping_time, Scaled::length, &RqaSpec::vmin},
                                     {"Ventr", &RqaResult::vertical_entropy, Scaled::entropy}};

// The t that holds this share of Student's distribution, whose integral is a finite sum for odd degrees.
double student_bound(double share) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int halving = 0; halving < 60; ++halving) {
    const double angle = (low + high) / 2;
    double sum = 0;
    double term = std::cos(angle);
    for (std::size_t power = 1; power < splits; power += 2) {
      sum += term;
      term *= std::cos(angle) * std::cos(angle) * base::ratio(power + 1, power + 2);
    }
    (2 / std::numbers::pi * (angle + std::sin(angle) * sum) < share ? low : high) = angle;
  }
  return std::sqrt(static_cast<double>(splits)) * std::tan(low);
}

/// The blocks of a plot's series. Missing samples between them keep any vector from spanning two.
class BlockCutter {
 public:
  BlockCutter(runtime::Stream& stream, RqaInput input, const RqaSpec& spec) : input_(std::move(input)) {
    const std::vector<RqaSpec> specs = specs_of(input_, spec);
    reach_ = longest_reach(specs);
    for (const RqaSpec& own : specs)
      gap_ = std::max(gap_, own.lags ? vector_reach(own) : std::min(own.delay, reach_));
    for_each_series(input_, [&](Series& series) {
      if (!series.device_samples()) return;
      std::vector<double> values;
      stream.host_values(without_events(series), values);
      series = Series::owning(std::move(values), series.channels());
    });
  }

  /// Those blocks whose entry in a row of Hadamard's matrix has this sign.
  [[nodiscard]] RqaInput half(std::size_t row, int parity) const {
    RqaInput half = input_;
    for_each_series(half, [&](Series& series) {
      const std::size_t channels = series.channels();
      const std::size_t vectors = series.length() - reach_;
      std::vector<double> values;
      for (std::size_t block = 0; block < interval_blocks; ++block) {
        if (std::popcount(row & block) % 2 != parity) continue;
        const std::span<const double> own = series.values().subspan(
            block * vectors / interval_blocks * channels, (vectors / interval_blocks + reach_) * channels);
        values.insert(values.end(), own.begin(), own.end());
        values.insert(values.end(), gap_ * channels, base::not_a_number);
      }
      series = Series::owning(std::move(values), channels);
    });
    return half;
  }

 private:
  template <class Visit>
  static void for_each_series(RqaInput& input, Visit visit) {
    visit(input.series);
    if (input.cross) visit(*input.cross);
    for (JointSeries& further : input.joint) visit(further.series);
  }

  RqaInput input_;
  std::size_t reach_ = 0;
  std::size_t gap_ = 1;
};

std::vector<RqaResult> halves_of(runtime::Stream& stream, RqaInput input, const RqaResult& whole) {
  RqaSpec spec = whole.spec;
  spec.recurrence_times = spec.trend = spec.profile = spec.peak = spec.network = false;
  spec.horizontal = spec.triangles = spec.rectangles = false;
  spec.microstates.reset();
  spec.border_lines = BorderLines::keep;
  const auto halve_neighbours = [](RqaSpec& own) {
    if (own.neighbours) own.neighbours = base::divide_up(*own.neighbours, 2);
  };
  halve_neighbours(spec);
  for (JointSeries& further : input.joint) {
    if (further.spec) halve_neighbours(*further.spec);
  }
  const BlockCutter cutter(stream, input, spec);
  std::vector<RqaResult> results;
  // Short halves share their launches, and long ones need the memory of only two.
  const std::size_t rows_at_once = whole.samples * input.series.channels() > 100'000 ? 1 : splits;
  for (std::size_t first = 1; first <= splits; first += rows_at_once) {
    std::vector<RqaInput> halves;
    for (std::size_t row = first; row < first + rows_at_once; ++row)
      halves.insert(halves.end(), {cutter.half(row, 0), cutter.half(row, 1)});
    const runtime::Stream::Part part(stream, "intervals", first - 1, splits, rows_at_once);
    for (RqaResult& result : Analysis(stream, halves, spec).results(spec))
      results.push_back(std::move(result));
  }
  return results;
}

// A measure's variance has a part from single blocks, and one from pairs of them. The difference of two
// halves has the first once and the second twice, and their mean has the second alone. Only half of
// that is taken off, since the noise of taking all made the intervals hold too seldom.
double variance_of(const Scaled& measure, std::span<const RqaResult> halves) {
  double differences = 0;
  double sum = 0;
  std::vector<double> means;
  for (std::size_t split = 0; split < splits; ++split) {
    const double one = measure.of(halves[2 * split]);
    const double other = measure.of(halves[2 * split + 1]);
    differences += (one - other) * (one - other) / 4 / splits;
    sum += means.emplace_back((one + other) / 2);
  }
  double of_pairs = 0;
  for (const double mean : means) of_pairs += (mean - sum / splits) * (mean - sum / splits) / (splits - 1);
  return std::isfinite(differences) ? std::max(differences - of_pairs / 2, differences / 2)
                                    : base::not_a_number;
}

void add_own_intervals(runtime::Stream& stream, const RqaInput& input, RqaResult& result) {
  result.intervals.clear();
  for (const Scaled& measure : with_intervals)
    result.intervals.push_back({measure.name, base::not_a_number, base::not_a_number});
  if (result.counted_cells == 0) return;
  const std::size_t block = std::min(result.vectors, result.column_vectors) / interval_blocks;
  const double longest_mean = std::fmax(result.mean_diagonal(), result.trapping_time());
  const std::size_t theiler = result.spec.theiler.value_or(0);
  if (block < std::max(least_block_vectors, 2 * theiler) || static_cast<double>(block) < 4 * longest_mean) {
    result.cautions.push_back(
        {"no-intervals",
         fmt::format(
             "there are no intervals, which need {} blocks that are much longer than the lines and the "
             "Theiler window: the series or its windows are too short for that, or it is flat",
             interval_blocks)});
    return;
  }
  const std::vector<RqaResult> halves =
      halves_of(stream, result.start ? window_of(input, *result.start, result.samples) : input, result);
  const bool has_fixed_rate = input.joint.empty() && is_rate_fixed(result);
  const double bound = student_bound(*result.spec.confidence);
  auto interval = result.intervals.begin();
  for (const Scaled& measure : with_intervals) {
    const double centre = measure.of(result);
    const double width = bound * std::sqrt(variance_of(measure, halves));
    if (std::isfinite(centre) && width > 0 && !(has_fixed_rate && measure.name == "RR"))
      *interval = {measure.name, measure.back(centre - width, result.spec),
                   measure.back(centre + width, result.spec)};
    ++interval;
  }
  if (std::ranges::all_of(result.intervals, [](const Interval& own) { return std::isnan(own.low); })) {
    result.cautions.push_back({"no-intervals",
                               "there are no intervals, since much of the series is missing or has no lines: "
                               "keep a stretch without long gaps, or raise " +
                                   mention("rate") + " or " + mention("threshold")});
  }
}

}  // namespace

void add_intervals(runtime::Stream& stream, const RqaInput& input, std::span<RqaResult> results) {
  for (std::size_t place = 0; place < results.size(); ++place) {
    if (!results[place].spec.confidence) continue;
    const runtime::Stream::Part part(stream, "intervals", place, results.size());
    add_own_intervals(stream, input, results[place]);
  }
}

}  // namespace clrecur::recurrence
