#include "series/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clrecur/error.hpp"

namespace clrecur::series {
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

void check_finite(std::span<const double> values, std::size_t channels, const Message& name) {
  const auto found =
      std::find_if(values.begin(), values.end(), [](double value) { return std::isinf(value); });
  if (found == values.end()) return;
  const auto index = static_cast<std::size_t>(found - values.begin());
  throw InputError(name + fmt::format(" is infinite at index {}{} (from 0); mark a missing sample with NaN",
                                      index / channels,
                                      channels > 1 ? fmt::format(", channel {}", index % channels) : ""));
}

}  // namespace clrecur::series
