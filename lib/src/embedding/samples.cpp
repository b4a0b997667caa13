#include "embedding/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "primitives/sort.hpp"
#include "series/summaries.hpp"

namespace clrecur::embedding {
namespace {

/// Beyond these, a difference or a radius would leave the range of float64.
constexpr double largest_magnitude = 1e300;
constexpr double smallest_range = 1e-290;

void check_channel(runtime::Stream& stream, const Series& series, std::size_t index,
                   const series::Summary& summary) {
  const std::string place = series.channels() > 1 ? fmt::format(" of channel {}", index + 1) : "";
  if (std::max(-summary.range.least, summary.range.greatest) > largest_magnitude) {
    // The samples come to the host only to name the place of the error.
    std::vector<double> storage;
    const std::span<const double> values = stream.host_values(series, storage);
    for (std::size_t time = 0; time < series.length(); ++time) {
      const double value = values[time * series.channels() + index];
      if (std::isnan(value) || std::abs(value) <= largest_magnitude) continue;
      throw InputError(fmt::format("sample {}{} is {}", time + 1, place,
                                   std::isinf(value) ? "infinite" : "too large: the limit is 1e300"));
    }
  }
  if (summary.count < min_samples) {
    throw InputError(fmt::format("too few samples{} to choose an embedding: {} are present and {} are needed",
                                 place, summary.count, min_samples));
  }
}

Order order_on_host(const Series& series, const Channel& channel, std::span<const std::size_t> ranks) {
  std::vector<double> values(series.length());
  for (std::size_t time = 0; time < values.size(); ++time)
    values[time] = series.values()[time * series.channels() + channel.index];
  std::vector<double> sorted(values.size());
  primitives::sort_on_host(DType::float64, {1, values.size()}, std::as_bytes(std::span(values)),
                           std::as_writable_bytes(std::span(sorted)));

  Order order{.least_step = base::infinity};
  for (const std::size_t rank : ranks) order.ranked.push_back(sorted[rank]);
  for (std::size_t i = 1; i < channel.present; ++i) {
    if (sorted[i] > sorted[i - 1]) order.least_step = std::min(order.least_step, sorted[i] - sorted[i - 1]);
  }
  return order;
}

void find_quantiles(runtime::Stream& stream, const Series& series, Channel& channel) {
  const std::size_t tail = channel.present / 200;
  const std::size_t ranks[] = {tail, channel.present / 2, channel.present - 1 - tail};
  const Order order = series.device_samples() ? order_on_device(stream, series, channel, ranks)
                                              : order_on_host(series, channel, ranks);
  channel.low = order.ranked[0];
  channel.median = order.ranked[1];
  channel.high = order.ranked[2];
  channel.resolution = order.least_step;
}

std::vector<Channel> varying_channels(runtime::Stream& stream, const Series& series, Normalize normalize) {
  const std::vector<series::Summary> summaries =
      series::summarise(stream, series::channels_of(series), series::Depth::moments);
  std::vector<Channel> varying;
  for (std::size_t index = 0; index < summaries.size(); ++index) {
    const series::Summary& summary = summaries[index];
    check_channel(stream, series, index, summary);
    Channel channel{.index = index,
                    .present = summary.count,
                    .least = summary.range.least,
                    .greatest = summary.range.greatest,
                    .deviation = summary.deviation};
    if (channel.greatest - channel.least < smallest_range) continue;
    if (normalize == Normalize::zscore) channel.divisor = channel.deviation;
    if (normalize == Normalize::minmax) channel.divisor = channel.greatest - channel.least;
    find_quantiles(stream, series, channel);
    varying.push_back(channel);
  }
  if (varying.empty()) throw InputError("the series is constant, so it has no delay or dimension");
  return varying;
}

std::vector<float> scale_on_host(const Series& series, const Samples& samples) {
  std::vector<float> values;
  values.reserve(samples.length * samples.channels.size());
  for (std::size_t first = 0; first < series.values().size(); first += series.channels()) {
    for (const Channel& channel : samples.channels)
      values.push_back(samples.scaled(channel, series.values()[first + channel.index]));
  }
  return values;
}

}  // namespace

float Samples::scaled(const Channel& channel, double value) const {
  return static_cast<float>(std::round((value - channel.median) / channel.divisor / unit * 0x1p40) * 0x1p-40);
}

Samples prepare_samples(runtime::Stream& stream, const Series& series, Normalize normalize) {
  Samples samples{.length = series.length(), .channels = varying_channels(stream, series, normalize)};
  double range = 0;
  for (const Channel& channel : samples.channels)
    range = std::max(range, (channel.greatest - channel.least) / channel.divisor);
  // The margin keeps rounding to float32 from reaching 1/2.
  samples.unit = std::ldexp(4.0, std::ilogb(range * 1.001));

  samples.resolution = 1;
  double variances = 0;
  for (const Channel& channel : samples.channels) {
    const double deviation = channel.deviation / channel.divisor / samples.unit;
    variances += deviation * deviation;
    samples.resolution = std::min(samples.resolution, channel.resolution / channel.divisor / samples.unit);
  }
  samples.deviation = std::sqrt(base::ratio(variances, samples.channels.size()));

  if (series.device_samples()) {
    samples.device_values = scale_on_device(stream, series, samples);
  } else {
    samples.values = scale_on_host(series, samples);
  }
  return samples;
}

}  // namespace clrecur::embedding
