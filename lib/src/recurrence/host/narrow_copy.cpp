#include "recurrence/host/narrow_copy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/arithmetic.hpp"
#include "series/statistics.hpp"

namespace clrecur::recurrence::host {
namespace {

using Values = std::span<const double>;

Values channel_of(const Embedding& embedding, Values values, std::size_t channel) {
  const std::size_t pitch = values.size() / embedding.channels;
  return values.subspan(channel * pitch, pitch);
}

std::vector<series::ValueRange> ranges_of(const Embedding& embedding, Values values) {
  std::vector<series::ValueRange> ranges;
  ranges.reserve(embedding.channels);
  for (std::size_t channel = 0; channel < embedding.channels; ++channel)
    ranges.push_back(series::range_of({channel_of(embedding, values, channel)}));
  return ranges;
}

FilteredCopy copy_within(const Job& job, const Embedding& embedding, Values values,
                         std::span<const series::ValueRange> ranges, double reach) {
  Filter filter(job, embedding, ranges);
  std::vector<float> narrow;
  narrow.reserve(values.size() + 2 * most_lanes);
  for (std::size_t channel = 0; channel < embedding.channels; ++channel) {
    const auto [centre, scale] = filter.maps()[channel];
    for (const double value : channel_of(embedding, values, channel))
      narrow.push_back(std::isnan(value) ? 0 : static_cast<float>((value - centre) * scale));
  }
  return {std::move(filter), NarrowCopy(std::move(narrow)), reach};
}

// Of every `step`-th value, in rising order.
std::vector<double> distinct_values(Values values, std::size_t step = 1) {
  std::vector<double> found;
  for (std::size_t place = 0; place < values.size(); place += step) {
    if (!std::isnan(values[place])) found.push_back(values[place]);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

// How wide the values would be if all lay as densely as most do.
double usual_width(Values values) {
  const std::vector<double> some = distinct_values(values, values.size() / 64 | 1);
  const std::size_t apart = some.size() / 8 + 1;
  if (some.size() <= apart) return 0;
  std::vector<double> widths(some.size() - apart);
  for (std::size_t place = 0; place < widths.size(); ++place)
    widths[place] = some[place + apart] - some[place];
  const auto middle = widths.begin() + static_cast<std::ptrdiff_t>((widths.size() - 1) / 2);
  std::ranges::nth_element(widths, middle);
  return *middle * base::ratio(some.size(), apart);
}

// Appends the values, from 0 on, with no two neighbours in their order further apart than `widest_gap`.
void close_up(Values values, double widest_gap, std::vector<double>& closed) {
  std::vector<double> starts;  // the least value of each group
  std::vector<double> places;  // where that goes
  double last = 0;
  for (const double value : distinct_values(values)) {
    if (starts.empty() || value - last > widest_gap) {
      places.push_back(starts.empty() ? 0 : places.back() + (last - starts.back()) + widest_gap);
      starts.push_back(value);
    }
    last = value;
  }
  for (const double value : values) {
    const auto group = static_cast<std::size_t>(std::ranges::upper_bound(starts, value) - starts.begin());
    closed.push_back(std::isnan(value) ? value : value - starts[group - 1] + places[group - 1]);
  }
}

std::vector<float> ranks_in(Values levels, Values values) {
  std::vector<float> ranks;
  ranks.reserve(values.size() + 2 * most_lanes);
  for (const double value : values)
    ranks.push_back(static_cast<float>(std::ranges::lower_bound(levels, value) - levels.begin()));
  return ranks;
}

}  // namespace

NarrowCopy::NarrowCopy(std::vector<float> values)
    : values_(std::move(values)),
      box_pitch_((values_.size() + 2 * most_lanes) / tile_columns + 1),
      least_(tile_columns * box_pitch_ + group_tiles),
      greatest_(least_.size()) {
  values_.resize(values_.size() + 2 * most_lanes);
  for (std::size_t first = 0, block = 0; first + 2 * tile_columns <= values_.size() + 1; first += tile_columns, ++block) {
    // A box that begins within this block is the rest of the block and the start of the next.
    const float* own = &values_[first];
    float least = own[tile_columns - 1];
    float greatest = least;
    for (std::size_t phase = tile_columns; phase-- > 0;) {
      least_[phase * box_pitch_ + block] = least = std::min(least, own[phase]);
      greatest_[phase * box_pitch_ + block] = greatest = std::max(greatest, own[phase]);
    }
    least = greatest = own[tile_columns - 1];
    for (std::size_t phase = 1; phase < tile_columns; ++phase) {
      least = std::min(least, own[tile_columns + phase - 1]);
      greatest = std::max(greatest, own[tile_columns + phase - 1]);
      const std::size_t place = phase * box_pitch_ + block;
      least_[place] = std::min(least_[place], least);
      greatest_[place] = std::max(greatest_[place], greatest);
    }
  }
}

FilteredCopy filtered_copy(const Job& job, const Embedding& embedding, Values values) {
  return copy_within(job, embedding, values, ranges_of(embedding, values), base::infinity);
}

std::optional<FilteredCopy> closed_up_copy(const Job& job, const Embedding& embedding, Values values, Shortcuts shortcuts) {
  // A gap stays well beyond the distances among usual vectors. Closing pays once it wins some bits.
  constexpr double widths_in_gap = 8;
  constexpr double least_gain = 16;
  const auto components = static_cast<double>(embedding.components());
  const double norm_of_ones = embedding.metric == Metric::euclidean   ? std::sqrt(components)
                              : embedding.metric == Metric::manhattan ? components
                                                                      : 1;
  std::vector<series::ValueRange> ranges = ranges_of(embedding, values);
  double gap = 0;
  double half_width = 0;
  for (std::size_t channel = 0; channel < embedding.channels; ++channel) {
    gap = std::max(gap, widths_in_gap * norm_of_ones * usual_width(channel_of(embedding, values, channel)));
    half_width = std::max(half_width, ranges[channel].half_width());
  }
  if (job.matrix || gap == 0 || gap > 0x1p490 || !takes(shortcuts, half_width > least_gain * gap))
    return std::nullopt;

  std::vector<double> closed;
  closed.reserve(values.size());
  for (std::size_t channel = 0; channel < embedding.channels; ++channel) {
    close_up(channel_of(embedding, values, channel), gap, closed);
    // The distances that count are still those of the samples, and so whole only if they are.
    const bool is_whole = ranges[channel].whole_numbers;
    ranges[channel] = series::range_of({Values(closed).last(values.size() / embedding.channels)});
    ranges[channel].whole_numbers = is_whole;
  }
  return copy_within(job, embedding, closed, ranges, gap / 2);
}

WholeCopy::WholeCopy(const Embedding& embedding, std::span<const float> values, std::size_t pitch)
    : pairs_(values.size() + 2 * most_lanes), norms_(pitch + 2 * most_lanes) {
  // Twice a sample fits into 16 bits, and a squared distance stays below 46340^2, which fits into 31.
  const double most = std::min(16383.0, std::floor(23000 / std::sqrt(static_cast<double>(embedding.components()))));
  float widest = 0x1p-20F;
  for (const float value : values) widest = std::max(widest, std::abs(value));
  scale_ = most / widest;
  std::vector<std::int32_t> whole(values.size() + embedding.delay);
  for (std::size_t place = 0; place < values.size(); ++place)
    whole[place] = static_cast<std::int32_t>(values[place] * scale_ + 32768.5) - 32768;
  for (std::size_t place = 0; place < values.size(); ++place) {
    pairs_[place] = (static_cast<std::uint32_t>(whole[place]) & 0xffff) |
                    static_cast<std::uint32_t>(whole[place + embedding.delay]) << 16;
  }
  for (std::size_t lag = 0; lag < embedding.dim; ++lag) {
    for (std::size_t channel = 0; channel < embedding.channels; ++channel) {
      const std::size_t offset = channel * pitch + lag * embedding.delay;
      if (lag % 2 == 0) offsets_.push_back(offset);
      for (std::size_t first = 0; first + embedding.reach() < pitch; ++first)
        norms_[first] += static_cast<std::uint32_t>(whole[first + offset] * whole[first + offset]);
    }
  }
  full_pairs_ = embedding.dim / 2 * embedding.channels;
}

RankedCopy::RankedCopy(Values values)
    : levels_(distinct_values(values)), copy_(ranks_in(levels_, values)) {}

bool RankedCopy::has_at_most(std::size_t most) const {
  return levels_.size() <= std::min<std::size_t>(most, 1 << 22);
}

std::vector<RankInterval> RankedCopy::intervals(const Limit& limit) const {
  std::vector<RankInterval> found(levels_.size());
  if (!limit.holds(0, 0)) return found;
  for (std::size_t rank = 0, first = 0, end = 0; rank < levels_.size(); ++rank) {
    while (!limit.holds(levels_[rank] - levels_[first], 0)) ++first;
    while (end < levels_.size() && limit.holds(levels_[end] - levels_[rank], 0)) ++end;
    found[rank] = {static_cast<float>(first + end - 1) / 2, static_cast<float>(end - first) / 2};
  }
  return found;
}

}  // namespace clrecur::recurrence::host
