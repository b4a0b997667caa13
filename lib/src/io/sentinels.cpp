#include "io/sentinels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "io/collector.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// One channel of interleaved values.
struct Strided {
  std::span<double> values;
  std::size_t stride = 1;

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < values.size(); i += stride) visit(values[i]);
  }
  [[nodiscard]] std::size_t count(double wanted) const {
    std::size_t found = 0;
    for_each([&](double value) { found += value == wanted ? 1 : 0; });
    return found;
  }
  void remove(double sentinel) const {
    for_each([&](double& value) { value = value == sentinel ? base::not_a_number : value; });
  }
};

struct Extent {
  double lowest = base::infinity;
  double highest = -base::infinity;
};

/// Of the values strictly inside `bounds`.
Extent extent_of(const Strided& channel, Extent bounds = {-base::infinity, base::infinity}) {
  Extent whole;
  std::mutex mutex;
  base::in_parallel(
      channel.values.size(), values_for_a_thread * channel.stride, [&](std::size_t first, std::size_t end) {
        Extent extent;
        Strided{channel.values.subspan(first, end - first), channel.stride}.for_each([&](double value) {
          if (value >= extent.lowest && value <= extent.highest) return;
          if (value < extent.lowest && value > bounds.lowest) extent.lowest = value;
          if (value > extent.highest && value < bounds.highest) extent.highest = value;
        });
        const std::lock_guard lock(mutex);
        whole = {std::min(whole.lowest, extent.lowest), std::max(whole.highest, extent.highest)};
      });
  return whole;
}

/// The fill values of NetCDF and its like, and a logger's -7999.
bool is_fill_value(double value) {
  return (std::abs(value) >= 0.99e20 && std::abs(value) < 1e39) || value == -32768 || value == -32767 ||
         (value < -999 && value > -9999 && std::fmod(value, 1000) == -999);
}

bool is_customary(double value) { return is_all_nines(value) || is_fill_value(value); }

/// Whether a customary number lies too far from the `others` to be one of them.
bool stands_apart(double value, std::size_t count, const Extent& others) {
  const double size = std::abs(value);
  const double reach = value < 0 ? -others.lowest : others.highest;
  // A lone -32768 may be where a converter clipped.
  if (is_fill_value(value) && size < 1e5) return count > 1 && size > 10 * reach;
  if (is_fill_value(value))
    return size > 1e10 * (count > 1 ? reach : std::max(-others.lowest, others.highest));
  if (size < 99) return value < 0 && reach <= 0 && count > 1;
  // A lone 99 or 999 may well be a true peak.
  if (size > (value < 0 || count > 1 ? 2 : 10) * reach) return true;
  return count > 1 && size > 99 && size - reach > others.highest - others.lowest;
}

/// What a series whose only negative value is -1 shows about that value.
class MinusOne {
 public:
  explicit MinusOne(const Strided& channel) {
    double previous = base::not_a_number;
    channel.for_each([&](double value) {
      add_value(value);
      add_step(std::min(previous, value), std::max(previous, value), std::isnan(previous + value));
      previous = value;
    });
    channel.for_each([&](double value) { below_neighbours_ += value >= 0 && value <= highest_neighbour_; });
  }

  /// It is frequent, the series is no code of a few levels, and it does not glide down to -1.
  [[nodiscard]] bool is_suspect() const {
    const bool approached = below_neighbours_ * 3 < others_ && highest_neighbour_ + 1 <= largest_step_;
    return count_ >= 3 && levels_.size() >= enough_levels && !approached;
  }

  /// It does not continue the scale of the other values, or the series leaps to it.
  [[nodiscard]] bool is_sentinel() const {
    const bool piled = count_ > 3 * near_zero_ / 5 + 2;
    const bool ends_above = zeros_ > 4 * ones_ + 10 || (zeros_ == 0 && ones_ >= 5);
    const bool abrupt = leap_sum_ * steps_ > 4 * step_sum_ * leaps_;
    return has_fractions_ || piled || ends_above || abrupt;
  }

 private:
  static constexpr std::size_t enough_levels = 5;

  void add_value(double value) {
    count_ += value == -1 ? 1 : 0;
    if (!(value >= 0)) return;
    ++others_;
    zeros_ += value == 0 ? 1 : 0;
    ones_ += value == 1 ? 1 : 0;
    near_zero_ += value < 5 ? 1 : 0;
    has_fractions_ = has_fractions_ || value != std::floor(value);
    if (levels_.size() < enough_levels) levels_.insert(value);
  }

  void add_step(double low, double high, bool missing) {
    if (missing || high == -1) return;
    if (low == -1) {
      ++leaps_;
      leap_sum_ += high - low;
      highest_neighbour_ = std::max(highest_neighbour_, high);
    } else if (low < high) {
      ++steps_;
      step_sum_ += high - low;
      largest_step_ = std::max(largest_step_, high - low);
    }
  }

  std::size_t count_ = 0;
  std::size_t others_ = 0;
  std::size_t zeros_ = 0;
  std::size_t ones_ = 0;
  std::size_t near_zero_ = 0;
  std::size_t below_neighbours_ = 0;
  bool has_fractions_ = false;
  std::set<double> levels_;
  double leaps_ = 0;
  double leap_sum_ = 0;
  double highest_neighbour_ = 0;
  double steps_ = 0;
  double step_sum_ = 0;
  double largest_step_ = 0;
};

struct Findings {
  std::map<double, std::size_t> removed;
  bool doubts_minus_one = false;
};

void clean_channel(const Strided& channel, Findings& findings) {
  constexpr std::size_t most_sentinels = 4;
  std::vector<double> suspects;
  Extent bounds{-base::infinity, base::infinity};
  Extent others = extent_of(channel);
  while (others.lowest < others.highest && suspects.size() < most_sentinels) {
    if (others.lowest < 0 && is_customary(others.lowest)) {
      suspects.push_back(bounds.lowest = others.lowest);
    } else if (others.highest > 9 && is_customary(others.highest)) {
      suspects.push_back(bounds.highest = others.highest);
    } else {
      break;
    }
    others = extent_of(channel, bounds);
  }
  // Beside one other level, such a number is the second level of a pulse, unless it is like -9999.
  if (!(others.lowest < others.highest))
    std::erase_if(suspects, [](double value) { return value > -999 || is_fill_value(value); });
  const auto remove = [&](double sentinel) {
    findings.removed[sentinel] += channel.count(sentinel);
    channel.remove(sentinel);
  };
  for (const double value : suspects) {
    if (stands_apart(value, channel.count(value), others)) remove(value);
  }
  if (others.lowest != -1 || extent_of(channel).lowest != -1) return;
  if (extent_of(channel, {-1, base::infinity}).lowest < 0) return;
  const MinusOne evidence(channel);
  if (!evidence.is_suspect()) return;
  if (evidence.is_sentinel()) return remove(-1);
  findings.doubts_minus_one = true;
}

}  // namespace

bool is_all_nines(double value) {
  const double size = std::abs(value);
  if (!(size >= 9 && size < 1e15)) return false;
  const auto nines = [](auto number) {
    return fmt::format("{}", number).find_first_not_of("9.") == std::string::npos;
  };
  return nines(size) || nines(static_cast<float>(size));
}

void remove_sentinels(Recording& recording) {
  Findings findings;
  for (std::size_t c = 0; c < recording.channels; ++c) {
    clean_channel({std::span(recording.values).subspan(c), recording.channels}, findings);
  }
  for (const auto& [value, count] : findings.removed) {
    add_caution(recording, "sentinel",
                fmt::format("{:.7g} stands apart from the other values, and is read as missing in {}; ",
                            value, counted(count, "sample")) +
                    mention("missing", "none") + " reads it as a value");
  }
  if (findings.doubts_minus_one) {
    add_caution(recording, "possible-sentinel",
                "-1 is the only negative value, and is read as one; if it marks a missing sample, pass " +
                    mention("missing", "-1"));
  }
}

}  // namespace clrecur::io
