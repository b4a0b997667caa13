#include "recurrence/terms/shifts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <utility>

namespace clrecur::recurrence {
namespace {

// A gap before outliers, in widths of the samples before it.
constexpr double outlier_gap = 8;

constexpr std::size_t max_levels = 1 << 14;

template <class Visit>
void for_each_value(ChannelValues values, Visit visit) {
  for (const series::Channels& own : values) {
    for (std::size_t place = own.first; place < own.values.size(); place += own.stride) {
      if (!std::isnan(own.values[place])) visit(own.values[place]);
    }
  }
}

// The distinct values in rising order, or none if they are too many.
std::vector<double> levels_of(ChannelValues values) {
  // Most repeats are caught by the value that was last seen with the same hash.
  std::vector<double> seen(1 << 16, base::not_a_number);
  std::vector<double> levels;
  bool has_many = false;
  for_each_value(values, [&](double value) {
    double& last = seen[std::bit_cast<std::uint64_t>(value) * 0x9e3779b97f4a7c15 >> 48];
    if (has_many || last == value) return;
    last = value;
    levels.push_back(value);
    if (levels.size() < 2 * max_levels) return;
    levels = series::distinct_values(std::move(levels));
    has_many = levels.size() > max_levels;
  });
  levels = series::distinct_values(std::move(levels));
  return has_many ? std::vector<double>{} : levels;
}

}  // namespace

double ShiftedChannel::place_of(double value) const {
  if (shifts.empty()) return value;
  const Shift& own = *std::prev(std::ranges::upper_bound(shifts, value, {}, &Shift::least));
  return value - own.least + own.place;
}

series::ValueRange usual_range(std::vector<double> samples) {
  samples = series::distinct_values(std::move(samples));
  if (samples.size() < 2) return {};
  const std::size_t steps = std::max<std::size_t>(samples.size() / 4, 1);
  std::size_t first = 0;
  for (std::size_t start = 1; start + steps < samples.size(); ++start) {
    if (samples[start + steps] - samples[start] < samples[first + steps] - samples[first]) first = start;
  }
  for (std::size_t last = first + steps;;) {
    const double reach = outlier_gap * (samples[last] - samples[first]);
    if (first > 0 && samples[first] - samples[first - 1] <= reach) {
      --first;
    } else if (last + 1 < samples.size() && samples[last + 1] - samples[last] <= reach) {
      ++last;
    } else {
      return {samples[first], samples[last]};
    }
  }
}

ShiftedChannel without_wide_gaps(ChannelValues values, std::vector<double> specimens, double widest_gap) {
  // Only the samples outside the stretches that the specimens show to have no wide gap are sorted.
  specimens = series::sorted_present(std::move(specimens));
  std::vector<series::ValueRange> stretches;
  for (const double specimen : specimens) {
    if (stretches.empty() || specimen - stretches.back().greatest > widest_gap)
      stretches.push_back({specimen});
    stretches.back().greatest = specimen;
  }
  std::vector<double> marks = specimens;
  for_each_value(values, [&](double value) {
    const auto own = std::ranges::lower_bound(stretches, value, {}, &series::ValueRange::greatest);
    if ((own == stretches.end() || value < own->least) && (marks.empty() || value != marks.back()))
      marks.push_back(value);
  });
  marks = series::distinct_values(std::move(marks));

  ShiftedChannel channel{{{marks.front(), 0}}};
  for (std::size_t next = 1; next < marks.size(); ++next) {
    if (marks[next] - marks[next - 1] > widest_gap)
      channel.shifts.push_back({marks[next], channel.place_of(marks[next - 1]) + widest_gap});
  }
  const std::vector<double>& typical = specimens.empty() ? marks : specimens;
  const series::ValueRange bulk{channel.place_of(typical[typical.size() / 32]),
                                channel.place_of(typical[typical.size() - 1 - typical.size() / 32])};
  const double reach =
      std::max(bulk.centre(), channel.place_of(marks.back()) - bulk.centre()) * (1 + 0x1p-30);
  for (Shift& shift : channel.shifts) shift.place -= bulk.centre();
  channel.range = {-reach, reach};
  channel.bulk_reach = bulk.half_width();
  return channel;
}

std::optional<ShiftedChannel> without_ties(ChannelValues values, const Limit& limit, double margin) {
  const std::vector<double> levels = levels_of(values);
  if (levels.empty()) return std::nullopt;
  ShiftedChannel channel;
  // The order of the values is kept, so only the two on either side of the limit bound the next.
  std::size_t outside = 0;  // the levels before this are outside the limit of the present one
  for (std::size_t own = 0; own < levels.size(); ++own) {
    while (outside < own && !limit.holds(levels[own] - levels[outside], 0)) ++outside;
    std::vector<Shift>& shifts = channel.shifts;
    const double least =
        std::max(outside > 0 ? shifts[outside - 1].place + limit.distance + margin : -base::infinity,
                 own > 0 ? shifts.back().place : -base::infinity);
    const double greatest = outside < own ? shifts[outside].place + limit.distance - margin : base::infinity;
    if (least > greatest) return std::nullopt;
    shifts.push_back({levels[own], std::clamp(levels[own] - levels.front(), least, greatest)});
  }
  channel.range = {0, channel.shifts.back().place, false};
  return channel;
}

double tied_share(std::vector<double> samples, double distance, double margin) {
  samples = series::sorted_present(std::move(samples));
  std::ptrdiff_t pairs = 0;
  for (const double sample : samples) {
    pairs += std::ranges::upper_bound(samples, sample + distance + margin) -
             std::ranges::lower_bound(samples, sample + distance - margin);
  }
  return base::ratio(2 * pairs, samples.size() * samples.size());
}

}  // namespace clrecur::recurrence
