#include "series/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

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

std::vector<double> sorted_present(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

std::vector<double> distinct_values(std::vector<double> values) {
  values = sorted_present(std::move(values));
  values.erase(std::unique(values.begin(), values.end()), values.end());
  values.shrink_to_fit();
  return values;
}

std::vector<double> specimens_of(const Channels& channel, std::size_t count, std::size_t step) {
  std::vector<double> specimens(count);
  for (std::size_t place = 0; place < count; ++place)
    specimens[place] =
        channel.values[(place * step + place * place * 37 % step) * channel.stride + channel.first];
  return specimens;
}

double usual_gap(std::span<const double> sorted) {
  if (sorted.empty()) return 0;
  const std::size_t tail = sorted.size() / 20;
  const double rounding_error = 1e-6 * sorted[sorted.size() - 1 - tail] - 1e-6 * sorted[tail];
  std::vector<std::pair<double, std::size_t>> gaps;
  std::size_t total = 0;
  for (std::size_t first = 0, end = 0, before = 0; first < sorted.size(); before = end - first, first = end) {
    while (end < sorted.size() && sorted[end] == sorted[first]) ++end;
    const double gap = first == 0 ? 0 : sorted[first] - sorted[first - 1];
    if (gap > rounding_error && std::isfinite(gap))
      total += gaps.emplace_back(gap, std::min(before, end - first)).second;
  }
  std::sort(gaps.begin(), gaps.end());
  std::size_t passed = 0;
  for (const auto& [gap, weight] : gaps) {
    passed += weight;
    if (2 * passed >= total) return gap;
  }
  return 0;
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
