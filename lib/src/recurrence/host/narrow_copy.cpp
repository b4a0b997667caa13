#include "recurrence/host/narrow_copy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "series/statistics.hpp"

namespace clrecur::recurrence::host {
namespace {

using Values = std::span<const double>;

std::vector<float> narrowed(const View& view, Values values) {
  const std::size_t pitch = values.size() / view.shifts.size();
  std::vector<float> narrow;
  narrow.reserve(values.size() + 2 * most_lanes);
  for (std::size_t channel = 0; channel < view.shifts.size(); ++channel) {
    const ShiftedChannel moved{view.shifts[channel]};
    const auto [centre, scale] = view.filter.maps()[channel];
    for (const double value : values.subspan(channel * pitch, pitch)) {
      const bool stays = moved.shifts.empty() || std::isnan(value);
      const double place = stays ? value : moved.place_of(value);
      narrow.push_back(std::isnan(place) ? 0 : static_cast<float>((place - centre) * scale));
    }
  }
  return narrow;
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
  for (std::size_t first = 0, block = 0; first + 2 * tile_columns <= values_.size() + 1;
       first += tile_columns, ++block) {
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

FilteredCopy::FilteredCopy(const View& view, Values values)
    : filter(view.filter), copy(narrowed(view, values)) {}

WholeCopy::WholeCopy(const Embedding& embedding, std::span<const float> values, std::size_t pitch)
    : pairs_(values.size() + 2 * most_lanes), norms_(pitch + 2 * most_lanes) {
  // Twice a sample fits into 16 bits, and a squared distance stays below 46340^2, which fits into 31.
  const double most =
      std::min(16383.0, std::floor(23000 / std::sqrt(static_cast<double>(embedding.components()))));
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
    : levels_(series::distinct_values({values.begin(), values.end()})), copy_(ranks_in(levels_, values)) {}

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
