#include "series/adjust.hpp"

#include <algorithm>
#include <cmath>

#include "base/checks.hpp"
#include "series/statistics.hpp"

namespace clrecur::series {
namespace {

struct PhaseMeans {
  double time = 0;
  double value = 0;
  double count = 0;
};

// A period of 365.25 samples has 365 phases, and does not drift against the seasons.
std::vector<std::uint32_t> phases_of(std::size_t length, double period) {
  std::vector<std::uint32_t> phases(length);
  const double count = std::floor(period);
  for (std::size_t sample = 0; sample < length; ++sample) {
    const double share = std::fmod(static_cast<double>(sample) + 0.5, period) / period;
    phases[sample] = base::uint32(std::min(share * count, count - 1));
  }
  return phases;
}

void adjust_channel(std::span<double> values, std::size_t channels, std::size_t channel,
                    std::span<const std::uint32_t> phases, bool detrend) {
  const ValueRange range = range_of({values, channels, channel});
  const auto for_each_present = [&](auto visit) {
    for (std::size_t sample = 0; sample < phases.size(); ++sample) {
      double& value = values[sample * channels + channel];
      if (!std::isnan(value)) visit(static_cast<double>(sample), value, phases[sample]);
    }
  };
  // A power of two keeps the sums finite, and changes no digit.
  const double unit = std::ldexp(1.0, std::ilogb(std::max(range.half_width(), 0x1p-1000)));
  std::vector<PhaseMeans> means(std::size_t{std::ranges::max(phases)} + 1);
  for_each_present([&](double time, double& value, std::size_t phase) {
    value = (value - range.centre()) / unit;
    means[phase] = {means[phase].time + time, means[phase].value + value, means[phase].count + 1};
  });
  for (PhaseMeans& sums : means)
    sums = {base::ratio(sums.time, sums.count), base::ratio(sums.value, sums.count)};

  double products = 0;
  double squares = 0;
  for_each_present([&](double time, double value, std::size_t phase) {
    products += (time - means[phase].time) * (value - means[phase].value);
    squares += (time - means[phase].time) * (time - means[phase].time);
  });
  const double slope = detrend && squares > 0 ? products / squares : 0;
  double largest = 0;
  for_each_present([&](double time, double& value, std::size_t phase) {
    value = (value - means[phase].value - slope * (time - means[phase].time)) * unit;
    largest = std::max(largest, std::abs(value));
  });
  // Of a perfect ramp or cycle only rounding errors are left, which must not pass for a signal.
  if (largest <= 1e-12 * range.half_width() + 1e-15 * std::abs(range.centre()))
    for_each_present([](double, double& value, std::size_t) { value = 0; });
}

}  // namespace

void check_period(std::optional<double> deseason) { base::check_number("deseason", deseason, 1, 1e9); }

Series adjusted(runtime::Stream& stream, const Series& series, bool detrend, std::optional<double> deseason,
                const Message& name) {
  check_period(deseason);
  if ((!detrend && !deseason) || series.length() == 0) return series;
  if (deseason && static_cast<double>(series.length()) < 2 * *deseason) {
    throw InputError("too few samples: " + mention("deseason") +
                     fmt::format(" needs two periods of {:g}, but ", *deseason) + name +
                     fmt::format(" has {}", series.length()));
  }
  std::vector<double> storage;
  const std::span<const double> given = stream.host_values(series, storage);
  check_finite(given, series.channels(), name);
  std::vector<double> values(given.begin(), given.end());
  const std::vector<std::uint32_t> phases = phases_of(series.length(), deseason.value_or(1));
  for (std::size_t channel = 0; channel < series.channels(); ++channel)
    adjust_channel(values, series.channels(), channel, phases, detrend);
  return Series::owning(std::move(values), series.channels());
}

}  // namespace clrecur::series
