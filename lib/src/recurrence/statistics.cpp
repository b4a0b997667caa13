#include "recurrence/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/error.hpp"

namespace clrecur::recurrence {
namespace {

template <class Visitor>
void for_each_value(const Channels& channels, Visitor&& visit) {
  for (std::size_t sample = channels.first; sample < channels.values.size(); sample += channels.stride) {
    for (const double value : channels.values.subspan(sample, channels.count)) {
      if (!std::isnan(value)) visit(value);
    }
  }
}

bool is_whole(double value) {
  return std::abs(value) >= 0x1p52 || static_cast<double>(static_cast<long long>(value)) == value;
}

}  // namespace

void ValueRange::include(const ValueRange& other) {
  least = std::min(least, other.least);
  greatest = std::max(greatest, other.greatest);
  whole_numbers = whole_numbers && other.whole_numbers;
}

ValueRange range_of(const Channels& channels) {
  ValueRange range;
  for_each_value(channels, [&](double value) {
    if (value < range.least) range.least = value;
    if (value > range.greatest) range.greatest = value;
    range.whole_numbers = range.whole_numbers && is_whole(value);
  });
  return range;
}

Moments moments_of(std::span<const Channels> parts) {
  ValueRange range;
  for (const Channels& part : parts) range.include(range_of(part));
  if (range.empty()) return {};
  if (range.least == range.greatest) return {range.least, 0};

  // Centring and scaling by a power of two keep the sums from losing a small signal on a large offset, and
  // the squares from overflowing.
  const double centre = range.centre();
  const double unit = std::ldexp(1.0, std::ilogb(std::max(range.half_width(), 0x1p-1000)));
  double count = 0;
  double sum = 0;
  for (const Channels& part : parts) {
    for_each_value(part, [&](double value) {
      sum += (value - centre) / unit;
      count += 1;
    });
  }
  double squares = 0;
  for (const Channels& part : parts) {
    for_each_value(part, [&](double value) {
      const double gap = (value - centre) / unit - sum / count;
      squares += gap * gap;
    });
  }
  return {centre + sum / count * unit, std::sqrt(squares / count) * unit};
}

void check_finite(std::span<const double> values, std::size_t channels, std::string_view name) {
  const auto found =
      std::find_if(values.begin(), values.end(), [](double value) { return std::isinf(value); });
  if (found == values.end()) return;
  const auto index = static_cast<std::size_t>(found - values.begin());
  throw InputError(fmt::format("{} is infinite at index {}{} (from 0); mark a missing sample with NaN", name,
                               index / channels,
                               channels > 1 ? fmt::format(", channel {}", index % channels) : ""));
}

}  // namespace clrecur::recurrence
