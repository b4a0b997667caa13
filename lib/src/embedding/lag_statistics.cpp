#include "embedding/lag_statistics.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "runtime/device_size.hpp"
#include "series/summaries.hpp"

namespace clrecur::embedding {
namespace {

/// One wild value can outweigh all others in the autocorrelation, so values are clipped this far outside the
/// bins.
constexpr float outlier_spans = 2;

/// The pairs that a device's compute unit counts in a few tens of milliseconds.
constexpr std::size_t pairs_for_each_unit = std::size_t{1} << 23;
constexpr std::size_t most_lags_at_once = 48;

Coding coding_of(const Samples& samples, const Channel& channel) {
  const float least = samples.scaled(channel, channel.least);
  const float greatest = samples.scaled(channel, channel.greatest);
  // The bins leave out the extreme values, so that a few outliers cannot squeeze the rest into one.
  float low = samples.scaled(channel, channel.low);
  float high = samples.scaled(channel, channel.high);
  if (low == high) {
    low = least;
    high = greatest;
  }
  if (low == high) return {};
  const float margin = outlier_spans * (high - low);
  const float floor = std::max(low - margin, least);
  const float ceiling = std::min(high + margin, greatest);
  return {floor, ceiling, std::ldexp(1.0F, level_bits - 1 - std::ilogb(std::max(-floor, ceiling))), low,
          amplitude_bins / (double{high} - low)};
}

/// Levels are measured from the median, which is within a deviation of the mean, so few digits cancel.
double covariance_of(const PairSums& sums, double mean) {
  // The carry makes the two parts the same however the pairs were shared out.
  const std::int64_t high = sums.products_high + static_cast<std::int64_t>(sums.products_low >> 32);
  const double products = static_cast<double>(high) * 0x1p32 + static_cast<std::uint32_t>(sums.products_low);
  return base::ratio(products - mean * static_cast<double>(sums.levels), sums.pairs) + mean * mean;
}

double information_of(const LagSums& lag) {
  const auto total = static_cast<double>(lag.sums.pairs * blur_sum * blur_sum);
  return total > 0 ? std::log(total) + lag.weighted_logs / total : base::not_a_number;
}

void add_unless_nan(series::Total& total, double value) {
  if (!std::isnan(value)) total = {total.sum + value, total.count + 1};
}

}  // namespace

LagStatistics::LagStatistics(runtime::Stream& stream, const Samples& samples, primitives::KernelShape shape)
    : length_(samples.length) {
  for (std::size_t place = 0; place < samples.channels.size(); ++place) {
    const Coding coding = coding_of(samples, samples.channels[place]);
    ChannelCodes channel{samples.on_device() ? code_on_device(stream, samples, place, coding, shape)
                                             : code_on_host(samples, place, coding)};
    const PairSums sums = channel.codes->lag_sums(0, 1, LagDepth::correlation).front().sums;
    channel.mean = base::ratio(sums.levels, 2 * sums.pairs);
    channel.variance = covariance_of(sums, channel.mean);
    channels_.push_back(std::move(channel));
  }
  if (samples.on_device()) {
    batch_ = std::clamp<std::size_t>(
        static_cast<std::size_t>(pairs_for_each_unit * runtime::full_units(stream.device())) / length_, 1,
        most_lags_at_once);
  }
}

std::vector<Dependence> LagStatistics::at(std::size_t first, std::size_t count, LagDepth depth) const {
  std::vector<series::Total> correlations(count);
  std::vector<series::Total> informations(count);
  for (const ChannelCodes& channel : channels_) {
    const std::vector<LagSums> lags = channel.codes->lag_sums(first, count, depth);
    for (std::size_t i = 0; i < count; ++i) {
      // As is usual, the pairs that the series' end cuts off count as zeros; those that a gap takes do not.
      const double covariance =
          covariance_of(lags[i].sums, channel.mean) * base::ratio(length_ - first - i, length_);
      add_unless_nan(correlations[i], base::ratio(covariance, channel.variance));
      if (depth == LagDepth::information) add_unless_nan(informations[i], information_of(lags[i]));
    }
  }
  std::vector<Dependence> means(count);
  for (std::size_t i = 0; i < count; ++i) means[i] = {correlations[i].mean(), informations[i].mean()};
  return means;
}

}  // namespace clrecur::embedding
