#include <algorithm>
#include <cmath>
#include <span>

#include "base/arithmetic.hpp"
#include "clrecur/rqa_result.hpp"
#include "recurrence/terms/histogram.hpp"

namespace clrecur {
namespace {

// With fewer lines, the curve follows single ones.
constexpr std::uint64_t fewest_k2_lines = 100;
// How far a straight range may leave its chord, as a share of its fall.
constexpr double greatest_bend = 0.02;
constexpr std::size_t tried_ends = 40;

std::vector<std::uint64_t> places_by_length(const LineHistogram& histogram) {
  std::vector<std::uint64_t> places;
  std::uint64_t cells = recurrence::points_on(histogram);
  std::uint64_t lines = recurrence::lines_in(histogram);
  for (auto shortest = histogram.begin(); lines >= fewest_k2_lines;) {
    places.push_back(cells);
    cells -= lines;
    if (shortest->length == places.size()) lines -= (shortest++)->count;
  }
  return places;
}

}  // namespace

K2Curve RqaResult::k2_curve() const {
  K2Curve curve{places_by_length(diagonal), 0, 0, base::not_a_number};
  const std::size_t count = std::min(curve.places.size(), tried_ends);
  if (count < 3) return curve;
  const auto height = [&](std::size_t k) { return std::log(static_cast<double>(curve.places[k - 1])); };
  std::vector<std::size_t> ends(count);
  for (std::size_t place = 0; place < count; ++place)
    ends[place] = 1 + place * (curve.places.size() - 1) / (count - 1);
  const auto is_straight = [&](std::size_t first, std::size_t last) {
    const double fall = height(ends[first]) - height(ends[last]);
    return std::ranges::all_of(std::span(ends).subspan(first, last - first), [&](std::size_t k) {
      const double chord =
          height(ends[first]) - fall * base::ratio(k - ends[first], ends[last] - ends[first]);
      return std::abs(height(k) - chord) <= greatest_bend * fall;
    });
  };
  // Of ranges that are equally long, the first has the most lines behind it.
  for (std::size_t span = count - 1; span >= 2 && curve.to == 0; --span) {
    for (std::size_t first = 0; first + span < count && curve.to == 0; ++first) {
      if (!is_straight(first, first + span)) continue;
      curve.from = ends[first];
      curve.to = ends[first + span];
    }
  }
  double products = 0;
  double squares = 0;
  for (std::size_t k = curve.from; k > 0 && k <= curve.to; ++k) {
    const double offset = static_cast<double>(k) - static_cast<double>(curve.from + curve.to) / 2;
    products += offset * (height(curve.from) - height(k));
    squares += offset * offset;
  }
  curve.k2 = base::ratio(products, squares);
  return curve;
}

}  // namespace clrecur
