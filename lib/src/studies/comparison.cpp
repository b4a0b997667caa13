#include "clrecur/comparison.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur {

// The two sides of each interval give the two errors, so that lopsided intervals keep their level.
std::vector<Difference> differences(const RqaResult& first, const RqaResult& second) {
  if (first.intervals.empty() || first.intervals.size() != second.intervals.size() ||
      first.spec.confidence != second.spec.confidence) {
    throw OptionError("a difference needs two results with the same " + mention("confidence"));
  }
  const std::vector<Measure> before = first.measures();
  const std::vector<Measure> after = second.measures();
  std::vector<Difference> found;
  for (std::size_t place = 0; place < first.intervals.size(); ++place) {
    const auto& [name, low, high] = first.intervals[place];
    const Interval& other = second.intervals[place];
    const double one = std::ranges::find(before, name, &Measure::name)->value;
    const double two = std::ranges::find(after, name, &Measure::name)->value;
    found.push_back({name, one, two, two - one, two - one - std::hypot(two - other.low, high - one),
                     two - one + std::hypot(other.high - two, one - low)});
  }
  return found;
}

Comparison compare(const Context& context, const RqaInput& first, const RqaInput& second,
                   const RqaSpec& spec) {
  RqaSpec with_level = spec;
  with_level.confidence = spec.confidence.value_or(0.95);
  const SettledPlot plot = settle(context, first, with_level);
  Comparison comparison{rqa(context, plot.input, plot.spec)};
  try {
    comparison.second = rqa(context, second, plot.spec);
  } catch (const InputError& error) {
    throw InputError("in the second segment, " + error.message());
  }
  comparison.differences = differences(comparison.first, comparison.second);
  const auto [shorter, longer] = std::minmax(comparison.first.vectors, comparison.second.vectors);
  if (2 * longer > 3 * shorter) {
    comparison.second.cautions.push_back(
        {"unlike-lengths",
         "the segments differ much in length, which alone shifts the measures a little: compare stretches "
         "that are equally long"});
  }
  return comparison;
}

}  // namespace clrecur
